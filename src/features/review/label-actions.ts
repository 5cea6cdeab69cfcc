import { isPlimsoll, sameLogin } from '../../core/actor.js'
import { involves } from '../../core/event.js'
import type { LabelEvent } from '../../core/item.js'
import { APPROVED, LGTM } from '../../core/labels.js'
import type { Command } from '../../framework/commands/command.js'
import { Judge } from '../../framework/commands/evaluator.js'
import { isHeard } from '../../framework/commands/permission.js'
import type { Situation } from '../../framework/feature.js'
import { type Deed, deedsIn } from './actions.js'
import { approve } from './approve-command.js'
import { lgtm } from './lgtm-command.js'
import type { Say } from './record.js'
import { isApproved, lgtmBy, type Review } from './review.js'

/**
 * Where a label and the record disagree, whoever last touched the label may have meant it. The timeline is asked, and
 * not the webhook, which may be lost or out of order.
 */
export async function deedsByHand(review: Review, situation: Situation): Promise<Deed[]> {
  const { config, reader, self } = situation
  const { pull, record } = review
  const disputed = [
    { label: LGTM, command: lgtm, isEarned: lgtmBy(review) !== undefined, said: record.lgtm ? [record.lgtm] : [] },
    { label: APPROVED, command: approve, isEarned: isApproved(review), said: record.approvals },
  ].filter(({ label, isEarned }) => isEarned !== config.labelNames.has(pull.labels, label))
  const events = disputed.length > 0 ? await reader.labelEvents(pull.number) : []

  const deeds: Deed[] = []
  for (const { label, command, isEarned, said } of disputed) {
    const isOfLabel = (touch: LabelEvent | undefined): boolean => config.labelNames.has([touch?.label ?? ''], label)
    // The timeline can lag behind the webhook.
    const last = [events.findLast(isOfLabel), eventAsTouch(situation)].find(
      (touch) => isOfLabel(touch) && touch?.added !== isEarned,
    )
    if (!last || isPlimsoll(last.actor, self) || !isHeard(last.actor, config)) continue
    const say = { by: last.actor.login, at: last.at.getTime() }
    if (!last.added) deeds.push({ kind: label === LGTM ? 'unlgtm' : 'unapprove-all', ...say })
    else if (!said.some((earlier) => isSame(earlier, say))) deeds.push(...(await asCommanded(command, last, situation)))
  }
  return deeds
}

function isSame(recorded: Say, { by, at }: Say): boolean {
  return recorded.post === undefined && recorded.at === at && sameLogin(recorded.by, by)
}

function eventAsTouch({ event }: Situation): LabelEvent | undefined {
  const { label, actor, at } = event
  return label === undefined ? undefined : { label, actor, added: involves(event, 'labeled'), at: new Date(at) }
}

/** Putting the label on is judged as its command would have been, at that moment. */
async function asCommanded(command: Command, { label, actor, at }: LabelEvent, situation: Situation): Promise<Deed[]> {
  const { event } = situation
  const head = event.label === label && sameLogin(event.actor.login, actor.login) ? event.head : undefined
  const seen = head && { headSha: head.sha, baseRef: head.baseRef }
  const post = { id: 'label', body: '', writtenAt: at.getTime(), seen }
  const judge = new Judge({ ...situation, event: { ...event, actor, post } }, [command])
  const { order } = await judge.verdictOn({ call: { name: command.name, args: '' }, command })
  return deedsIn(order ? [order] : [], { by: actor.login, at: post.writtenAt })
}
