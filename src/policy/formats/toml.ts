import { parse, TomlError } from 'smol-toml'
import { FormatError } from './format-error.js'
import { lineFinder } from './lines.js'

const MAX_DEPTH = 100
/** Each of these marks may make a table or a value, and the parser has no bound on them. */
const MARK = /[.,=[{]/
const MAX_MARKS = 100_000

export interface TomlScalar {
  /** A number is as written, so that `1.30` never becomes 1.3. */
  readonly text: string
  readonly line: number
}

/** Gives the scalar under a chain of keys and list indexes. */
export type TomlLookup = (...keys: readonly string[]) => TomlScalar | undefined

export function parseToml(text: string): TomlLookup {
  if (text.split(MARK, MAX_MARKS + 2).length > MAX_MARKS + 1)
    throw new FormatError(`TOML is over the limit of ${MAX_MARKS} dots, commas, brackets and equals signs`, 1)
  const root = parseTable(text)
  return (...keys) => {
    const value = valueAt(root, keys)
    if (!['string', 'number', 'bigint', 'boolean'].includes(typeof value)) return undefined
    const offset = valueOffset(text, keys)
    if (offset === undefined) return { text: String(value), line: 1 }
    const written = typeof value === 'number' ? /^\s*([\w.+-]+)/.exec(text.slice(offset))?.[1] : undefined
    return { text: written ?? String(value), line: lineFinder(text)(offset) }
  }
}

export function parseTable(text: string): Record<string, unknown> {
  try {
    return parse(text, { maxDepth: MAX_DEPTH, integersAsBigInt: 'asNeeded' })
  } catch (error) {
    if (error instanceof TomlError) throw new FormatError(error.message.split('\n')[0] ?? '', error.line)
    throw error
  }
}

function valueAt(root: unknown, keys: readonly string[]): unknown {
  return keys.reduce(
    (parent, key) => new Map(Object.entries(typeof parent === 'object' ? (parent ?? {}) : {})).get(key),
    root,
  )
}

/**
 * The parser gives no positions. So each place that looks like an assignment to the key gets its offset added to the
 * key's name, and a second parse shows which of them is the real one.
 */
function valueOffset(text: string, keys: readonly string[]): number | undefined {
  const key = keys.at(-1) ?? ''
  const marked = text.replace(/["']?[ \t]{0,80}=/g, (sign, offset: number) =>
    text.endsWith(key, offset) ? `-at-${offset + sign.length}${sign}` : sign,
  )
  const names = Object.keys(valueAt(parseTable(marked), keys.slice(0, -1)) ?? {})
  const found = names.find((name) => name.startsWith(key) && /^-at-\d+$/.test(name.slice(key.length)))
  return found === undefined ? undefined : Number(found.slice(found.lastIndexOf('-') + 1))
}
