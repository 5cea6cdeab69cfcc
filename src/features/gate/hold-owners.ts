import { type Actor, actorOf, isPlimsoll, sameLogin } from '../../core/actor.js'
import { MINUTE } from '../../core/clock.js'
import type { Post } from '../../core/event.js'
import type { Happening } from '../../core/item.js'
import { HOLD } from '../../core/labels.js'
import { type Marker, markerOf } from '../../core/marker.js'
import { isAuthor } from '../../framework/authors.js'
import type { Command } from '../../framework/commands/command.js'
import { isHeard } from '../../framework/commands/permission.js'
import { MOST_COMMANDS, recognize } from '../../framework/commands/recognize.js'
import type { Situation } from '../../framework/feature.js'
import { isAmong } from '../../framework/permissions.js'

/** A label that comes this soon after a post, with no other between, was asked for by the post as first written. */
const PROMPTLY = 5 * MINUTE

type Text = Extract<Happening, { readonly body: string }>

/** One step in the history of a pull request's holds. */
interface Step {
  readonly kind: 'hold' | 'lift' | 'labeled' | 'unlabeled'
  readonly actor: Actor
  readonly at: number
  readonly label?: string
}

export interface Holders {
  /** Everyone else who has asked for the hold that is on, or for one that is yet to go on. */
  readonly others: readonly Actor[]
  /** Whether the label is on, and went on after the event's actor had asked for it. */
  readonly isOwn: boolean
}

/** For the marker of our reply. A hold on top of another changes no label, and its comment can be edited or deleted. */
export function holdFields({ login }: Actor, { writtenAt }: Post): Marker['fields'] {
  return { hold: login, at: String(writtenAt) }
}

/** "/hold cancellation is broken" is a hold. */
export function isCancel(args: string): boolean {
  return /^cancel(?:$|[ ,.;:!])/i.test(args)
}

/** The label does not say whose it is, so this replays the timeline. */
export async function gatherHolders(
  commands: readonly Command[],
  situation: Situation,
  isOwner: (actor: Actor) => Promise<boolean>,
): Promise<Holders> {
  const { event, config, reader, self } = situation
  const timeline = await reader.timelineSince(event.item.number, 0)
  const steps: Step[] = []
  for (const step of stepsIn(timeline, commands, situation)) {
    const { actor } = step
    if (step.label || sameLogin(actor.login, event.actor.login)) steps.push(step)
    else if (!isHeard(actor, config)) continue
    else if (await isAmong(actor, ['triage'], situation)) steps.push(step)
    // Their lifts clear nobody else's hold, and one that worked shows as the label coming off.
    else if (step.kind === 'hold' && ((await isAuthor(actor, situation)) || (await isOwner(actor)))) steps.push(step)
  }
  return holdersAfter(steps, event.actor, self)
}

function stepsIn(timeline: readonly Happening[], commands: readonly Command[], situation: Situation): Step[] {
  const { config } = situation
  const isHoldEvent = (happening: Happening): boolean =>
    'label' in happening && config.labelNames.has([happening.label], HOLD)

  const steps = timeline.flatMap((happening, index): Step[] => {
    if ('label' in happening) return isHoldEvent(happening) ? [happening] : []
    if (!('body' in happening)) return []
    const recorded = recordedHold(happening, timeline, situation.self)
    if (recorded) return [recorded]
    const lines = recognize({ body: happening.body }, commands, config)
    const last = lines.findLast((line) => 'command' in line && line.command.name === 'hold')
    if (!last || lines.length > MOST_COMMANDS) return []

    const kind = last.call.name === 'hold' && !isCancel(last.call.args) ? 'hold' : 'lift'
    const next = timeline.slice(index + 1).find((each) => isHoldEvent(each) || ('body' in each && !each.actor.isBot))
    const isAnswered = next?.kind === 'labeled' && next.at - happening.at <= PROMPTLY
    return sayings(happening, kind, isAnswered, situation.event.actor).map((saying) => ({ kind, ...saying }))
  })
  return steps.sort((a, b) => a.at - b.at)
}

/** Only where the post itself no longer tells. */
function recordedHold({ actor, body }: Text, timeline: readonly Happening[], self: string): Step | undefined {
  const { hold, at, to } = (isPlimsoll(actor, self) && markerOf(body)?.fields) || {}
  if (!hold || timeline.some((post) => post.kind === 'post' && post.id === to && !post.edit)) return undefined
  return { kind: 'hold', actor: actorOf(hold), at: Number(at) }
}

/** Who said it, and when. An edit hides both, so each doubt is settled in favour of the hold staying on. */
function sayings(text: Text, kind: Step['kind'], isAnswered: boolean, lifter: Actor): Omit<Step, 'kind'>[] {
  const { actor, edit } = text
  // Reviews are merged into the timeline by the second, so the lifter's could trail the label that it caused.
  const isReview = text.kind === 'post' && text.id.startsWith('review')
  const at = isReview && sameLogin(actor.login, lifter.login) ? text.at - 1 : text.at
  if (!edit || kind === 'lift') return [{ actor, at }]
  if (!sameLogin(actor.login, lifter.login)) return [{ actor, at }, { actor, at: edit.at }, edit]
  return isAnswered && sameLogin(edit.actor.login, lifter.login) ? [{ actor, at }] : [edit]
}

function holdersAfter(steps: readonly Step[], lifter: Actor, self: string): Holders {
  const isLifter = ({ actor }: Step): boolean => sameLogin(actor.login, lifter.login)
  // The label may go by several names.
  const spellings = new Set<string | undefined>()
  let claims: Step[] = []
  let sinceLift: Step[] = []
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
