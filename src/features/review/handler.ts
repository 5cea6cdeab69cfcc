import type { Config } from '../../config/schema.js'
import { sameLogin } from '../../core/actor.js'
import { MERGE_GATE } from '../../core/check.js'
import { involves } from '../../core/event.js'
import { APPROVED, LGTM } from '../../core/labels.js'
import type { Effect, Plan } from '../../core/plan.js'
import { isProxyAuthor, isRobot } from '../../framework/authors.js'
import { recordContextOf } from '../../framework/commands/records.js'
import { REVIEW_COMMANDS, type RunContext } from '../../framework/context.js'
import { defineHandler, isOnPull } from '../../framework/feature.js'
import { GATE_EVENTS, isGateDue } from '../../framework/gate-events.js'
import { actionsIn, type ReviewAction, withActions } from './actions.js'
import { judgedAfter } from './approving-reviews.js'
import { buttonActions } from './button.js'
import { statusComment } from './comment.js'
import { reviewSoFar } from './gather.js'
import { labelActions } from './label-actions.js'
import { mergeNoteOf, withMergeNote } from './merge-note.js'
import type { ReviewRecord } from './record.js'
import { isApproved, lgtmBy, type Review } from './review.js'
import { withRights } from './rights.js'

/** For `context.once`, after the commands: the review as this run leaves it. */
export async function reviewNow(context: RunContext): Promise<Review> {
  const review = await context.once(reviewSoFar)
  const { config, event } = context
  const hasLgtm = config.labelNames.has(review.pull.labels, LGTM)
  const fromButton = await buttonActions(review, context)
  const [fromLabels, requested] = [await labelActions(review, context), commandedActions(context)]
  // An attempt that was cut off has recorded its `lgtm` and not put the label on, which is no lapse.
  const isRetry = review.record.lgtm?.isButton
    ? !(involves(event, 'unlabeled') && config.labelNames.has([event.label ?? ''], LGTM))
    : requested.some(({ kind, post }) => kind === 'lgtm' && post === review.record.lgtm?.post)
  let now = withActions(review, [], hasLgtm || isRetry)
  for (const actions of [...fromButton, fromLabels, requested]) {
    if (actions.length > 0) now = withActions(now, actions, true)
  }
  const record = { ...now.record, judged: judgedAfter(review, now.record, review.hasButton) }
  const recordContext = recordContextOf(await context.pullState(), context)
  return withRights({ ...review, record: { ...record, pushers: pushersAfter(record, context) } }, recordContext)
}

function pushersAfter({ pushers }: ReviewRecord, context: RunContext): ReviewRecord['pushers'] {
  const { actor, item, at } = context.event
  const isNew = !actor.isBot && !pushers?.some(({ by }) => sameLogin(by, actor.login))
  const counts = isNew && involves(context.event, 'pushed') && isProxyAuthor(item.author, context)
  return counts ? [...(pushers ?? []), { by: actor.login, at }] : pushers
}

function commandedActions({ event: { actor, post }, requests }: RunContext): ReviewAction[] {
  return post ? actionsIn(requests, { by: actor.login, at: post.writtenAt, post: post.id }) : []
}

interface ReviewFacts {
  readonly review: Review
  readonly labels: readonly string[]
  readonly self: string
  /** Undoing another bot's label at once could start a fight that never ends. The gate is not fooled either way. */
  readonly leavesLabels: boolean
}

async function gather(context: RunContext): Promise<ReviewFacts | undefined> {
  const { event, config, self } = context
  if (!config.review.enabled || !isGateDue(context)) return undefined
  // A withdrawal must hold when the pull request is reopened.
  if ((await context.pull()).state !== 'open' && commandedActions(context).length === 0) return undefined
  return {
    review: await context.once(reviewNow),
    labels: await context.labels(),
    self,
    leavesLabels: isRobot(event.actor, config) && involves(event, 'labeled', 'unlabeled'),
  }
}

/** A label goes on only once its record is written, and comes off whether or not that can be. */
function decide({ review, labels, self, leavesLabels }: ReviewFacts, { labelNames, merge }: Config): Plan {
  const given = [...(lgtmBy(review) ? [LGTM] : []), ...(isApproved(review) ? [APPROVED] : [])]
  const managed = leavesLabels ? [] : [LGTM, APPROVED]
  const add = managed.filter((label) => given.includes(label) && !labelNames.has(labels, label))
  const remove = managed.filter((label) => !given.includes(label) && labelNames.has(labels, label))

  const { comment } = review
  const body = withMergeNote(statusComment(review), merge.enabled ? mergeNoteOf(comment) : '')
  const effects: Effect[] = []
  if (!comment) effects.push({ kind: 'comment', body })
  // One that someone else has edited is written over even with the same words, to make it ours again.
  else if (comment.body.trim() !== body || comment.lastWriter.login !== self)
    effects.push({ kind: 'edit-comment', id: comment.id, body })
  if (add.length > 0) effects.push({ kind: 'labels', add, remove: [] })
  return [...(remove.length > 0 ? [{ kind: 'labels', add: [], remove } as const] : []), { kind: 'sequence', effects }]
}

/** Keeps the status comment, `lgtm` and `approved` true to what owners have said. */
export const review = defineHandler({
  name: 'review',
  on: GATE_EVENTS,
  when: isOnPull,
  followsWrites: true,
  stage: 'checks',
  feeds: MERGE_GATE,
  serves: REVIEW_COMMANDS,
  gather,
  decide,
})
