/** `*` within a name, or `**` among names. */
const ANY = Symbol('any')
/** `?`. */
const ONE = Symbol('one')

type Name = string | readonly (string | typeof ANY | typeof ONE)[]

export interface Pattern {
  /** A name that every matching path holds, if there is one. It lets a long file be indexed. */
  readonly key: string | undefined
  matches(path: string): boolean
}

/** Why a line with this pattern has no effect on GitHub, if it has none. */
export function patternProblem(text: string): string | undefined {
  const bare = text.replace(/\\./gsu, '_')
  if (text.startsWith('\\#')) return 'a pattern cannot start with #, even escaped'
  if (bare.startsWith('!')) return 'a pattern cannot be negated with !'
  if (bare.startsWith('./')) return 'a pattern that starts with ./ matches nothing: drop the dot'
  if (/[[\]]/.test(bare)) return 'there are no character ranges: put \\ before [ and ]'
  if (bare.includes('***')) return 'a pattern cannot have three * in a row'
  if (bare.endsWith('\\')) return 'the pattern ends in a \\ that escapes nothing'
  return undefined
}

/** As in .gitignore, except that a closing `/*` stops at that directory's own files. */
export function compilePattern(text: string): Pattern {
  const isDirectory = text.endsWith('/')
  const body = isDirectory ? text.slice(0, -1) : text
  const written = body.replace(/^\//, '').split('/')
  const parts: (Name | typeof ANY)[] = written.map((name) => (name === '**' ? ANY : nameOf(name)))
  if (!body.includes('/')) parts.unshift(ANY)
  const last = written.at(-1)
  if (isDirectory || last === '**') parts.push([ANY], ANY)
  else if (last !== '*') parts.push(ANY)
  // Its longest plain stretch rules most paths out at once.
  const plain = text.split(/[*?/]|\\./su).reduce((longest, each) => (each.length > longest.length ? each : longest))
  return {
    key: parts.includes(plain) ? plain : undefined,
    matches: (path) => path.includes(plain) && fits(parts, path.split('/'), isName),
  }
}

function nameOf(text: string): Name {
  if (!/[*?\\]/.test(text)) return text
  return (text.match(/\\?./gsu) ?? []).map((token) =>
    token === '*' ? ANY : token === '?' ? ONE : token.replace(/^\\/, ''),
  )
}

function isName(wanted: Name, name: string): boolean {
  if (typeof wanted === 'string') return wanted === name
  return fits(wanted, Array.from(name), (part, character) => part === ONE || part === character)
}

/** Only the latest wildcard is ever tried again, so unlike a regular expression it cannot take exponential time. */
function fits<Part>(
  parts: readonly (Part | typeof ANY)[],
  items: readonly string[],
  isSame: (part: Part, item: string) => boolean,
): boolean {
  let [next, afterWildcard, resumeAt] = [0, -1, 0]
  for (let at = 0; at < items.length; ) {
    const part = parts[next]
    if (part === ANY) [afterWildcard, resumeAt] = [++next, at]
    else if (part !== undefined && isSame(part, items[at] ?? '')) [next, at] = [next + 1, at + 1]
    else if (afterWildcard < 0) return false
    else [next, at] = [afterWildcard, ++resumeAt]
  }
  return parts.slice(next).every((part) => part === ANY)
}
