import { hashOf } from './check.js'
import type { ReleaseHistory, TagPosition } from './source.js'
import { isReleaseTag, lineOf, type VersionTag } from './tags.js'

export type Release = VersionTag & TagPosition

/** How many tags of a series each round compares. One round serves unless the head is on an old line, or long past. */
const ROUNDS = [6, 24, 70, 100]

/** By name. Undefined where the tag could not be compared. */
type Positions = ReadonlyMap<string, TagPosition | undefined>

/** Changes when a release is tagged. */
export function releasesHash(tags: readonly string[]): string {
  return hashOf(tags.filter(isReleaseTag).sort())
}

/**
 * The release that the head follows, among one series' (newest first), or the tags to compare before that is known.
 * It is the one that lacks the fewest of the head's commits, and at least one. That is the newest on the default
 * branch, wherever it was tagged, and on a release branch the newest of that line.
 */
export function chooseRelease(
  releases: readonly VersionTag[],
  positions: Positions,
): { readonly release?: Release; readonly toCompare: readonly VersionTag[] } {
  const heads = releases.filter((tag, at) => at === 0 || lineOf(tag) !== lineOf(releases[at - 1] ?? tag))
  const uncompared = (tags: readonly VersionTag[]): VersionTag[] => tags.filter(({ name }) => !positions.has(name))
  const lacks = ({ name }: VersionTag): number | undefined => positions.get(name)?.lacks
  const fewest = Math.min(...releases.flatMap((tag) => lacks(tag) || []))

  // Older lines lack ever more, so the search ends at the first that is further away than the best.
  const last = heads.findLast(({ name }) => positions.has(name))
  const isPassed = last !== undefined && (lacks(last) ?? 0) > fewest
  if (!isPassed && uncompared(heads).length > 0) return { toCompare: uncompared(heads) }

  // A past commit may lie between two patches of the oldest line that has it.
  const holder = heads.findLast((tag) => lacks(tag) === 0)
  const patches = releases.filter((tag) => holder && lineOf(tag) === lineOf(holder))
  if (!patches.some(lacks) && uncompared(patches).length > 0) return { toCompare: uncompared(patches) }

  // Later lines lack just as much of a release branch that has no tag of its own yet.
  const nearest = releases.filter((tag) => lacks(tag) === fewest)
  const tag = nearest.find((each) => lineOf(each) === lineOf(nearest.at(-1) ?? each))
  const position = tag && positions.get(tag.name)
  if (!tag || !position) return { toCompare: [] }
  const newer = releases.slice(0, releases.indexOf(tag))
  const isInDoubt = newer.some(({ name }) => positions.has(name) && !positions.get(name))
  return { release: isInDoubt ? undefined : { ...tag, ...position }, toCompare: [] }
}

/** The last release of each series that has one. All series share each round, which is one request. */
export async function findLastReleases(
  bySeries: ReadonlyMap<string, readonly VersionTag[]>,
  history: Pick<ReleaseHistory, 'compare'>,
): Promise<Map<string, Release>> {
  const positions = new Map<string, TagPosition | undefined>()
  for (const size of ROUNDS) {
    const wanted = [...bySeries.values()].flatMap((tags) => chooseRelease(tags, positions).toCompare.slice(0, size))
    if (wanted.length === 0) break
    const answers = await history.compare(wanted.map(({ name }) => name))
    for (const [at, { name }] of wanted.entries()) positions.set(name, answers[at])
  }
  return new Map(
    [...bySeries].flatMap(([series, tags]) => {
      const { release } = chooseRelease(tags, positions)
      return release ? [[series, release]] : []
    }),
  )
}
