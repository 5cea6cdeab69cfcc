import { createHash } from 'node:crypto'
import type { Owners } from './ownership.js'

interface Choice {
  /** How many there should be in all. */
  readonly wanted: number
  /** Those who are asked already, or have reviewed. Logins are in lower case. */
  readonly present: readonly string[]
  readonly excluded: readonly string[]
  readonly openRequests: ReadonlyMap<string, number>
  /** A pull request's number. It decides among those who are otherwise equal. */
  readonly seed: number
}

/**
 * Whom to ask for a review. Each pick is a nearest owner of as much as possible that is still uncovered, except that the
 * last place goes to whoever covers the most. Once all is covered, the nearest fill what places are left.
 */
export function chooseReviewers(owners: readonly Owners[], choice: Choice): string[] {
  const { wanted, present, excluded, openRequests, seed } = choice
  const groups = [...new Set(owners)].map(({ byNearness }) => {
    const tiers = byNearness.map((tier) => tier.filter((login) => !excluded.includes(login)))
    const ranked = tiers
      .filter((tier) => tier.length > 0)
      .flatMap((tier, at) => tier.map((login) => [login, at] as const))
    return new Map(ranked.toReversed())
  })
  const candidates = new Set(groups.flatMap((distances) => [...distances.keys()]))
  const counted = [...new Set(present)].filter((login) => candidates.has(login))
  const chosen = [...counted]
  while (chosen.length < wanted) {
    const uncovered = groups.filter((distances) => !chosen.some((login) => distances.has(login)))
    const isLast = chosen.length === wanted - 1
    const [best] = [...candidates]
      .filter((login) => !chosen.includes(login))
      .map((login) => ({
        login,
        covers: uncovered.filter((distances) => distances.has(login)).length,
        near: uncovered.filter((distances) => distances.get(login) === 0).length,
        distance: Math.min(...groups.flatMap((distances) => distances.get(login) ?? [])),
        load: openRequests.get(login) ?? 0,
        tiebreak: createHash('sha256').update(`${seed} ${login}`).digest(),
      }))
      .sort(
        (a, b) =>
          (isLast ? b.covers - a.covers : 0) ||
          b.near - a.near ||
          b.covers - a.covers ||
          a.distance - b.distance ||
          a.load - b.load ||
          a.tiebreak.compare(b.tiebreak),
      )
    if (!best) break
    chosen.push(best.login)
  }
  return chosen.slice(counted.length)
}
