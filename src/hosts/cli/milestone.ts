import { UsageError } from '../../core/errors.js'
import type { Milestone } from '../../core/item.js'
import { byNearness } from '../../core/nearest.js'
import { allOf, shorten } from '../../core/text.js'

const MAX_SUGGESTIONS = 5

export function milestonesLike<Found extends Milestone>(title: string, milestones: readonly Found[]): Found[] {
  return milestones.filter((each) => each.title.trim().toLowerCase() === title.trim().toLowerCase())
}

/** Finds one of `reader.milestones()` by its title, in any case unless that is ambiguous. */
export function milestoneCalled<Found extends Milestone>(title: string, milestones: readonly Found[]): Found {
  const wanted = title.trim()
  const alike = milestonesLike(title, milestones)
  const found = alike.length === 1 ? alike[0] : alike.find((each) => each.title === title)
  if (found) return found

  const problem = `there is no milestone "${shorten(wanted, 100)}"`
  if (milestones.length === 0) throw new UsageError(`${problem}: the repository has none`)
  const titles = milestones.map((each) => each.title)
  const near = byNearness(wanted, titles).slice(0, MAX_SUGGESTIONS)
  const list = allOf(near.map((each) => `"${each}"`))
  throw new UsageError(`${problem}: the nearest ${near.length === 1 ? 'is' : 'are'} ${list}`)
}
