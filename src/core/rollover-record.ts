import type { Actor } from './actor.js'
import { MINUTE } from './clock.js'
import type { Milestone } from './item.js'
import { marked, markerOf } from './marker.js'
import type { HistoryEvent } from './open-item.js'

const MARKER_KIND = 'rollover'

/**
 * The items that a rollover moves, and the milestones' titles at the time. Under a person's token nothing else tells
 * its moves from that person's own. It is kept in the new milestone's description, which notifies nobody.
 */
export interface RolloverRecord {
  readonly from: string
  readonly to: string
  readonly items: readonly number[]
}

export interface MilestoneDescriptions {
  /** Both descriptions, and whose token this is, in one request. */
  read(from: Milestone, to: Milestone): Promise<{ readonly from: string; readonly to: string; readonly viewer: Actor }>
  /** Takes write access, which is more than moving an item does. */
  write(milestone: Milestone, description: string): Promise<void>
}

export function withRollover({ from, to, items }: RolloverRecord, text = ''): string {
  return marked(MARKER_KIND, { from, to, items: items.join('.') }, text)
}

export function rolloverOf(text: string): RolloverRecord | undefined {
  const marker = markerOf(text)
  if (marker?.kind !== MARKER_KIND) return undefined
  const { from = '', to = '', items = '' } = marker.fields
  return { from, to, items: items.split('.').map(Number) }
}

export function rolloversIn(description: string): RolloverRecord[] {
  return description.split('\n').flatMap((line) => rolloverOf(line.trim()) ?? [])
}

/** The description with a line for whatever it does not record yet. Its own text is kept as it is. */
export function withRollovers(description: string, records: readonly RolloverRecord[]): string {
  const known = rolloversIn(description)
  const lines = records.flatMap(({ from, to, items }) => {
    const listed = new Set(known.flatMap((old) => (old.from === from && old.to === to ? old.items : [])))
    const unlisted = items.filter((number) => !listed.has(number))
    return unlisted.length > 0 ? [withRollover({ from, to, items: unlisted })] : []
  })
  return description && lines.length > 0 ? `${description}\n\n${lines.join('')}` : description + lines.join('')
}

/** An item's history less its rollovers. A record stands for one move, so the same move made again is a person's. */
export function withoutRollovers(
  history: readonly HistoryEvent[],
  number: number,
  description: string,
): readonly HistoryEvent[] {
  const ours = new Set<HistoryEvent>()
  const changes = history.filter((event) => event.kind === 'milestone')
  const takeMove = ({ from, to }: RolloverRecord, candidates: typeof changes): void => {
    for (const left of candidates.filter((event) => event.left === from && !ours.has(event))) {
      const joined = candidates.find(
        (event) =>
          event.joined === to && event.actor.login === left.actor.login && Math.abs(event.at - left.at) < MINUTE,
      )
      if (joined) return void ours.add(left).add(joined)
    }
  }

  for (const record of changes.length > 1 ? rolloversIn(description) : []) {
    if (record.items.includes(number)) takeMove(record, changes)
  }
  for (const event of history) {
    const record = event.kind === 'comment' && rolloverOf(event.body)
    if (!record) continue
    ours.add(event)
    // Anyone can write a marker, so it speaks only for its writer's move.
    const later = changes.filter(({ actor, at }) => actor.login === event.actor.login && at >= event.at)
    takeMove(record, later)
  }
  return ours.size > 0 ? history.filter((event) => !ours.has(event)) : history
}
