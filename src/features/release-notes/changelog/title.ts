// What a change's title says of it.

export interface Title {
  /** That of a conventional commit, in lower case. */
  readonly type: string | undefined
  readonly scope: string | undefined
  /** The emoji that it starts with, or that emoji's code. */
  readonly emoji: string | undefined
  /** All that is left. */
  readonly summary: string
}

export interface Bump {
  readonly name: string
  readonly from?: string | undefined
  readonly to?: string | undefined
}

const MAX_LENGTH = 1000
/** Such as `[release-1.13]` or `[Backport 2.x]`. */
const BRANCH_TAG = /^\[(?:(?:release|stable|backport|cherry[- ]?pick)\b[^\]]{0,60}|v?\d+\.[\dx.]+|main|master)\]:? */i
const PICK = /^(?:automated |manual )?cherry[- ]?pick of #\d+: */i
const EMOJI = /^(:[a-z][\w+-]*:|\p{Extended_Pictographic})[\uFE0F\s]*/u
const TYPES =
  'feat|feature|fix|bugfix|hotfix|bug|perf|revert|docs?|chore|ci|tests?|build|style|refactor|cleanup|release|deps'
const CONVENTIONAL = new RegExp(`^(${TYPES})!?(?: ?\\(([^()]{0,99})\\))?!?: *(?=\\S)`, 'i')

const TYPE_TAG = new RegExp(`^\\[(${TYPES})\\]:? +`, 'i')
/** As in `scheduler: …` or `[TAS] …`. */
const COMPONENT = /^(?:\[([\w ./-]{1,30})\]:?|(?!re-?land|re-?apply)([\w./-]{1,30}):) +/i
/** The number of an issue or an original, and a full stop. */
const ENDING = /(?: \(#\d+\)){1,5}$|(?<=[\w`)])\.$/

export function readTitle(title: string): Title {
  let rest = title.slice(0, MAX_LENGTH).trim()
  const take = (pattern: RegExp): readonly (string | undefined)[] => {
    const match = pattern.exec(rest)
    if (!match || match[0].length === rest.length) return []
    rest = rest.slice(match[0].length)
    return match
  }
  take(BRANCH_TAG)
  take(PICK)
  const [, early] = take(EMOJI)
  const [, type, scope] = take(CONVENTIONAL)
  const [, tag] = type ? [] : take(TYPE_TAG)
  const [, late] = take(EMOJI)
  const [, bracketed, component] = scope ? [] : take(COMPONENT)
  return {
    type: (type ?? tag)?.toLowerCase(),
    scope: (scope ?? bracketed ?? component)?.trim() || undefined,
    emoji: early ?? late,
    summary: rest.replace(ENDING, ''),
  }
}

const VERSION = String.raw`[<>=~^]*v?\d[^\s]*|[\da-f]{7,40}`
const VERSIONS = `(?: from (${VERSION}))?(?: to (${VERSION}))?`
const WHERE = String.raw`(?: in \S+| in the \S+ group.*| across .*)?(?: \[security\]| \(.*\))?\.?$`
/** As Dependabot and Renovate word them. */
const GROUP = /^(?:bump|update) (the \S+ group)\b/i
const SINGLE = new RegExp(
  String.raw`^(?:bump|update|upgrade) (?:dependency |module |rust crate |helm release )?(\S+)(?: requirement| docker tag| docker digest| action| digest| monorepo| version)?${VERSIONS}${WHERE}`,
  'i',
)
const OWN_VERSION = /^(?:version|release|chart|main|changelog|docs?)$/i

/** Dependabot leaves the versions out of a title that would be long, and has them in the description's first line. */
export function versionsIn(text: string): Omit<Bump, 'name'> | undefined {
  const [, from, to] = /^Bumps \S+ from (\S+) to (\S+?)\.?\r?$/m.exec(text.slice(0, MAX_LENGTH)) ?? []
  return from ? { from, to } : undefined
}

/** The dependency that a summary raises. Unless `isExpected`, it must say "bump" or "upgrade", and give a version. */
export function bumpIn(summary: string, isExpected: boolean): Bump | undefined {
  const group = GROUP.exec(summary)?.[1]
  if (group) return { name: group }
  const [, name, from, to] = SINGLE.exec(summary) ?? []
  if (!name || OWN_VERSION.test(name) || (!isExpected && (!/^v|\d\.\d/.test(to ?? '') || /^update/i.test(summary))))
    return undefined
  return { name: name.replaceAll('`', ''), from, to }
}
