import { createHash } from 'node:crypto'
import type { Owners } from './ownership.js'

/**
 * A few people who can approve all of these between them, in alphabetical order. The choice is greedy: whoever can
 * approve the most of what is left, then whoever is in the nearest files, and the seed (a pull request's number)
 * decides the rest.
 */
export function suggestApprovers(unapproved: readonly Owners[], options: { author: string; seed: number }): string[] {
  // Paths with the same approvers count once. Sorted, so that the order of the files does not change the answer.
  const keyOf = ({ approvers, nearest }: Owners): string => JSON.stringify([approvers.toSorted(), nearest.toSorted()])
  const groups = [...new Map([...new Set(unapproved)].map((owners) => [keyOf(owners), owners]))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, { approvers, nearest }]) => {
      const others = approvers.filter((name) => name !== options.author.toLowerCase())
      return { candidates: others.length > 0 ? others : approvers, nearest }
    })
    .sort((a, b) => a.candidates.length - b.candidates.length)
  const groupsOf = new Map(
    groups.flatMap(({ candidates }) => candidates).map((name): [string, typeof groups] => [name, []]),
  )
  for (const group of groups) for (const name of group.candidates) groupsOf.get(name)?.push(group)

  const chosen = new Set<string>()
  const isCovered = ({ candidates }: (typeof groups)[number]): boolean => candidates.some((name) => chosen.has(name))
  for (const group of groups) {
    if (isCovered(group)) continue
    const scores = group.candidates.map((name) => {
      const left = groupsOf.get(name)?.filter((each) => !isCovered(each)) ?? []
      const near = left.filter(({ nearest }) => nearest.includes(name))
      const tiebreak = createHash('sha256').update(`${options.seed} ${name}`).digest()
      return { name, left: left.length, near: near.length, tiebreak }
    })
    const [best] = scores.sort((a, b) => b.left - a.left || b.near - a.near || a.tiebreak.compare(b.tiebreak))
    if (best) chosen.add(best.name)
  }
  // Later choices can make an earlier one needless.
  for (const name of Array.from(chosen)) {
    chosen.delete(name)
    if (!groupsOf.get(name)?.every(isCovered)) chosen.add(name)
  }
  return [...chosen].sort()
}
