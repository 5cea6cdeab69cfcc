import { FormatError } from '../policy/formats/format-error.js'
import { itemsAt, nodeAt, parseYaml, scalarAt, type YamlNode } from '../policy/formats/yaml.js'

/** A repository's files. Paths have forward slashes. */
export interface Checkout {
  readonly paths: readonly string[]
  readonly tags?: readonly string[]
  /** Throws a `FormatError` for a file that cannot be read as text. */
  read(path: string): string
}

/** Something that the user should know, such as an input that was not carried over. */
export interface InitNote {
  readonly path: string
  readonly line: number
  readonly text: string
  /** Without it, a sweep could touch items that the old workflow spared. */
  readonly holdsSweeps?: boolean
}

/** A file that cannot be parsed gives a note instead. */
export function parseFile<T>(
  checkout: Checkout,
  path: string,
  notes: InitNote[],
  parse: (text: string) => T,
): T | undefined {
  try {
    return parse(checkout.read(path))
  } catch (error) {
    if (!(error instanceof FormatError)) throw error
    notes.push({ path, line: error.line, text: `not read: ${error.message}` })
    return undefined
  }
}

export function oneDocument(text: string): YamlNode | undefined {
  const [root, second] = parseYaml(text, { refuseDuplicates: true })
  if (second) throw new FormatError('it holds a second YAML document', second.line)
  return root
}

export function entriesAt(node: YamlNode | undefined, ...keys: readonly string[]): [string, YamlNode][] {
  const found = nodeAt(node, ...keys)
  return found?.kind === 'map' ? Array.from(found.entries, ([key, { value }]) => [key, value]) : []
}

/** A list's items, or one value written without the brackets. */
export function oneOrMany(node: YamlNode | undefined): readonly YamlNode[] {
  if (node?.kind === 'list') return itemsAt(node)
  return node && nodeAt(node) ? [node] : []
}

export function textsAt(node: YamlNode | undefined, ...keys: readonly string[]): string[] {
  return oneOrMany(nodeAt(node, ...keys)).flatMap((item) => scalarAt(item)?.text.trim() || [])
}

export function isLabelName(name: string): boolean {
  return name !== '' && name === name.trim() && name.length <= 50 && !/\p{Cc}/u.test(name)
}
