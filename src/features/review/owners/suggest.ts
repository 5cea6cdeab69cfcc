import { createHash } from 'node:crypto'
import { smallestCover } from './cover.js'
import type { Owners } from './ownership.js'

/**
 * The fewest people who can approve all of these between them, in alphabetical order. Among equally few, those
 * of the nearest files come first, and the seed (a pull request's number) decides the rest.
 */
export function fewestApprovers(unapproved: readonly Owners[], options: { author: string; seed: number }): string[] {
  const author = options.author.toLowerCase()
  const people = new Map<string, { name: string; meets: number[]; suits: number[] }>()
  distinctNeeds(unapproved).forEach(({ approvers, nearest }, need) => {
    const others = approvers.filter((name) => name !== author)
    for (const name of new Set(others.length > 0 ? others : approvers)) {
      const person = people.get(name) ?? { name, meets: [], suits: [] }
      people.set(name, person)
      person.meets.push(need)
      if (nearest.includes(name)) person.suits.push(need)
    }
  })
  const shuffled = [...people.values()]
    .map((person) => ({ person, lot: createHash('sha256').update(`${options.seed} ${person.name}`).digest() }))
    .sort((a, b) => a.lot.compare(b.lot))
  return smallestCover(shuffled.map(({ person }) => person))
    .map(({ name }) => name)
    .sort()
}

/** Paths with the same approvers are one need. Sorted, so that the order of the files does not change the answer. */
function distinctNeeds(unapproved: readonly Owners[]): Owners[] {
  const keyed = [...new Set(unapproved)]
    .filter(({ approvers }) => approvers.length > 0)
    .map((owners) => [JSON.stringify([owners.approvers.toSorted(), owners.nearest.toSorted()]), owners] as const)
  return [...new Map(keyed)].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, owners]) => owners)
}
