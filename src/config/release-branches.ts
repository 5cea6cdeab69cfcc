import { forBranch } from '../core/glob.js'
import type { Milestone, MilestoneDetails } from '../core/item.js'
import type { Config } from './schema.js'

/** What conventionally stands around the version in the name of a release's branch. */
const BRANCH_PREFIX = /^(?:releases?|rel|stable|maint(?:enance)?|support|hotfix|branch|version)[-/_]?/
const BRANCH_SUFFIX = /(?:[.-]x)*(?:[-/_](?:stable|release|branch|maint(?:enance)?|lts|fixes))?$/
const VERSION = /^(.*?)(?:v?(\d+(?:\.\d+)+)|v(\d+))(.*)$/
const PRERELEASE = /^\W*(?:alpha|beta|pre|rc)/
/** Where work is put off, however long ago the milestone was made. */
const SOMEDAY = /backlog|future|later|next|someday|icebox|unplanned|wish/i

interface ReleaseVersion {
  /** What stands before the number, in a repository that releases several things. */
  readonly product: string
  readonly numbers: readonly number[]
  readonly prerelease: string | undefined
}

const slug = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]+/gu, '')

function versionIn(title: string): ReleaseVersion | undefined {
  const [, before = '', dotted, major, after = ''] = VERSION.exec(title.toLowerCase()) ?? []
  const numbers = (dotted ?? major)?.split('.').map(Number)
  const product = slug(before.replace(/\b(?:release|version|milestone)\b/g, ''))
  return numbers && { product, numbers, prerelease: PRERELEASE.test(after) ? slug(after) : undefined }
}

function compareVersions(a: ReleaseVersion, b: ReleaseVersion): number {
  for (let at = 0; at < Math.max(a.numbers.length, b.numbers.length); at++) {
    const difference = (a.numbers[at] ?? 0) - (b.numbers[at] ?? 0)
    if (difference !== 0) return difference
  }
  if (a.prerelease && b.prerelease) return a.prerelease.localeCompare(b.prerelease, 'en', { numeric: true })
  return Number(!a.prerelease) - Number(!b.prerelease)
}

/** Whether a blocker in `other` was left behind, rather than put off until after `milestone`. */
export function isEarlierOrClosed(
  other: MilestoneDetails,
  milestone: Pick<MilestoneDetails, 'number' | 'title' | 'dueOn'>,
  now: Date,
): boolean {
  if (other.number === milestone.number) return false
  if (!other.isOpen) return true
  const [its, ours] = [versionIn(other.title), versionIn(milestone.title)]
  const order = its && ours && its.product === ours.product ? compareVersions(its, ours) : 0
  if (order !== 0) return order < 0
  if (other.dueOn && milestone.dueOn) return other.dueOn < milestone.dueOn
  if (other.dueOn && other.dueOn < now.toISOString().slice(0, 10)) return true
  if (its || ours || SOMEDAY.test(other.title)) return false
  return other.number < milestone.number
}

/** As `release-1.13` and `1.13.x` are for `v1.13` and for `v1.13.2`. */
export function isNamedFor(branch: string, title: string): boolean {
  const name = branch.toLowerCase()
  const bare = name.replace(BRANCH_PREFIX, '')
  const version = versionIn(title)
  if (!version) return bare !== name && bare !== '' && [slug(bare), slug(name)].includes(slug(title))
  const [, product = '', digits] = /^(.*?)v?(\d+(?:[._-]\d+)*)$/.exec(bare.replace(BRANCH_SUFFIX, '')) ?? []
  if (digits === undefined || !['', version.product].includes(slug(product))) return false
  return digits.split(/\D/).every((part, at) => Number(part) === (version.numbers[at] ?? 0))
}

export function configuredMilestone(branch: string, { release }: Config): string | undefined {
  return forBranch(release?.milestones ?? {}, branch).at(-1)
}

export function isBranchOf(branch: string, { title }: Milestone, config: Config): boolean {
  return configuredMilestone(branch, config)?.toLowerCase() === title.trim().toLowerCase() || isNamedFor(branch, title)
}

/** The next release to be cut from the branch. */
export function milestoneFor(branch: string, open: readonly Milestone[], config: Config): Milestone | undefined {
  const configured = configuredMilestone(branch, config)?.toLowerCase()
  if (configured !== undefined) return open.find(({ title }) => title.trim().toLowerCase() === configured)
  const named = open.filter(({ title }) => isNamedFor(branch, title))
  return named.sort((a, b) => {
    const [first, second] = [versionIn(a.title), versionIn(b.title)]
    return first && second ? compareVersions(first, second) : 0
  })[0]
}

/** The milestone that names the version most closely: `v1.13.0`, or else `v1.13`, which serves its whole line. */
export function milestoneOfRelease<Found extends MilestoneDetails>(
  version: string,
  products: readonly string[],
  milestones: readonly Found[],
): Found | undefined {
  const ours = versionIn(version)
  const fitting = milestones.flatMap((milestone) => {
    const its = versionIn(milestone.title)
    if (!ours || !its || !['', ...products.map(slug)].includes(its.product)) return []
    if (its.prerelease && its.prerelease !== ours.prerelease) return []
    // `v2` is for 2.0, and not for all that follows it.
    const numbers = its.numbers.length === 1 ? [...its.numbers, 0] : its.numbers
    if (numbers.some((number, at) => number !== (ours.numbers[at] ?? 0))) return []
    const rank = [its.product !== '', its.prerelease !== undefined, numbers.length > 2, milestone.isOpen]
    return [{ milestone, rank: rank.map(Number).join('') }]
  })
  return fitting.sort((a, b) => b.rank.localeCompare(a.rank, 'en'))[0]?.milestone
}

/** Whether releases are cut from it: the config gives it a milestone, or it is named for a version. */
export function isReleaseBranch(branch: string, config: Config): boolean {
  const bare = branch.toLowerCase().replace(BRANCH_PREFIX, '').replace(BRANCH_SUFFIX, '')
  const isNamed = /^(?:v\d+|v?\d+(?:[._-]\d+)+)$/.test(bare) || (/^\d{1,4}$/.test(bare) && bare !== branch)
  return isNamed || configuredMilestone(branch, config) !== undefined
}
