import { posix } from 'node:path'
import { FormatError } from '../formats/format-error.js'
import type { Change } from '../rule.js'

/** One request's worth. */
const FILES_A_ROUND = 50
const MAX_SEARCHED_FILES = 2000
const MAX_SEARCHED_CHARACTERS = 32 * 1024 * 1024
const NEVER_A_SCHEMA = /(^|\/)(\.github\/workflows\/|package\.json$|kustomization\.ya?ml$)|[.-]lock\.\w+$/
const RELEASE_NUMBER = /\d\.\d+\.\d/

export interface Search {
  /** The files that lost the schema. */
  readonly deleted: readonly string[]
  /** Matches the paths that have the format. */
  readonly format: RegExp
  /** Matches the paths to try first. */
  readonly likely?: RegExp
  /** Where to look if the source cannot list its files. */
  readonly guesses?: readonly string[]
}

/** The untouched files that may hold a copy of a schema, likeliest first. Stop asking once it is found. */
export async function* possibleCopies(
  change: Change,
  { deleted, format, likely = format, guesses = [] }: Search,
): AsyncGenerator<{ readonly path: string; readonly text: string }> {
  const listed = await change.untouchedPaths()
  const stems = new Set(deleted.map(stemOf))
  // What is kept as the record of a past release does not keep a schema in this one.
  const skipsPast = !deleted.some((path) => RELEASE_NUMBER.test(path))
  const paths = (listed.length > 0 ? listed : [...new Set(guesses)].filter((path) => !change.touchedPaths.has(path)))
    .filter((path) => format.test(path) && !NEVER_A_SCHEMA.test(path) && !(skipsPast && RELEASE_NUMBER.test(path)))
    .map((path) => ({ path, rank: 2 * Number(stems.has(stemOf(path))) + Number(likely.test(path)) }))
    .sort((a, b) => b.rank - a.rank)
    .slice(0, MAX_SEARCHED_FILES)
  let characters = 0
  for (let start = 0; start < paths.length && characters < MAX_SEARCHED_CHARACTERS; start += FILES_A_ROUND) {
    const round = paths
      .slice(start, start + FILES_A_ROUND)
      .map(async ({ path }) => ({ path, text: await change.peek({ side: 'head', path }) }))
    for (const { path, text } of await Promise.all(round)) {
      if (typeof text !== 'string') continue
      characters += text.length
      yield { path, text }
    }
  }
}

function stemOf(path: string): string {
  return posix.parse(path).name
}

/** For a file that the change leaves alone, whose faults are not the change's to answer for. */
export function unlessMalformed<Result>(read: () => Result): Result | undefined {
  try {
    return read()
  } catch (error) {
    if (error instanceof FormatError || error instanceof RangeError) return undefined
    throw error
  }
}
