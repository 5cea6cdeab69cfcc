import { isNamedFor, isReleaseBranch } from '../../config/release-branches.js'
import type { Config } from '../../config/schema.js'
import { lineOf, releasesBySeries, type VersionTag } from '../../core/tags.js'
import type { Bump } from './version.js'

/**
 * The step from the previous release that a release branch is for: a patch on that release's own line, and a minor or
 * a major on a branch that was cut for the next line. Undefined where the changes alone decide.
 */
export function bumpOfBranch(
  branch: string,
  previous: VersionTag,
  tags: readonly string[],
  config: Config,
): Bump | undefined {
  if (previous.prerelease !== undefined || !isReleaseBranch(branch, config)) return undefined
  const [major = 0, minor = 0] = previous.numbers
  const [own, next] = [lineOf(previous), `${major}.${minor + 1}`]
  // `1.x` is named for both.
  const [isForOwn, isForNext] = [isNamedFor(branch, own), isNamedFor(branch, next)]
  if (isForOwn !== isForNext) return isForOwn ? 'patch' : 'minor'
  if (isNamedFor(branch, `${major + 1}.0`)) return 'major'
  const isNextOut = releasesBySeries(tags)
    .get(previous.series)
    ?.some((tag) => lineOf(tag) === next)
  return isNextOut ? 'patch' : undefined
}
