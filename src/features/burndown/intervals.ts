import { SECOND } from '../../core/clock.js'
import type { MilestoneDetails } from '../../core/item.js'
import type { TrackedItem } from '../../core/milestone-items.js'

/** The two events of a move from one milestone to another are this close, and come in either order. */
const ONE_MOVE = 2 * SECOND

/** A stretch of time. It ends at Infinity if it has not ended. */
export interface MilestoneInterval {
  readonly from: number
  readonly to: number
}

interface Stay {
  readonly from: number
  to: number
  /** The milestone's title at each end, where the timeline has it. */
  readonly titleIn?: string
  titleOut?: string
  /** Known only for the stay that the item is in now. */
  milestone?: number
}

/** When each item was in the milestone. */
export function intervalsIn(
  milestone: number,
  items: readonly TrackedItem[],
  milestones: readonly MilestoneDetails[],
  now: number,
): Map<TrackedItem, MilestoneInterval[]> {
  const stays = new Map(items.map((item) => [item, staysOf(item)]))
  const titles = new Titles(milestones, [...stays.values()].flat(), now)
  return new Map([...stays].map(([item, own]) => [item, own.filter((stay) => titles.milestoneOf(stay) === milestone)]))
}

/** The item's own state has the last word, since an import or a deleted milestone leaves no event. */
function staysOf({ moves, createdAt, milestone }: TrackedItem): Stay[] {
  const stays: Stay[] = []
  for (const move of moves) {
    if (!('title' in move)) continue
    const { at, title } = move
    const [last, before] = [stays.at(-1), stays.at(-2)]
    if (move.kind === 'entered') {
      if (last?.to === Infinity) last.to = at
      stays.push({ from: at, to: Infinity, titleIn: title })
    } else if (!last) {
      stays.push({ from: createdAt, to: at, titleOut: title })
    } else if (before && !before.titleOut && title !== last.titleIn && at - last.from <= ONE_MOVE) {
      before.titleOut = title
    } else if (last.to === Infinity) {
      last.to = at
      last.titleOut = title
    }
  }
  const last = stays.at(-1)
  if (last?.to !== Infinity) {
    return milestone === undefined ? stays : [...stays, { from: last?.to ?? createdAt, to: Infinity, milestone }]
  }
  return milestone === undefined ? stays.slice(0, -1) : stays.with(-1, { ...last, milestone })
}

/**
 * Which milestone a title meant at a given time. GitHub records no renaming, but an item that is in a milestone now
 * shows what it was called on the day the item entered.
 */
class Titles {
  /** By title and milestone: the first and the last time that it is known to have been called so. */
  readonly #seen = new Map<string, Map<number, MilestoneInterval>>()
  readonly #createdAt: ReadonlyMap<number, number>

  constructor(milestones: readonly MilestoneDetails[], stays: readonly Stay[], now: number) {
    this.#createdAt = new Map(milestones.map(({ number, createdAt }) => [number, createdAt]))
    for (const { title, number } of milestones) this.#note(title, number, now)
    for (const { titleIn, milestone, from } of stays) this.#note(titleIn, milestone, from)
    // So does an item that entered under one title and left under another.
    for (const { titleIn, titleOut, from, to } of stays) {
      if (titleIn !== titleOut) this.#note(titleIn, this.#meaning(titleOut, to), from)
    }
  }

  milestoneOf({ milestone, titleIn, titleOut, from, to }: Stay): number | undefined {
    return milestone ?? this.#meaning(titleOut, to) ?? this.#meaning(titleIn, from)
  }

  #note(title: string | undefined, milestone: number | undefined, at: number): void {
    if (title === undefined || milestone === undefined) return
    const bearers = this.#seen.get(title) ?? new Map<number, MilestoneInterval>()
    const { from, to } = bearers.get(milestone) ?? { from: at, to: at }
    this.#seen.set(title, bearers.set(milestone, { from: Math.min(from, at), to: Math.max(to, at) }))
  }

  /** A title such as "Next" passes from one milestone to another. It meant the one that was seen with it nearest in time. */
  #meaning(title: string | undefined, at: number): number | undefined {
    const bearers = [...(title === undefined ? [] : (this.#seen.get(title) ?? []))].map(([number, { from, to }]) => ({
      number,
      isTooYoung: Math.min(from, this.#createdAt.get(number) ?? from) > at,
      distance: Math.max(0, from - at, at - to),
    }))
    return bearers.sort((a, b) => Number(a.isTooYoung) - Number(b.isTooYoung) || a.distance - b.distance)[0]?.number
  }
}
