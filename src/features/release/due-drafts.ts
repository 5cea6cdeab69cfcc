import { isReleaseBranch } from '../../config/release-branches.js'
import { hashOf } from '../../core/check.js'
import { DAY } from '../../core/clock.js'
import type { RecentMerge } from '../../core/drafts.js'
import { globMatcher } from '../../core/glob.js'
import { releasesHash } from '../../core/last-release.js'
import type { HostedRanges } from '../../core/range.js'
import { parseTag } from '../../core/tags.js'
import type { JobContext } from '../../framework/job.js'
import { type Package, packagesOf } from './packages.js'
import { isFor, markedDrafts } from './save-draft.js'

export interface Due {
  readonly branch: string
  readonly commit: string
  readonly package: Package | undefined
  readonly tags: readonly string[]
  readonly inputs: string
}

/**
 * The drafts that are out of date, and those that a merge of the last day may call for. An old branch or an idle
 * package thus gets none unasked, and costs nothing.
 */
export async function findDue({ repository, config, clock, self }: JobContext): Promise<Due[]> {
  const { drafts, reader } = repository
  const { defaultBranch, merges } = await drafts.mergesSince(clock.now() - DAY)
  const tags = await reader.ranges.tags()
  const own = markedDrafts(await drafts.list(), tags, self)
  const packages = packagesOf(config)

  const due: Due[] = []
  for (const branch of new Set([...merges, ...own].map((each) => each.branch))) {
    if (branch !== defaultBranch && !isReleaseBranch(branch, config)) continue
    const commit = await reader.ranges.resolve(`refs/heads/${branch}`)
    if (!commit) continue
    const recent = merges.filter((merge) => merge.branch === branch)
    const hasChanged = changeFinder(reader.ranges, commit, recent)
    for (const each of packages.length > 0 ? packages : [undefined]) {
      const related = tags.filter((name) => !each || parseTag(name)?.series === each.series)
      const inputs = hashOf([each, releasesHash(related), config.compatibility, config.labels.names])
      const draft = own.find(isFor({ branch, package: each?.name ?? '' }))
      const isOutdated = draft !== undefined && draft.text.fields.inputs !== inputs
      if (isOutdated || (await hasChanged(draft?.target, each?.paths))) {
        due.push({ branch, commit, package: each, tags, inputs })
      }
    }
  }
  return due
}

/** Tells whether any of the paths changed since a draft's target, or with no draft, in one of the merges. */
function changeFinder(
  ranges: HostedRanges,
  head: string,
  merges: readonly RecentMerge[],
): (target: string | undefined, globs: Package['paths']) => Promise<boolean> {
  async function pathsSince(from: string | undefined): Promise<string[]> {
    if (from !== undefined) {
      const { files } = await ranges.changes({ from, to: head })
      return files.flatMap(({ path, previousPath = path }) => [path, previousPath])
    }
    const commits = await ranges.commits(merges.map(({ commit }) => commit))
    const parents = new Map(commits.map(({ sha, parents: [first] }) => [sha, first]))
    const landings = merges.map((merge) => ({ ...merge, parent: parents.get(merge.commit) }))
    return (await ranges.pathsOf(landings, true)).flatMap((paths) => paths ?? [])
  }
  const listed = new Map<string | undefined, string[]>()
  return async (target, globs) => {
    if (target === undefined ? merges.length === 0 : target === head) return false
    // A person may have made a branch the draft's target.
    if (!globs || (target !== undefined && !/^[0-9a-f]{40,}$/.test(target))) return true
    const paths = listed.get(target) ?? (await pathsSince(target))
    listed.set(target, paths)
    return paths.some(globMatcher(globs))
  }
}
