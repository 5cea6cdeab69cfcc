import { UsageError } from '../../../core/errors.js'
import { findLastReleases, type Release } from '../../../core/last-release.js'
import type { Ranges } from '../../../core/range.js'
import type { TagPosition } from '../../../core/source.js'
import { lineOf, parseTag, releasesBySeries, type VersionTag } from '../../../core/tags.js'
import { allOf } from '../../../core/text.js'

export interface PreviousOptions {
  /** As a `VersionTag` has it. By default that of `revision`, or else the repository's main one. */
  readonly series?: string | undefined
  /** What the commit was called. */
  readonly revision?: string | undefined
  /** Every tag's name, where they have been listed already. */
  readonly tags?: readonly string[] | undefined
}

export interface Releases {
  /** The last one before the commit. */
  readonly previous: Release | undefined
  /** The one that the commit itself is. */
  readonly tagged: VersionTag | undefined
}

type BySeries = ReadonlyMap<string, readonly VersionTag[]>

const MAX_CANDIDATES = 20
const MAX_PATCHES = 50

export async function previousRelease(ranges: Ranges, to: string, options: PreviousOptions = {}): Promise<Releases> {
  if ('isShallow' in ranges && (await ranges.isShallow())) {
    throw new UsageError('a shallow clone may lack the previous release: run `git fetch --unshallow --tags`')
  }
  const tags = options.tags ?? (await ranges.tags())
  const name = options.revision?.replace(/^(?:refs\/)?tags\//, '') ?? ''
  const asked = tags.includes(name) ? parseTag(name) : undefined
  const bySeries = releasesBySeries(tags)
  const series = options.series ?? asked?.series ?? mainSeries(bySeries)
  const named = asked?.series === series ? asked : undefined
  const own = bySeries.get(series) ?? []
  const releases = takesOver(series, bySeries) ? [...own, ...(bySeries.get('') ?? [])] : own

  const history = ranges.history({ from: to, to })
  const positions = new Map<string, TagPosition | undefined>()
  async function compare(names: readonly string[]): Promise<(TagPosition | undefined)[]> {
    const fresh = names.filter((each) => !positions.has(each))
    const answers = fresh.length > 0 ? await history.compare(fresh) : []
    for (const [at, each] of fresh.entries()) positions.set(each, answers[at])
    return names.map((each) => positions.get(each))
  }
  const lastOf = async (among: readonly VersionTag[]): Promise<Release | undefined> =>
    (await findLastReleases(new Map([[series, among]]), { compare })).get(series)

  const last = named ? undefined : await lastOf(releases)
  const current = named ?? releases.find((tag) => positions.get(tag.name)?.commit === to)
  if (!current) return { previous: last, tagged: undefined }

  // A release follows only lower versions, and only those that were out by then.
  const lower = releases.filter((tag) => isLower(tag, current))
  let previous = await lastOf(lower)
  if (previous && previous.age < 0) {
    const line = lineOf(previous)
    const patches = lower.filter((tag) => lineOf(tag) === line).slice(0, MAX_PATCHES)
    const found = await compare(patches.map((tag) => tag.name))
    const earlier = patches.flatMap((tag, at) => {
      const position = found[at]
      return position && position.age >= 0 && position.lacks > 0 ? [{ ...tag, ...position }] : []
    })
    previous = earlier[0] ?? previous
  }
  return { previous, tagged: current.prerelease === undefined ? current : undefined }
}

function isLower(tag: VersionTag, than: VersionTag): boolean {
  const at = than.numbers.findIndex((number, index) => number !== tag.numbers[index])
  return at >= 0 && (tag.numbers[at] ?? -1) < (than.numbers[at] ?? 0)
}

/** Whether it goes on where the plain series stops, as when a project splits into packages: v0.29.0, ship-v0.30.0. */
function takesOver(series: string, bySeries: BySeries): boolean {
  const [last, first] = [bySeries.get('')?.[0], bySeries.get(series)?.at(-1)]
  if (series === '' || !last || !first) return false
  const [major = 0, minor = 0, patch = 0] = last.numbers
  // Any new package may start at 1.0.0.
  const next = [`${major}.${minor}.${patch + 1}`, `${major}.${minor + 1}.0`, major > 0 && `${major + 1}.0.0`]
  return next.includes(first.numbers.join('.'))
}

/** The series that may be those of the whole repository. None stands for the plain one. */
export function mainSeriesAmong(bySeries: BySeries): string[] {
  const all = [...bySeries.keys()]
  return bySeries.has('') ? all.filter((series) => takesOver(series, bySeries)) : all
}

function mainSeries(bySeries: BySeries): string {
  const candidates = mainSeriesAmong(bySeries)
  if (candidates.length <= 1) return candidates[0] ?? ''
  const newest = candidates.slice(0, MAX_CANDIDATES).map((series) => `"${bySeries.get(series)?.[0]?.name}"`)
  const more = candidates.length > MAX_CANDIDATES ? [`${candidates.length - MAX_CANDIDATES} more`] : []
  throw new UsageError(
    `the tags are of several packages, whose latest are ${allOf([...newest, ...more])}: name the previous release with --from`,
  )
}
