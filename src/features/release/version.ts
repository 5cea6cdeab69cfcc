import { UsageError } from '../../core/errors.js'
import { parseTag, type VersionTag } from '../../core/tags.js'
import { shorten } from '../../core/text.js'

/** Smallest first. */
export const BUMPS = ['none', 'patch', 'minor', 'major'] as const
export type Bump = (typeof BUMPS)[number]

export interface Version {
  /** Major, minor and patch. */
  readonly numbers: readonly number[]
  /** With its separator, such as `-rc.1`. Empty for a full release. */
  readonly suffix: string
}

const FIRST_VERSION: Version = { numbers: [0, 1, 0], suffix: '' }

export function largestBump(bumps: readonly Bump[]): Bump {
  return BUMPS.findLast((bump) => bumps.includes(bump)) ?? 'none'
}

/** What a person asked for. */
export interface Wishes {
  readonly version?: string
  /** A pre-release's name, such as `rc`. */
  readonly pre?: string
}

interface Facts {
  readonly previous: VersionTag | undefined
  /** Before the first release, the pre-release that leads up to it. */
  readonly first?: VersionTag
  readonly bump: Bump
  readonly prefix: string
  readonly tags: readonly string[]
  /** False if the findings could not be worked out. */
  readonly isKnown: boolean
}

interface Choice {
  readonly next: string | null
  readonly tag: string | null
  readonly least: Version | undefined
  readonly isTooSmall: boolean
  readonly isTaken: boolean
}

export function chooseVersion({ previous, first, bump, prefix, tags, isKnown }: Facts, wishes: Wishes): Choice {
  const asked = wishes.version === undefined ? undefined : parseVersion(wishes.version, prefix)
  if (wishes.version !== undefined && !asked) {
    throw new UsageError(`--version must be a version such as 1.13.0, not "${shorten(wishes.version, 100)}"`)
  }
  if (asked?.suffix && wishes.pre) throw new UsageError('--version has a suffix already, so it cannot go with --pre')

  const least = previous && bumped(previous, bump)
  const isDue = bump !== 'none' || previous?.prerelease !== undefined
  const full = asked ?? (isKnown && isDue ? (least ?? (first ? bumped(first, 'none') : FIRST_VERSION)) : undefined)
  if (!full) return { next: null, tag: null, least, isTooSmall: false, isTaken: false }
  const version = wishes.pre ? nextPrerelease(full, wishes.pre, prefix, tags) : full
  const tag = tagFor(version, prefix, previous)
  const isTooSmall = least !== undefined && isSmaller(version, least)
  return { next: versionText(version), tag, least, isTooSmall, isTaken: tags.includes(tag) }
}

/** Those of a version below the first are nightly builds, such as `v0.0.0-20240101`. */
export function newestPrerelease(tags: readonly string[], series: string): VersionTag | undefined {
  return tags
    .flatMap((name) => parseTag(name) ?? [])
    .filter((tag) => tag.series === series && tag.prerelease !== undefined && !isSmaller(tag, FIRST_VERSION))
    .reduce<VersionTag | undefined>((newest, tag) => (newest && isSmaller(tag, newest) ? newest : tag), undefined)
}

/** Any release is at least a patch. A pre-release has made its bump already, as far as its zeros show. */
function bumped({ numbers: [major = 0, minor = 0, patch = 0], prerelease }: VersionTag, bump: Bump): Version {
  const step = (isMade: boolean): number => Number(prerelease === undefined || !isMade)
  if (bump === 'major') return { numbers: [major + step(minor + patch === 0), 0, 0], suffix: '' }
  if (bump === 'minor') return { numbers: [major, minor + step(patch === 0), 0], suffix: '' }
  return { numbers: [major, minor, patch + step(true)], suffix: '' }
}

/** By the numbers alone: `2.0.0-rc.1` is as fit for a break as `2.0.0`. */
export function isSmaller(a: Pick<Version, 'numbers'>, b: Pick<Version, 'numbers'>): boolean {
  const differences = [0, 1, 2].map((at) => (a.numbers[at] ?? 0) - (b.numbers[at] ?? 0))
  return (differences.find((difference) => difference !== 0) ?? 0) < 0
}

/** Takes `1.13`, `v1.13.0` or `1.13.0-rc.1`, or any of them as a whole tag with that prefix. */
export function parseVersion(text: string, prefix = ''): Version | undefined {
  const trimmed = text.trim()
  const bare = trimmed.startsWith(prefix) ? trimmed.slice(prefix.length) : trimmed
  const [, digits, suffix = ''] =
    /^v?(\d{1,9}(?:\.\d{1,9}){1,2})((?:[-+]|\.?[a-z])(?:\.?[a-z\d+-])*)?$/i.exec(bare) ?? []
  if (digits === undefined || suffix.length > 100) return undefined
  const [major = 0, minor = 0, patch = 0] = digits.split('.').map(Number)
  return { numbers: [major, minor, patch], suffix }
}

export function versionText({ numbers, suffix }: Version): string {
  return numbers.join('.') + suffix
}

/** A project whose last tag was `v1.12` gets `v1.13`. */
function tagFor(version: Version, prefix: string, previous: VersionTag | undefined): string {
  const isShort = previous !== undefined && /^\d+\.\d+$/.test(previous.name.slice(previous.prefix.length))
  const numbers = isShort && version.numbers[2] === 0 ? version.numbers.slice(0, 2) : version.numbers
  return prefix + versionText({ ...version, numbers })
}

/** The version's next pre-release of that name, spelled as the project's latest was: `-rc.2`, `-rc2` or `rc2`. */
function nextPrerelease(version: Version, id: string, prefix: string, tags: readonly string[]): Version {
  const earlier = tags.flatMap((name) => {
    const tag = parseTag(name)
    const [, lead = '', number] = /^[\d.]*\d(\D.*?)(\d{1,9})$/.exec(name.slice(prefix.length)) ?? []
    const isNamed = lead.replace(/^[-._]|[-._]$/g, '').toLowerCase() === id.toLowerCase()
    return tag?.prefix === prefix && isNamed ? [{ numbers: tag.numbers, lead, number: Number(number) }] : []
  })
  earlier.sort((a, b) => Number(isSmaller(b, a)) - Number(isSmaller(a, b)) || a.number - b.number)
  const own = earlier.findLast((each) => !isSmaller(each, version) && !isSmaller(version, each))
  return { ...version, suffix: `${(own ?? earlier.at(-1))?.lead ?? `-${id}.`}${(own?.number ?? 0) + 1}` }
}
