import { type Actor, actorOf, isPlimsoll, sameLogin } from '../../core/actor.js'
import { MINUTE } from '../../core/clock.js'
import type { TimelineEvent } from '../../core/item.js'
import { HOLD } from '../../core/labels.js'
import { type Marker, markerOf } from '../../core/marker.js'
import { isAuthor } from '../../framework/authors.js'
import { isCancel } from '../../framework/commands/parse.js'
import { commandsIn } from '../../framework/commands/past.js'
import { mayCommand } from '../../framework/commands/permission.js'
import type { RunContext } from '../../framework/context.js'
import { isAllowed } from '../../framework/permissions.js'
import { isOwner } from '../review/gather.js'

/** A label that comes this soon after a post, with no other between, was asked for by the post as first written. */
const MAX_LABEL_DELAY = 5 * MINUTE

type Text = Extract<TimelineEvent, { readonly body: string }>

/** One step in the history of a pull request's holds. */
interface HoldEvent {
  readonly kind: 'hold' | 'lift' | 'labeled' | 'unlabeled'
  readonly actor: Actor
  readonly at: number
  readonly label?: string
  /** Our reply recorded it, so it was allowed when it was given. */
  readonly isRecorded?: boolean
}

interface HoldOwners {
  /** Everyone else who has asked for the hold that is on, or for one that is yet to go on. */
  readonly others: readonly Actor[]
  /** Whether the label is on, and went on after the event's actor had asked for it. */
  readonly isOwn: boolean
}

/** The label does not say whose it is, so this replays the timeline. */
export async function gatherHoldOwners(context: RunContext): Promise<HoldOwners> {
  const { event, config, reader, self } = context
  const timeline = await reader.timelineSince(event.item.number, 0)
  const steps: HoldEvent[] = []
  for (const step of holdEventsIn(timeline, context)) {
    const { actor } = step
    if (step.label || step.isRecorded || sameLogin(actor.login, event.actor.login)) steps.push(step)
    else if (!mayCommand(actor, config)) continue
    else if (await isAllowed(actor, ['triage'], context)) steps.push(step)
    // Their lifts clear nobody else's hold, and one that worked shows as the label coming off.
    else if (step.kind === 'hold' && ((await isAuthor(actor, context)) || (await isOwner(context, actor))))
      steps.push(step)
  }
  return holdOwnersAfter(steps, event.actor, self)
}

function holdEventsIn(timeline: readonly TimelineEvent[], context: RunContext): HoldEvent[] {
  const { config, commands } = context
  const isHoldEvent = (entry: TimelineEvent): boolean => 'label' in entry && config.labelNames.has([entry.label], HOLD)
  const recordedPosts = timeline
    .map((entry) => recordIn(entry, context.self))
    .flatMap(({ hold, to }) => (hold ? [to] : []))

  const steps = timeline.flatMap((entry, index): HoldEvent[] => {
    if ('label' in entry) return isHoldEvent(entry) ? [entry] : []
    if (!('body' in entry)) return []
    const recorded = recordedHold(entry, timeline, context.self)
    if (recorded) return [recorded]
    const last = commandsIn(entry.body, commands, config).findLast(({ command }) => command.name === 'hold')
    if (!last) return []

    const kind = last.call.name === 'hold' && !isCancel(last.call.args) ? 'hold' : 'lift'
    const next = timeline.slice(index + 1).find((each) => isHoldEvent(each) || ('body' in each && !each.actor.isBot))
    const isAnswered = next?.kind === 'labeled' && next.at - entry.at <= MAX_LABEL_DELAY
    const isRecorded = kind === 'hold' && entry.kind === 'post' && recordedPosts.includes(entry.id)
    return possibleAuthors(entry, kind, isAnswered, context.event.actor).map((author) => ({
      kind,
      isRecorded,
      ...author,
    }))
  })
  return steps.sort((a, b) => a.at - b.at)
}

function recordIn(entry: TimelineEvent, self: string): Marker['fields'] {
  return ('body' in entry && isPlimsoll(entry.actor, self) && markerOf(entry.body)?.fields) || {}
}

/** Only where the post itself no longer tells. */
function recordedHold(reply: Text, timeline: readonly TimelineEvent[], self: string): HoldEvent | undefined {
  const { hold, at, to } = recordIn(reply, self)
  if (!hold || timeline.some((post) => post.kind === 'post' && post.id === to && !post.edit)) return undefined
  return { kind: 'hold', actor: actorOf(hold), at: Number(at), isRecorded: true }
}

/** Who said it, and when. An edit hides both, so each doubt is settled in favour of the hold staying on. */
function possibleAuthors(
  text: Text,
  kind: HoldEvent['kind'],
  isAnswered: boolean,
  lifter: Actor,
): Omit<HoldEvent, 'kind'>[] {
  const { actor, edit } = text
  // Reviews are merged into the timeline by the second, so the lifter's could trail the label that it caused.
  const isReview = text.kind === 'post' && text.id.startsWith('review')
  const at = isReview && sameLogin(actor.login, lifter.login) ? text.at - 1 : text.at
  if (!edit || kind === 'lift') return [{ actor, at }]
  if (!sameLogin(actor.login, lifter.login)) return [{ actor, at }, { actor, at: edit.at }, edit]
  return isAnswered && sameLogin(edit.actor.login, lifter.login) ? [{ actor, at }] : [edit]
}

function holdOwnersAfter(steps: readonly HoldEvent[], lifter: Actor, self: string): HoldOwners {
  const isLifter = ({ actor }: HoldEvent): boolean => sameLogin(actor.login, lifter.login)
  // The label may go by several names.
  const spellings = new Set<string | undefined>()
  let claims: HoldEvent[] = []
  let sinceLift: HoldEvent[] = []
  let isOwn = false

  for (const step of steps) {
    const isOurs = sameLogin(step.actor.login, self)
    if (step.kind === 'lift') {
      sinceLift = []
      if (!isLifter(step)) claims = []
    } else if (step.kind === 'unlabeled') {
      spellings.delete(step.label)
      if (spellings.size > 0) continue
      // A hold that was written while we carried out an earlier lift still stands.
      sinceLift = isOurs ? sinceLift : []
      claims = sinceLift
      isOwn = false
    } else {
      if (step.kind === 'hold' || !isOurs) [claims, sinceLift] = [claims.concat(step), sinceLift.concat(step)]
      if (step.kind === 'hold') continue
      isOwn = (spellings.size === 0 || isOwn) && claims.length > 0 && claims.every(isLifter)
      spellings.add(step.label)
    }
  }
  return { others: claims.filter((claim) => !isLifter(claim)).map(({ actor }) => actor), isOwn }
}
