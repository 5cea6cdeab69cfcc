import { DAY } from '../../core/clock.js'
import type { MilestoneDetails } from '../../core/item.js'
import type { TrackedItem } from '../../core/milestone-items.js'
import { type Interval, intervalsIn } from './intervals.js'
import type { DayCount } from './report.js'

/** From the day the first item entered until today, or until a closed milestone last changed. */
export function seriesOf(
  milestone: MilestoneDetails,
  items: readonly TrackedItem[],
  milestones: readonly MilestoneDetails[],
  now: number,
): DayCount[] {
  // GitHub's clock may be ahead of ours.
  const dayOf = (at: number): number => Math.floor(Math.min(at, now) / DAY)
  const changes = new Map<number, number>()
  let [first, last] = [Infinity, dayOf(milestone.closedAt ?? now)]
  function change(at: number, by: number): void {
    if (at === Infinity) return
    const day = dayOf(at)
    changes.set(day, (changes.get(day) ?? 0) + by)
    first = Math.min(first, day)
    last = Math.max(last, day)
  }

  for (const [item, memberships] of intervalsIn(milestone.number, items, milestones, now)) {
    const openIntervals = openIntervalsOf(item)
    for (const membership of memberships) {
      change(membership.from, 0)
      for (const interval of openIntervals) {
        const [from, to] = [Math.max(membership.from, interval.from), Math.min(membership.to, interval.to)]
        if (from >= to) continue
        change(from, 1)
        change(to, -1)
      }
    }
  }

  const series: DayCount[] = []
  for (let day = first, open = 0; day <= last; day++) {
    open += changes.get(day) ?? 0
    series.push({ date: new Date(day * DAY).toISOString().slice(0, 10), open })
  }
  return series
}

/** The item's own state has the last word, since an old merge or an import leaves no event. */
function openIntervalsOf({ moves, createdAt, closedAt }: TrackedItem): Interval[] {
  const intervals: Interval[] = []
  let from: number | undefined = createdAt
  for (const { kind, at } of moves) {
    if (kind === 'reopened') from ??= at
    if (kind !== 'closed' || from === undefined) continue
    intervals.push({ from, to: at })
    from = undefined
  }
  if (closedAt === undefined) from ??= intervals.at(-1)?.to
  return from === undefined ? intervals : [...intervals, { from, to: closedAt ?? Infinity }]
}
