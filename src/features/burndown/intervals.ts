import { SECOND } from '../../core/clock.js'
import type { MilestoneDetails } from '../../core/item.js'
import type { TrackedItem } from '../../core/milestone-items.js'

/** The two events of a move from one milestone to another are this close, and come in either order. */
const ONE_MOVE = 2 * SECOND

/** It ends at Infinity if it has not ended. */
export interface Interval {
  readonly from: number
  readonly to: number
}

interface Membership {
  readonly from: number
  to: number
  /** The milestone's title at each end, where the timeline has it. */
  readonly titleIn?: string
  titleOut?: string
  /** Known only for the membership that the item is in now. */
  milestone?: number
}

/** When each item was in the milestone. */
export function intervalsIn(
  milestone: number,
  items: readonly TrackedItem[],
  milestones: readonly MilestoneDetails[],
  now: number,
): Map<TrackedItem, Interval[]> {
  const memberships = new Map(items.map((item) => [item, membershipsOf(item)]))
  const titles = new Titles(milestones, [...memberships.values()].flat(), now)
  return new Map(
    [...memberships].map(([item, own]) => [
      item,
      own.filter((membership) => titles.milestoneOf(membership) === milestone),
    ]),
  )
}

/** The item's own state has the last word, since an import or a deleted milestone leaves no event. */
function membershipsOf({ moves, createdAt, milestone }: TrackedItem): Membership[] {
  const memberships: Membership[] = []
  for (const move of moves) {
    if (!('title' in move)) continue
    const { at, title } = move
    const [last, before] = [memberships.at(-1), memberships.at(-2)]
    if (move.kind === 'entered') {
      if (last?.to === Infinity) last.to = at
      memberships.push({ from: at, to: Infinity, titleIn: title })
    } else if (!last) {
      memberships.push({ from: createdAt, to: at, titleOut: title })
    } else if (before && !before.titleOut && title !== last.titleIn && at - last.from <= ONE_MOVE) {
      before.titleOut = title
    } else if (last.to === Infinity) {
      last.to = at
      last.titleOut = title
    }
  }
  const last = memberships.at(-1)
  if (last?.to !== Infinity) {
    return milestone === undefined
      ? memberships
      : [...memberships, { from: last?.to ?? createdAt, to: Infinity, milestone }]
  }
  return milestone === undefined ? memberships.slice(0, -1) : memberships.with(-1, { ...last, milestone })
}

/**
 * Which milestone a title meant at a given time. GitHub records no renaming, but an item that is in a milestone now
 * shows what it was called on the day the item entered.
 */
class Titles {
  /** By title and milestone: the first and the last time that it is known to have been called so. */
  readonly #seen = new Map<string, Map<number, Interval>>()
  readonly #createdAt: ReadonlyMap<number, number>

  constructor(milestones: readonly MilestoneDetails[], memberships: readonly Membership[], now: number) {
    this.#createdAt = new Map(milestones.map(({ number, createdAt }) => [number, createdAt]))
    for (const { title, number } of milestones) this.#note(title, number, now)
    for (const { titleIn, milestone, from } of memberships) this.#note(titleIn, milestone, from)
    // So does an item that entered under one title and left under another.
    for (const { titleIn, titleOut, from, to } of memberships) {
      if (titleIn !== titleOut) this.#note(titleIn, this.#meaning(titleOut, to), from)
    }
  }

  milestoneOf({ milestone, titleIn, titleOut, from, to }: Membership): number | undefined {
    return milestone ?? this.#meaning(titleOut, to) ?? this.#meaning(titleIn, from)
  }

  #note(title: string | undefined, milestone: number | undefined, at: number): void {
    if (title === undefined || milestone === undefined) return
    const candidates = this.#seen.get(title) ?? new Map<number, Interval>()
    const { from, to } = candidates.get(milestone) ?? { from: at, to: at }
    this.#seen.set(title, candidates.set(milestone, { from: Math.min(from, at), to: Math.max(to, at) }))
  }

  /** A title such as "Next" passes from one milestone to another. It meant the one that was seen with it nearest in time. */
  #meaning(title: string | undefined, at: number): number | undefined {
    const candidates = [...(title === undefined ? [] : (this.#seen.get(title) ?? []))].map(
      ([number, { from, to }]) => ({
        number,
        isTooYoung: Math.min(from, this.#createdAt.get(number) ?? from) > at,
        distance: Math.max(0, from - at, at - to),
      }),
    )
    return candidates.sort((a, b) => Number(a.isTooYoung) - Number(b.isTooYoung) || a.distance - b.distance)[0]?.number
  }
}
