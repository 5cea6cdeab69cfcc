import { distance } from 'fastest-levenshtein'

/** The edit distance without regard to case, where swapping two neighbouring letters is one edit. */
export function editsBetween(first: string, second: string): number {
  const [a, b] = [first.toLowerCase(), second.toLowerCase()]
  const edits = distance(a, b)
  if (edits !== 2 || a.length !== b.length) return edits
  const at = a.split('').findIndex((letter, index) => letter !== b[index])
  return a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2) ? 1 : edits
}

export function byNearness(word: string, candidates: readonly string[]): string[] {
  return candidates
    .map((candidate) => ({ candidate, edits: editsBetween(word, candidate) }))
    .sort((a, b) => a.edits - b.edits)
    .map(({ candidate }) => candidate)
}

/** The candidate that `word` most likely misspells, if any is close. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const [best] = byNearness(word, candidates)
  return best !== undefined && editsBetween(word, best) <= Math.max(2, best.length / 3) ? best : undefined
}
