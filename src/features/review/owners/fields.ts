import type { FileContent } from '../../../core/source.js'
import { oneLine } from '../../../core/text.js'
import { FormatError } from '../../../policy/formats/format-error.js'
import { isNull, parseYaml, type YamlMap, type YamlNode } from '../../../policy/formats/yaml.js'

const MAX_OWNERS_BYTES = 256 * 1024

export interface OwnersProblem {
  readonly path: string
  readonly line: number
  /** Plain text, which may quote the file. */
  readonly message: string
}

/** The top of an OWNERS or OWNERS_ALIASES file. Like Prow, it takes the first document and the last of a repeated key. */
export function topOf(text: string): YamlMap | undefined {
  if (isTooLarge(text)) throw new FormatError(`the file is over the limit of ${MAX_OWNERS_BYTES / 1024} KB`, 1)
  try {
    return mappingOf(parseYaml(text)[0], 'the file')
  } catch (error) {
    // An easy slip, of which the parser's own words say nothing.
    if (error instanceof FormatError && /^\s*- +@/.test(text.split(/\r\n?|\n/)[error.line - 1] ?? '')) {
      throw new FormatError('a name that starts with @ must be in quotes', error.line)
    }
    throw error
  }
}

export function isTooLarge(text: string): boolean {
  return Buffer.byteLength(text) > MAX_OWNERS_BYTES
}

/** The value of a key written in any case. Of several spellings, Prow takes the one that sorts last. */
export function field(parent: YamlMap | undefined, name: string): YamlNode | undefined {
  const key = [...(parent?.entries.keys() ?? [])]
    .filter((spelling) => spelling.toLowerCase() === name)
    .sort()
    .at(-1)
  const value = key === undefined ? undefined : parent?.entries.get(key)?.value
  return value && !isNull(value) ? value : undefined
}

export function mappingOf(node: YamlNode | undefined, subject: string): YamlMap | undefined {
  if (!node || isNull(node)) return undefined
  if (node.kind !== 'map') throw new FormatError(`${subject} must hold "key: value" pairs`, node.line)
  return node
}

export function namesOf(node: YamlNode | undefined, subject: string): string[] {
  if (!node || isNull(node)) return []
  if (node.kind !== 'list') throw new FormatError(`${subject} must be a list, with "- " before each name`, node.line)
  return node.items.map((item) => {
    if (item.kind !== 'scalar') throw new FormatError(`each item of ${subject} must be one name`, item.line)
    return item.text.trim()
  })
}

/** A login or an alias, in the form in which they are compared. */
export function normalName(name: string): string {
  return name.trim().replace(/^@/, '').toLowerCase()
}

/** What can still be seen in a text that does not parse: its lines, without comments. */
export function visibleLines(text: string): string[] {
  return text.split(/[\r\n]+/).map((line) => line.replace(/(^|\s)#.*/s, '').trim())
}

export function textOf(content: NonNullable<FileContent>): string {
  if (typeof content !== 'string') throw new FormatError(content.unreadable, 1)
  return content
}

export function problemOf(path: string, error: unknown): OwnersProblem {
  if (!(error instanceof FormatError)) throw error
  return { path, line: error.line, message: oneLine(error.message) }
}
