import { groupBy } from './grouping.js'

/** A tag that names a version, such as `v1.2.3`, `pkg-v1.2.3`, `@scope/pkg@1.2.3` or `api/v0.1.0`. */
export interface VersionTag {
  readonly name: string
  /** All that comes before the number, so that the next tag can keep its spelling. */
  readonly prefix: string
  /** The package that it names. Empty for the plain series, with or without a `v`. */
  readonly series: string
  /** Major, minor and patch, then a fourth number or Python's `.post` if it has one. */
  readonly numbers: readonly number[]
  /** Such as `rc.1`. */
  readonly prerelease: string | undefined
}

/** The first number with a dot that follows a separator, or failing that a letter as in `go1.22.1`. */
const AFTER_SEPARATOR = /^((?:(.+?)[-_/@])??v?)(\d{1,9}(?:\.\d{1,9}){1,3})(?![\d/@])([^/@]*)$/i
const AFTER_LETTER = /^(([a-z]+))(\d{1,9}(?:\.\d{1,9}){1,3})(?!\d)([^/@]*)$/i
const MAX_NAME_LENGTH = 255

/** Undefined for a name with no version, and for a moving tag such as `v10`. */
export function parseTag(name: string): VersionTag | undefined {
  const match = name.length > MAX_NAME_LENGTH ? null : (AFTER_SEPARATOR.exec(name) ?? AFTER_LETTER.exec(name))
  if (!match) return undefined
  const [, prefix = '', series = '', digits = '', rest = ''] = match
  const suffix = rest.replace(/\+.*/, '')
  const post = /^\.?post(\d{1,9})$/i.exec(suffix)?.[1]
  const [major = 0, minor = 0, patch = 0, ...more] = digits.split('.').map(Number)
  const isFinal = suffix === '' || post !== undefined || /^[-.](final|release|ga)$/i.test(suffix)
  return {
    name,
    prefix,
    series,
    numbers: [major, minor, patch, ...more, ...(post === undefined ? [] : [Number(post)])],
    prerelease: isFinal ? undefined : suffix.replace(/^[-._]/, ''),
  }
}

export function isReleaseTag(name: string): boolean {
  const tag = parseTag(name)
  return tag !== undefined && tag.prerelease === undefined
}

function newestFirst(a: VersionTag, b: VersionTag): number {
  for (let at = 0; at < Math.max(a.numbers.length, b.numbers.length); at++) {
    const difference = (b.numbers[at] ?? -1) - (a.numbers[at] ?? -1)
    if (difference !== 0) return difference
  }
  // `v1.2.0` before `v1.2`, which may be a moving tag.
  return b.name.length - a.name.length || Number(a.name > b.name) - Number(a.name < b.name)
}

/** The releases of each series, newest first. Pre-releases are left out, and so is a second name for one version. */
export function releasesBySeries(names: readonly string[]): Map<string, VersionTag[]> {
  const bySeries = new Map<string, VersionTag[]>()
  const tags = names.flatMap((name) => parseTag(name) ?? []).filter(({ prerelease }) => prerelease === undefined)
  for (const tag of tags.sort(newestFirst)) {
    const releases = bySeries.get(tag.series) ?? []
    if (releases.at(-1)?.numbers.join() !== tag.numbers.join()) releases.push(tag)
    bySeries.set(tag.series, releases)
  }
  return bySeries
}

/** Such as `1.2`. */
export function lineOf({ numbers }: VersionTag): string {
  return numbers.slice(0, 2).join('.')
}

/** The directories that hold a file, outermost first. */
export function directoriesOf(path: string): string[] {
  const names = path.split('/').slice(0, -1)
  return names.map((_, at) => names.slice(0, at + 1).join('/'))
}

/** Tells which series of tags may release a file. */
export class SeriesMap {
  /** By series, the directories that it names. */
  readonly #named = new Map<string, string[]>()

  constructor(series: Iterable<string>, paths: Iterable<string>) {
    const directories = new Set<string>()
    for (const path of paths) for (const directory of directoriesOf(path)) directories.add(directory)
    const byName = groupBy(directories, (directory) => directory.slice(directory.lastIndexOf('/') + 1))
    for (const each of series) {
      const name = each.replace(/^@[^/]+\//, '')
      const alike = byName.get(name.slice(name.lastIndexOf('/') + 1)) ?? []
      const named = alike.filter((directory) => `/${directory}`.endsWith(`/${name}`))
      this.#named.set(each, named)
    }
  }

  /**
   * `own` are the series of the innermost directory that has any, and `shared` those to use if they have no release.
   * A name that fits several directories, as `ship` fits `charts/ship` and `cmd/ship`, is only ever shared.
   */
  of(path: string): { readonly own: string[]; readonly shared: string[] } {
    const where = (test: (named: readonly string[]) => boolean): string[] =>
      [...this.#named].filter(([, named]) => test(named)).map(([series]) => series)
    const directories = directoriesOf(path)
    const owners = directories.map((directory) => where((named) => named.length === 1 && named[0] === directory))
    return {
      own: owners.findLast((series) => series.length > 0) ?? [],
      shared: where(
        (named) => named.length === 0 || (named.length > 1 && named.some((each) => directories.includes(each))),
      ),
    }
  }
}
