import type { Config } from '../../config/schema.js'
import { UsageError } from '../../core/errors.js'
import { literalGlob } from '../../core/glob.js'
import { byNearness } from '../../core/nearest.js'
import { parseTag, releasesBySeries } from '../../core/tags.js'
import { anyOf, shorten } from '../../core/text.js'

const MAX_CANDIDATES = 10

export interface Package {
  readonly name: string
  /** Globs. Undefined for the whole repository. */
  readonly paths: readonly string[] | undefined
  /** What its tags have before the version. */
  readonly prefix: string
  readonly series: string
}

export function packagesOf({ release }: Config): Package[] {
  return Object.entries(release?.packages ?? {}).map(([name, { path, tag }]) => {
    const prefix = tag.replace('{version}', '')
    const paths = path === '.' ? undefined : [`${literalGlob(path)}/**`]
    return { name, paths, prefix, series: parseTag(`${prefix}0.0.0`)?.series ?? '' }
  })
}

export function packageCalled(name: string, packages: readonly Package[]): Package {
  const wanted = name.trim()
  const found =
    packages.find((each) => each.name === wanted) ??
    packages.find((each) => each.name.toLowerCase() === wanted.toLowerCase())
  if (found) return found
  const hint = packages.length > 0 ? `choose ${candidates(packages, wanted)}` : 'the config has no release.packages'
  throw new UsageError(`there is no package "${shorten(wanted, 100)}": ${hint}`)
}

/** With none named: the package whose tag is the start, or else the repository, if it has tags of its own. */
export function impliedPackage(
  packages: readonly Package[],
  tags: readonly string[],
  revisions: readonly (string | undefined)[],
): Package | undefined {
  const [tag] = revisions.flatMap((name) => (name !== undefined && tags.includes(name) ? (parseTag(name) ?? []) : []))
  const tagged = packages.find(({ series }) => series === tag?.series)
  if (tagged || tag || packages.length === 0) return tagged
  const isPlain = releasesBySeries(tags).has('') && packages.every(({ series }) => series !== '')
  if (isPlain) return undefined
  const only = packages.length === 1 ? packages[0] : packages.find(({ paths }) => paths === undefined)
  if (only) return only
  throw new UsageError(`this repository releases several packages: give --package with ${candidates(packages, '')}`)
}

function candidates(packages: readonly Package[], wanted: string): string {
  const names = packages.map(({ name }) => name)
  const shown = (wanted ? byNearness(wanted, names) : names).slice(0, MAX_CANDIDATES).map((name) => `"${name}"`)
  return anyOf(names.length > shown.length ? [...shown, `one of ${names.length - shown.length} more`] : shown)
}
