import type { FileContent } from '../../../core/source.js'
import { shorten } from '../../../core/text.js'
import { FormatError } from '../../../policy/formats/format-error.js'
import {
  field,
  isTooLarge,
  mappingOf,
  namesOf,
  normalName,
  type OwnersProblem,
  problemOf,
  textOf,
  topOf,
  visibleLines,
} from './fields.js'

export const OWNERS_ALIASES = 'OWNERS_ALIASES'

/** The logins that a name stands for, or undefined when a broken OWNERS_ALIASES leaves that unknown. */
export type Aliases = (name: string) => readonly string[] | undefined

/** A team, an address or a typo can never comment, so it must not be counted on or suggested. */
function asLogin(name: string): string[] {
  return /^[\w-]+(\[bot\])?$/.test(name) ? [name] : []
}

interface AliasesFile {
  readonly aliases: Aliases
  /** Each alias's logins. A broken file has none. */
  readonly groups: ReadonlyMap<string, readonly string[]>
  readonly problem?: OwnersProblem
}

export function readAliases(content: FileContent): AliasesFile {
  try {
    const groups = parseGroups(content === null ? '' : textOf(content))
    return { aliases: (name) => groups.get(name) ?? asLogin(name), groups }
  } catch (error) {
    const aliases = aliasesOfBrokenFile(typeof content === 'string' ? content : undefined)
    return { aliases, groups: new Map(), problem: problemOf(OWNERS_ALIASES, error) }
  }
}

/** Throws a `FormatError`. */
function parseGroups(text: string): Map<string, string[]> {
  const top = topOf(text)
  const listed = mappingOf(field(top, 'aliases'), 'aliases')
  // Groups at the wrong depth, or under a misspelt key, would otherwise be taken for logins.
  const stray = [...(top?.entries ?? [])].find(([key]) => key.toLowerCase() !== 'aliases')
  if (!listed && stray) throw new FormatError('groups must be indented under "aliases:"', stray[1].line)

  const groups = new Map<string, string[]>()
  for (const [name, { value }] of listed?.entries ?? []) {
    // Prow also takes `group: { alice, bob }`.
    const members = value.kind === 'map' ? [...value.entries.keys()] : namesOf(value, `"${shorten(name, 60)}"`)
    groups.set(normalName(name), members.map(normalName))
  }
  for (const [name, members] of groups) {
    // Aliases do not nest, and a stranger could register the inner one's name.
    groups.set(name, members.filter((member) => member === name || !groups.has(member)).flatMap(asLogin))
  }
  return groups
}

/** For a file that does not parse: whatever may be an alias is unknown. */
function aliasesOfBrokenFile(text: string | undefined): Aliases {
  // No key can be made out in UTF-16, or in the path that a symbolic link holds.
  if (text === undefined || isTooLarge(text) || text.includes('\0') || !text.includes(':')) return () => undefined
  const suspects = new Set(visibleLines(text.toLowerCase()).flatMap(possibleKeys))
  return (name) => (asLogin(name).length === 0 || suspects.has(wordsOf(name)[0] ?? '') ? undefined : [name])
}

/** The words before a colon, and the first outside a list, since a missing colon may be what broke the file. */
function possibleKeys(line: string): string[] {
  const words = wordsOf(line)
  return words.filter((_, index) => words[index + 1] === ':' || (index === 0 && !line.startsWith('- ')))
}

/** Words and colons, without the stray marks that may cling to them. */
function wordsOf(text: string): string[] {
  return text.match(/\w(?:[\w-]*\w)?|:/g) ?? []
}
