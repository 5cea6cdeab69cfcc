import type { Config } from '../config/schema.js'
import { isPlimsoll } from '../core/actor.js'
import { HOUR } from '../core/clock.js'
import type { LabelEvent } from '../core/item.js'
import type { LabelsEffect } from '../core/label-names.js'
import type { Plan } from '../core/plan.js'
import { isRobot } from './authors.js'
import { commandedLabels } from './commands/past.js'
import type { RunContext } from './context.js'

/** How often within an hour another bot may undo a change before we stop making it. */
const MAX_UNDONE = 3

/** Who has changed an item's labels. */
export interface LabelHistory {
  readonly self: string
  readonly events: readonly LabelEvent[]
  /** Plimsoll writes a commanded label under its own name, but the choice was a person's. */
  readonly commanded: readonly LabelsEffect[]
}

/** The labels that a feature wants to add and remove, and who changed them before. */
export interface LabelChanges {
  readonly add: readonly string[]
  readonly remove: readonly string[]
  readonly history: LabelHistory
}

/** Reads only as much as it takes to tell who last changed `labels`. */
export async function gatherHistory(context: RunContext, labels: readonly string[]): Promise<LabelHistory> {
  const { event, reader, self, config } = context
  const { number } = event.item
  const events = labels.length > 0 ? await reader.labelEvents(number) : []
  const history = { self, events, commanded: [] }
  if (!labels.some((label) => wasLastChangedByUs(label, history, config))) return history

  const [comments, reviews] = await Promise.all([
    context.comments(),
    event.item.isPull ? reader.reviewPosts(number) : [],
  ])
  return { self, events, commanded: await commandedLabels(labels, [event.item, ...comments, ...reviews], context) }
}

function eventsOf(label: string, { events }: LabelHistory, config: Config): LabelEvent[] {
  return events.filter((event) => config.labelNames.has([event.label], label))
}

function wasLastChangedByUs(label: string, history: LabelHistory, config: Config): boolean {
  const last = eventsOf(label, history, config).at(-1)
  return last !== undefined && isPlimsoll(last.actor, history.self)
}

function wasTakenOffByPerson(label: string, history: LabelHistory, config: Config): boolean {
  const last = eventsOf(label, history, config).at(-1)
  if (!last || last.added) return false
  if (!isPlimsoll(last.actor, history.self)) return !isRobot(last.actor, config)
  return history.commanded.some((effect) => config.labelNames.isRemovedBy(effect, label))
}

export function wasAddedAutomatically(label: string, history: LabelHistory, config: Config): boolean {
  const isCommanded = history.commanded.some(({ add }) => config.labelNames.has(add, label))
  return wasLastChangedByUs(label, history, config) && !isCommanded
}

/** Whether another bot has lately undone our change too often, by removing the label or by adding it back. */
export function isContested(
  label: string,
  history: LabelHistory,
  config: Config,
  now: Date,
  how: 'removed' | 'added' = 'removed',
): boolean {
  const undone = eventsOf(label, history, config).filter(
    (event) =>
      event.added === (how === 'added') &&
      isRobot(event.actor, config) &&
      !isPlimsoll(event.actor, history.self) &&
      now.getTime() - event.at.getTime() < HOUR,
  )
  return undone.length >= MAX_UNDONE
}

/** The changes, less those that would overrule a person or carry on a fight with another bot. */
export function withoutContested({ add, remove, history }: LabelChanges, config: Config, now: Date): Plan {
  const wanted = add.filter((label) => !wasTakenOffByPerson(label, history, config))
  const contested = wanted.filter((label) => isContested(label, history, config, now))
  const changes = {
    add: wanted.filter((label) => !contested.includes(label)),
    remove: remove.filter((label) => wasAddedAutomatically(label, history, config)),
  }
  const message = 'another bot keeps removing this label, so it is left off'
  return [
    ...contested.map((label) => ({ kind: 'log', message, fields: { label } }) as const),
    ...(changes.add.length + changes.remove.length > 0 ? [{ kind: 'labels', ...changes } as const] : []),
  ]
}
