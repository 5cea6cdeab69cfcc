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
/** Such as `[release-1.13]` or `[Backport 2.x]`. `[scheduler]` says something, and stays. */
const BRANCH_TAG = /^\[(?:(?:release|stable|backport|cherry[- ]?pick)\b[^\]]{0,60}|v?\d+\.[\dx.]+|main|master)\]:? */i
const PICK = /^(?:automated |manual )?cherry[- ]?pick of #\d+: */i
const EMOJI = /^(:[a-z][\w+-]*:|\p{Extended_Pictographic})[\uFE0F\s]*/u
const TYPES =
  'feat|feature|fix|bugfix|hotfix|bug|perf|revert|docs?|chore|ci|tests?|build|style|refactor|cleanup|release|deps'
/** Any other word before a colon is a component, as in `scheduler: …`. */
const CONVENTIONAL = new RegExp(`^(${TYPES})!?(?: ?\\(([^()]{0,99})\\))?!?: *(?=\\S)`, 'i')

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
  const [, late] = take(EMOJI)
  return { type: type?.toLowerCase(), scope: scope?.trim() || undefined, emoji: early ?? late, summary: rest }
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

/** The dependency that a summary raises. Unless `isExpected`, it must say "bump" or "upgrade", and give a version. */
export function bumpIn(summary: string, isExpected: boolean): Bump | undefined {
  const group = GROUP.exec(summary)?.[1]
  if (group) return { name: group }
  const [, name, from, to] = SINGLE.exec(summary) ?? []
  if (!name || OWN_VERSION.test(name) || (!isExpected && (!to || /^update/i.test(summary)))) return undefined
  const bare = (version?: string): string | undefined => version?.replace(/\.$/, '')
  return { name: name.replaceAll('`', ''), from: bare(from), to: bare(to) }
}
