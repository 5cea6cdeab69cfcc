import { DAY } from '../core/clock.js'
import { findLastReleases, type Release } from '../core/last-release.js'
import type { ChangeSource, ReleaseHistory } from '../core/source.js'
import { lineOf, releasesBySeries, SeriesMap, type VersionTag } from '../core/tags.js'

const MAX_SERIES = 12
/** A project that works on past both of these may be publishing without tags. One that only rests is not. */
const MAX_AGE = 730 * DAY
const MAX_COMMITS = 50
const MAX_BEHIND_OTHER_SERIES = 183 * DAY

/**
 * By path, the last releases that may have shipped it. A path is left out where they are not known, and
 * where the base is itself its release, so that users have all that the change takes away.
 */
export async function lastReleasesFor(
  paths: readonly string[],
  tags: readonly string[],
  source: ChangeSource,
  history: ReleaseHistory,
): Promise<Map<string, Release[]>> {
  const bySeries = releasesBySeries(tags)
  const listed = bySeries.size > 1 ? await source.list?.() : undefined
  // Without a listing no series is known to be another directory's, so each counts for every path.
  const map = new SeriesMap(bySeries.keys(), listed ? [...listed, ...paths] : [])
  const released = releasesBySeries(bySeries.size > 0 ? ((await history.tagsOfBase?.()) ?? []) : [])
  const seriesOf = new Map(
    paths
      .map((path) => [path, map.of(path)] as const)
      .filter(([, { own, shared }]) => !(own.length > 0 ? own : shared).some((series) => released.has(series))),
  )
  const needed = new Set([...seriesOf.values()].flatMap(({ own, shared }) => [...own, ...shared]))
  if (needed.size === 0 || needed.size > MAX_SERIES) return new Map()

  // The newest tags of other series show whether these are still in use.
  const others = [...bySeries].filter(([series]) => !needed.has(series)).slice(0, MAX_SERIES)
  const last = await findLastReleases(
    new Map([
      ...[...bySeries].filter(([series]) => needed.has(series)),
      ...others.map(([series, releases]) => [series, releases.slice(0, 1)] as const),
    ]),
    history,
  )
  const firsts = await firstsOfLines(
    [...needed].flatMap((series) => last.get(series) ?? []),
    bySeries,
    history,
  )
  const releasesOf = (series: readonly string[]): Release[] => series.flatMap((each) => last.get(each) ?? [])
  const inUse = (releases: readonly Release[], beside: readonly Release[]): Release[] => {
    const newest = Math.max(0, Math.min(...beside.map(({ age }) => age)))
    return releases.filter(
      ({ age, lacks }) => (age <= MAX_AGE || lacks <= MAX_COMMITS) && age - newest <= MAX_BEHIND_OTHER_SERIES,
    )
  }
  return new Map(
    [...seriesOf].flatMap(([path, { own, shared }]) => {
      // A package may rest while its neighbours are released, so only a shared series can take its place.
      const owned = inUse(releasesOf(own), releasesOf([...own, ...shared]))
      const releases = owned.length > 0 ? owned : inUse(releasesOf(shared), [...last.values()])
      return releases.length > 0 ? [[path, releases.flatMap((each) => [each, ...(firsts.get(each) ?? [])])]] : []
    }),
  )
}

/** A patch that came out after the change may hold a backport of it, so the first release of its line counts too. */
async function firstsOfLines(
  releases: readonly Release[],
  bySeries: ReadonlyMap<string, readonly VersionTag[]>,
  history: ReleaseHistory,
): Promise<Map<Release, Release[]>> {
  const pairs = releases.flatMap((release) => {
    const first = bySeries.get(release.series)?.findLast((tag) => lineOf(tag) === lineOf(release))
    return release.age < 0 && !release.hasBase && first && first.name !== release.name ? [{ release, first }] : []
  })
  const positions = pairs.length > 0 ? await history.compare(pairs.map(({ first }) => first.name)) : []
  return new Map(
    pairs.map(({ release, first }, at) => {
      const position = positions[at]
      return [release, position ? [{ ...first, ...position }] : []]
    }),
  )
}
