import { isPlimsoll } from '../../core/actor.js'
import { ifDenied } from '../../core/errors.js'
import { APPROVED, LGTM } from '../../core/labels.js'
import type { PullReview } from '../../core/pull-state.js'
import { hasAllowList, isEnabled, mayCommand, mayRun } from '../../framework/commands/permission.js'
import type { Command, FeatureRequest, RunContext } from '../../framework/context.js'
import { actionsIn, type ReviewAction } from './actions.js'
import { newApprovals, postOf } from './approving-reviews.js'
import { approve, isByAuthor, lgtm } from './commands.js'
import { trustedRecord } from './record.js'
import type { Review } from './review.js'

/**
 * What each new press of Approve comes to, oldest first. The pull request's reviews are asked, and not the webhook,
 * which may be lost, or come with a token that cannot write.
 */
export async function buttonActions(review: Review, context: RunContext): Promise<ReviewAction[][]> {
  const { config, event } = context
  const approvals = newApprovals(review, review.record, review.hasButton).filter(({ author }) =>
    mayCommand(author, config),
  )
  if (approvals.length === 0) return []
  const { retargetedAt = 0 } = (await context.pullState()).moves
  const isAnnounced = (approval: PullReview): boolean =>
    event.post?.id === postOf(approval) && event.head?.trunk === review.pull.trunk
  const isLost = !approvals.every(isAnnounced) && (await isRecordLost(review, context))

  const actions: ReviewAction[][] = []
  for (const approval of approvals) {
    if (approval.at <= retargetedAt || (isLost && !isAnnounced(approval))) continue
    actions.push(await asCommanded(approval, review, context))
  }
  return actions
}

/** With the record goes all knowledge of what was cancelled since, so earlier reviews must be given again. */
async function isRecordLost({ comment, pull }: Review, { reader, config, self }: RunContext): Promise<boolean> {
  if (comment) return trustedRecord(comment, self)?.base !== pull.trunk
  const events = await reader.labelEvents(pull.number)
  return events.some(({ label, actor }) => isPlimsoll(actor, self) && config.labelNames.has([label], LGTM, APPROVED))
}

/** Judged as the two commands would be in that review, but a refusal gets no reply: nobody asked Plimsoll anything. */
async function asCommanded(approval: PullReview, { pull }: Review, given: RunContext): Promise<ReviewAction[]> {
  const { author, at } = approval
  const post = { id: postOf(approval), body: '', writtenAt: at, seen: pull }
  const context = { ...given, event: { ...given.event, actor: author, post } }
  if (await isByAuthor(context)) return []
  const requests: FeatureRequest[] = []
  for (const command of [lgtm, approve]) {
    const request = await requestOf(command, context).catch(ifDenied(undefined))
    if (request) requests.push(request)
  }
  return actionsIn(requests, { by: author.login, at, post: post.id, isButton: true })
}

async function requestOf(command: Command, context: RunContext): Promise<FeatureRequest | undefined> {
  const { config, commands, event } = context
  if (!isEnabled(command, config)) return undefined
  const item = await context.pull()
  const isException = !(await mayRun(event.actor, command, item, context))
  const input = { args: '', isUndo: false, item, config, commands, isException }
  if (isException && (hasAllowList(command, config) || !(await command.exception?.applies(input, context))))
    return undefined
  return (await command.judge(input, context)).request
}
