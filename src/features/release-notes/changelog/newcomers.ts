import { GitHubError } from '../../../core/errors.js'
import type { Author, CloneRanges, CommitRange, HostedRanges, OpenRange, Ranges } from '../../../core/range.js'
import type { Landed } from './change.js'
import type { ClassifiedChange } from './classify.js'

/** Four requests. */
const MAX_SEARCHED = 200

/** People commit under several addresses and spellings, so any one that matches makes them the same. */
function keysOf({ login, name, email }: Author): string[] {
  return [login, name, email].flatMap((key) => key?.toLowerCase().replace(/\s+/g, '') || [])
}

/** The first change of each person who had none before the range. Whoever cannot be shown to be new is left out. */
export async function firstContributions(
  ranges: Ranges,
  { from, to }: OpenRange,
  changes: readonly ClassifiedChange[],
  landed: Landed,
): Promise<ClassifiedChange[]> {
  const seen = new Set<string>()
  const firsts = changes.filter(({ author, origins }) => {
    const keys = author && !author.isBot ? keysOf(author) : []
    const isFirst = keys.length > 0 && !keys.some((key) => seen.has(key))
    for (const key of keys) seen.add(key)
    // A backport's author is thanked for the original.
    return isFirst && origins.length === 0
  })
  if (from === undefined || firsts.length === 0) return []
  return 'authorship' in ranges ? newInClone(ranges, { from, to }, firsts, landed) : newOnGitHub(ranges, firsts, landed)
}

async function newInClone(
  clone: CloneRanges,
  { from, to }: CommitRange,
  firsts: readonly ClassifiedChange[],
  { commits }: Landed,
): Promise<ClassifiedChange[]> {
  if (await clone.isShallow()) return []
  const [released, all] = await Promise.all([clone.authorship([from]), clone.authorship([from, to, '--tags'])])
  // Whatever the dates say. A co-author may be so only by a backport of this range's work.
  const isNew = new Map(
    released.flatMap(({ authors: [author = {}] }) => keysOf(author).map((key): [string, boolean] => [key, false])),
  )
  for (const { sha, authors } of all) {
    for (const keys of authors.map(keysOf)) {
      const isFresh = commits.has(sha) && keys.every((key) => isNew.get(key) !== false)
      for (const key of keys) if (!isNew.has(key)) isNew.set(key, isFresh)
    }
  }
  return firsts.filter(({ author = {} }) => keysOf(author).every((key) => isNew.get(key)))
}

/** Search may omit things, so it must find the first pull request itself. It knows nothing of a member's pushes. */
async function newOnGitHub(
  github: HostedRanges,
  firsts: readonly ClassifiedChange[],
  { pulls }: Landed,
): Promise<ClassifiedChange[]> {
  const candidates = firsts
    .flatMap((change) => {
      const { author, mergedAt: until, isByMember } = pulls?.get(change.pull ?? 0) ?? {}
      return author?.login && until && !isByMember ? [{ change, login: author.login, until }] : []
    })
    .slice(0, MAX_SEARCHED)
  const found = await github.pullsMergedBy(candidates).catch((error: unknown): number[][] => {
    if (error instanceof GitHubError) return []
    throw error
  })
  return candidates.flatMap(({ change }, at) => {
    const numbers = found[at] ?? []
    return numbers.length === 1 && numbers[0] === change.pull ? [change] : []
  })
}
