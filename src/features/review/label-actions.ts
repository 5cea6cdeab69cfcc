import { isPlimsoll, sameLogin } from '../../core/actor.js'
import { involves } from '../../core/event.js'
import type { LabelEvent } from '../../core/item.js'
import { APPROVED, LGTM } from '../../core/labels.js'
import { CommandEvaluator } from '../../framework/commands/evaluator.js'
import { mayCommand } from '../../framework/commands/permission.js'
import type { Command, RunContext } from '../../framework/context.js'
import { actionsIn, type ReviewAction } from './actions.js'
import { approve, lgtm } from './commands.js'
import type { Vote } from './record.js'
import { isApproved, lgtmBy, type Review } from './review.js'

/**
 * Where a label and the record disagree, whoever last touched the label may have meant it. The timeline is asked, and
 * not the webhook, which may be lost or out of order.
 */
export async function labelActions(review: Review, context: RunContext): Promise<ReviewAction[]> {
  const { config, reader, self } = context
  const { pull, record } = review
  const mismatched = [
    { label: LGTM, command: lgtm, isGiven: lgtmBy(review) !== undefined, votes: record.lgtm ? [record.lgtm] : [] },
    { label: APPROVED, command: approve, isGiven: isApproved(review), votes: record.approvals },
  ].filter(({ label, isGiven }) => isGiven !== config.labelNames.has(pull.labels, label))
  const events = mismatched.length > 0 ? await reader.labelEvents(pull.number) : []

  const actions: ReviewAction[] = []
  for (const { label, command, isGiven, votes } of mismatched) {
    const isOfLabel = (event: LabelEvent | undefined): boolean => config.labelNames.has([event?.label ?? ''], label)
    // The timeline can lag behind the webhook.
    const last = [events.findLast(isOfLabel), labelEventOf(context)].find(
      (event) => isOfLabel(event) && event?.added !== isGiven,
    )
    if (!last || isPlimsoll(last.actor, self) || !mayCommand(last.actor, config)) continue
    const vote = { by: last.actor.login, at: last.at.getTime() }
    if (!last.added) actions.push({ kind: label === LGTM ? 'unlgtm' : 'unapprove-all', ...vote })
    else if (!votes.some((earlier) => isSame(earlier, vote)))
      actions.push(...(await asCommanded(command, last, context)))
  }
  return actions
}

function isSame(recorded: Vote, { by, at }: Vote): boolean {
  return recorded.post === undefined && recorded.at === at && sameLogin(recorded.by, by)
}

function labelEventOf({ event }: RunContext): LabelEvent | undefined {
  const { label, actor, at } = event
  return label === undefined ? undefined : { label, actor, added: involves(event, 'labeled'), at: new Date(at) }
}

/** Putting the label on is judged as its command would have been, at that moment. */
async function asCommanded(
  command: Command,
  { label, actor, at }: LabelEvent,
  context: RunContext,
): Promise<ReviewAction[]> {
  const { event } = context
  const head = event.label === label && sameLogin(event.actor.login, actor.login) ? event.head : undefined
  const seen = head && { headSha: head.sha, baseRef: head.baseRef }
  const post = { id: 'label', body: '', writtenAt: at.getTime(), seen }
  const evaluator = new CommandEvaluator({ ...context, event: { ...event, actor, post } }, [command])
  const { request } = await evaluator.evaluate({ call: { name: command.name, args: '' }, command })
  return actionsIn(request ? [request] : [], { by: actor.login, at: post.writtenAt })
}
