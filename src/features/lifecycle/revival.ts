import { lifecycleFor } from '../../config/lifecycle.js'
import { sameLogin } from '../../core/actor.js'
import type { Act, OpenItem } from '../../core/backlog.js'
import { type ItemEvent, involves } from '../../core/event.js'
import { ROTTEN, STALE } from '../../core/labels.js'
import { defineFeature, type Situation } from '../feature.js'
import { isPerson } from './ageing.js'
import { decide } from './decide.js'
import { sweepersOf } from './gather.js'
import { recordOf } from './steps.js'
import { waitingOf } from './waiting.js'

/**
 * Does at once the revival that the next sweep would. An event only prompts a look at the item's history, which is
 * judged as a sweep judges it, so an event that comes late takes off no label that is newer than itself.
 */
export const revival = defineFeature({
  name: 'revival',
  async gather(situation) {
    if (!mayRevive(situation)) return undefined
    const { event, config, reader } = situation
    const item = await reader.openItem(event.item.number)
    return item && { item: including(actOf(event), item), sweepers: await sweepersOf(item, config, reader) }
  },
  decide(facts, config, now) {
    const verdict = decide(facts, config, now)
    return verdict.action === 'revive' ? verdict.plan : []
  },
})

function mayRevive({ event, config, touchedLabels }: Situation): boolean {
  const { item, actor, post, label } = event
  const { enabled, isLeftAlone } = lifecycleFor(config, item.isPull)
  if (!enabled || isLeftAlone || !isPerson(actor, config) || (post && recordOf(post.body))) return false
  // A closed item keeps its labels, which are what lets anyone reopen it.
  if (item.state !== 'open' && !involves(event, 'reopened')) return false

  const isAnswer = sameLogin(actor.login, item.author.login) && involves(event, 'commented', 'pushed')
  if (isAnswer && waitingOf(item, config)) return true
  const marking = involves(event, 'labeled') && label !== undefined ? [label, ...touchedLabels] : touchedLabels
  return (
    config.labelNames.has(item.labels, STALE, ROTTEN) &&
    !config.labelNames.has(marking, STALE, ROTTEN) &&
    involves(event, 'commented', 'pushed', 'reopened', 'retitled', 'labeled', 'unlabeled', 'assigned', 'milestoned')
  )
}

/** What the history may lack: it can lag behind a comment, and it never says who made an ordinary push, or when. */
function actOf(event: ItemEvent): Act | undefined {
  const { actor, post, head } = event
  if (post && involves(event, 'commented')) return { kind: 'comment', actor, at: post.writtenAt, body: post.body }
  return head && involves(event, 'pushed') ? { kind: 'force-push', actor, at: head.at } : undefined
}

/** The act goes before the others of its second, so it counts against no label that may have followed it. */
function including(act: Act | undefined, item: OpenItem): OpenItem {
  return act ? { ...item, history: [act, ...item.history].sort((a, b) => a.at - b.at) } : item
}
