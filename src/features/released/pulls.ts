import type { Config } from '../../config/schema.js'
import { DAY } from '../../core/clock.js'
import type { PublishedRelease } from '../../core/published.js'
import type { HostedRanges } from '../../core/range.js'
import { parseTag, releasesBySeries } from '../../core/tags.js'
import { packagesOf } from '../release/packages.js'
import type { ChangelogChange, Landed } from '../release-notes/changelog/change.js'
import { landedIn, pathMatcher, pathsTouched } from '../release-notes/changelog/gather.js'
import { mainSeriesAmong, previousRelease } from '../release-notes/changelog/previous-release.js'

/** A first release may follow years of shipping in some other way, and what was merged then is no news. */
const MAX_AGE_IN_FIRST_RELEASE = 365 * DAY

/** The numbers of the pull requests that a release is the first of its line to have, or why they cannot be told. */
export async function pullsReleasedBy(
  { tag, publishedAt }: PublishedRelease,
  ranges: HostedRanges,
  config: Config,
): Promise<{ readonly pulls: readonly number[] } | { readonly reason: string }> {
  const [to, tags] = [await ranges.resolve(`refs/tags/${tag}`), await ranges.tags()]
  const series = parseTag(tag)?.series
  if (to === undefined || series === undefined) return { reason: 'its tag is gone' }
  const packages = packagesOf(config).filter((each) => each.series === series)
  if (packages.length === 0 && series !== '' && mainSeriesAmong(releasesBySeries(tags)).join() !== series) {
    return { reason: 'its tag is that of a package which is not in release.packages' }
  }

  const { previous } = await previousRelease(ranges, to, { series, revision: tag, tags })
  const landed = await landedIn(ranges, { from: previous?.commit, to }, config)
  const paths = packages.flatMap((each) => each.paths ?? '**')
  const changes = paths.length === 0 || paths.includes('**') ? landed.changes : await touching(paths, landed, ranges)
  const pulls = [...new Set(changes.flatMap((change) => withOriginals(change, landed)))]
  const isOld = (pull: number): boolean =>
    Date.parse(landed.pulls?.get(pull)?.mergedAt ?? '') < publishedAt - MAX_AGE_IN_FIRST_RELEASE
  return { pulls: previous ? pulls : pulls.filter((pull) => !isOld(pull)) }
}

async function touching(globs: readonly string[], landed: Landed, ranges: HostedRanges): Promise<ChangelogChange[]> {
  const matches = pathMatcher(globs)
  const told = landed.changes.filter(({ pull, origins }) => pull !== null || origins.length > 0)
  const touched = await pathsTouched(ranges, landed, told, true)
  return told.filter(({ commit }) => touched.get(commit)?.some(matches))
}

/** A backport may be of another backport. */
function withOriginals({ pull, origins }: ChangelogChange, { originals }: Landed): number[] {
  const earlier = origins.flatMap((origin) => {
    const original = originals.get(origin)
    return original ? [original.pull, ...original.origins] : []
  })
  return [pull, ...earlier].filter((number) => typeof number === 'number')
}
