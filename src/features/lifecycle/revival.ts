import { lifecycleFor } from '../../config/lifecycle.js'
import { sameLogin } from '../../core/actor.js'
import type { HistoryEvent, OpenItem } from '../../core/backlog.js'
import { CLOSING } from '../../core/closing.js'
import { type EventAction, type ItemEvent, involves } from '../../core/event.js'
import { fullName } from '../../core/item.js'
import { ROTTEN, STALE } from '../../core/labels.js'
import { rolloverOf } from '../../core/rollover-record.js'
import type { RunContext } from '../../framework/context.js'
import { defineHandler } from '../../framework/feature.js'
import { isPerson, type SweepFacts } from './ageing.js'
import { decide } from './decide.js'
import { sweepersOf } from './gather.js'
import { recordOf } from './steps.js'
import { waitingOf } from './waiting.js'

/** What an author can do to end a wait for them. */
const ANSWERS: readonly EventAction[] = ['commented', 'pushed', 'drafted', 'review-requested']
const ACTIVITY: readonly EventAction[] = [
  ...ANSWERS,
  'reopened',
  'retitled',
  'labeled',
  'unlabeled',
  'assigned',
  'milestoned',
]
/** Each costs a request. Any more are left to the next sweep. */
const MAX_FIXED_ISSUES = 3

/**
 * Does at once the revival that the next sweep would. An event only prompts a look at the item's history, which is
 * judged as a sweep judges it, so an event that comes late takes off no label that is newer than itself.
 */
export const revival = defineHandler({
  name: 'revival',
  on: [...ACTIVITY, 'opened', 'retargeted', 'edited', 'rerun'],
  // A lifecycle label can have any name.
  when: (event) => (event.item.labels.length > 0 && involves(event, ...ACTIVITY, 'rerun')) || mayFixIssues(event),
  followsWrites: true,
  stage: 'labels',
  async gather(context) {
    const { event } = context
    const own = mayRevive(context) ? await factsOf(event.item.number, context, actOf(event)) : undefined
    const fixed = await Promise.all(issuesNewlyFixed(context).map((number) => factsOf(number, context)))
    return { own, fixed: fixed.flatMap((facts) => (facts && !facts.item.isPull ? [facts] : [])) }
  },
  decide({ own, fixed }, config, now) {
    const decision = own && decide(own, config, now)
    const revived = fixed.filter((facts) => decide(facts, config, now).action === 'revive')
    return [
      ...(decision?.action === 'revive' ? decision.plan : []),
      ...revived.map(({ item }) => ({ kind: 'revisit', number: item.number }) as const),
    ]
  },
})

async function factsOf(
  number: number,
  { config, reader }: RunContext,
  act?: HistoryEvent,
): Promise<SweepFacts | undefined> {
  const item = await reader.openItem(number)
  return item && { item: including(act, item), sweepers: await sweepersOf(item, config, reader) }
}

function mayFixIssues(event: ItemEvent): boolean {
  return (
    event.item.isPull &&
    (involves(event, 'opened', 'reopened', 'retargeted') || Boolean(event.post?.id.startsWith('body-')))
  )
}

/** GitHub tells an issue nothing of a pull request that fixes it. The body only says where to look for the link. */
function issuesNewlyFixed({ event, config }: RunContext): number[] {
  const { item, post } = event
  const { enabled, isLeftAlone } = lifecycleFor(config, false)
  if (!enabled || isLeftAlone || !mayFixIssues(event) || item.state !== 'open') return []
  const isOpening = involves(event, 'opened', 'reopened', 'retargeted')

  const here = fullName(event.repo).toLowerCase()
  const namedIn = (body: string): number[] =>
    Array.from(body.matchAll(CLOSING)).flatMap(([, , reference = '']) => {
      const [, repo = here, number] =
        /(?:([\w.-]+\/[\w.-]+)(?:#|\/issues\/)|^#|^GH-)(\d{1,9})$/i.exec(reference.slice(-200)) ?? []
      return number && repo.toLowerCase() === here ? [Number(number)] : []
    })
  const known = new Set(isOpening ? [] : namedIn(post?.previousBody ?? ''))
  return [...new Set(namedIn(item.body))].filter((number) => !known.has(number)).slice(0, MAX_FIXED_ISSUES)
}

function mayRevive({ event, config, touchedLabels }: RunContext): boolean {
  const { item, actor, post, label } = event
  const { enabled, isLeftAlone } = lifecycleFor(config, item.isPull)
  if (!enabled || isLeftAlone) return false
  // The run that a pull request asks for, once it fixes the issue.
  if (!item.isPull && involves(event, 'rerun')) return config.labelNames.has(item.labels, STALE, ROTTEN)
  if (!isPerson(actor, config) || (post && (recordOf(post.body) || rolloverOf(post.body)))) return false
  // A closed item keeps its labels, which are what lets anyone reopen it.
  if (item.state !== 'open' && !involves(event, 'reopened')) return false

  const isAnswer = sameLogin(actor.login, item.author.login) && involves(event, ...ANSWERS)
  if (isAnswer && waitingOf(item, config)) return true
  const marking = involves(event, 'labeled') && label !== undefined ? [label, ...touchedLabels] : touchedLabels
  return (
    config.labelNames.has(item.labels, STALE, ROTTEN) &&
    !config.labelNames.has(marking, STALE, ROTTEN) &&
    involves(event, ...ACTIVITY)
  )
}

/** What the history may lack: it can lag behind a comment, and it never says who made an ordinary push, or when. */
function actOf(event: ItemEvent): HistoryEvent | undefined {
  const { actor, post, head } = event
  if (post && involves(event, 'commented')) return { kind: 'comment', actor, at: post.writtenAt, body: post.body }
  return head && involves(event, 'pushed') ? { kind: 'force-push', actor, at: head.at } : undefined
}

/** The act goes before the others of its second, so it counts against no label that may have followed it. */
function including(act: HistoryEvent | undefined, item: OpenItem): OpenItem {
  return act ? { ...item, history: [act, ...item.history].sort((a, b) => a.at - b.at) } : item
}
