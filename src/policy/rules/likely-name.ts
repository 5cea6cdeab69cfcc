import { distance } from 'fastest-levenshtein'

/** Among more new names than this, a like one is chance. */
export const MAX_CANDIDATES = 50
const MAX_LENGTH = 100

/** Which of the new names a removed one seems to have become. */
export function likelyName(removed: string, added: readonly string[]): string | undefined {
  if (added.length > MAX_CANDIDATES) return undefined
  const bare = (name: string): string => name.slice(0, MAX_LENGTH).toLowerCase().replace(/[-_]/g, '')
  const [closest] = added
    .map((name) => ({ name, score: likeness(bare(removed), bare(name), 0.7) }))
    .sort((a, b) => b.score - a.score)
  return closest && closest.score >= 0.7 ? closest.name : undefined
}

/** From 0 to 1. A name that only gains or loses a word scores at least `ifContained`, however long the word. */
export function likeness(a: string, b: string, ifContained: number): number {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a]
  const score = 1 - distance(short, long) / Math.max(long.length, 1)
  return short.length >= 4 && long.includes(short) ? Math.max(score, ifContained) : score
}
