import { EVENT_ID, type Event, getScalarValue, parseEvents, SCALAR_STYLE, YAMLException } from 'js-yaml'
import { FormatError } from './format-error.js'
import { lineFinder } from './lines.js'

export const MAX_DEPTH = 100
/** How many nodes aliases may stand for, in all. */
export const MAX_ALIASED_NODES = 100_000
export const MAX_SEPARATORS = 400_000

export interface YamlScalar {
  readonly kind: 'scalar'
  readonly line: number
  /** As written, so that `1.30` never becomes 1.3. */
  readonly text: string
  /** Unquoted and untagged: only such a scalar can be a number, a boolean or null. */
  readonly isPlain: boolean
}

export interface YamlList {
  readonly kind: 'list'
  readonly line: number
  readonly items: YamlNode[]
}

export interface YamlMap {
  readonly kind: 'map'
  readonly line: number
  /** An entry's line is its key's. */
  readonly entries: Map<string, { readonly line: number; readonly value: YamlNode }>
}

export type YamlNode = YamlScalar | YamlList | YamlMap

export interface YamlOptions {
  /** Kubernetes' tools let the last of a repeated key win; in a config, the repeat is a mistake. */
  readonly refuseDuplicates?: boolean
}

/** A node with its size and depth once every alias in it is expanded. */
interface Measured {
  readonly node: YamlNode
  readonly size: number
  readonly depth: number
}

/** The documents of a YAML or JSON text, with lines. Aliases and merge keys are resolved, within bounds. */
export function parseYaml(text: string, options: YamlOptions = {}): YamlNode[] {
  refuseCrowding(text)
  try {
    return new TreeBuilder(text, parseEvents(text, { maxDepth: MAX_DEPTH }), options).documents()
  } catch (error) {
    if (error instanceof YAMLException) throw new FormatError(error.reason, (error.mark?.line ?? 0) + 1)
    throw error
  }
}

/** The parser holds every node at once, so their number is bounded first, by the marks that could start one. */
function refuseCrowding(text: string): void {
  if (text.length <= MAX_SEPARATORS) return
  const separator = /[,:[{]|[-?]\s/g
  for (let seen = 0; separator.test(text); seen++) {
    if (seen < MAX_SEPARATORS) continue
    const line = lineFinder(text)(separator.lastIndex - 1)
    throw new FormatError(`it is past the limit of ${MAX_SEPARATORS} colons, commas, dashes and brackets`, line)
  }
}

export function isNull(node: YamlNode): boolean {
  return node.kind === 'scalar' && node.isPlain && /^(~|null|Null|NULL|)$/.test(node.text)
}

/** The node under a chain of keys. A null counts as absent. */
export function nodeAt(node: YamlNode | undefined, ...keys: readonly string[]): YamlNode | undefined {
  const found = keys.reduce(
    (parent, key) => (parent?.kind === 'map' ? parent.entries.get(key)?.value : undefined),
    node,
  )
  return found && !isNull(found) ? found : undefined
}

export function scalarAt(node: YamlNode | undefined, ...keys: readonly string[]): YamlScalar | undefined {
  const found = nodeAt(node, ...keys)
  return found?.kind === 'scalar' ? found : undefined
}

export function itemsAt(node: YamlNode | undefined, ...keys: readonly string[]): readonly YamlNode[] {
  const found = nodeAt(node, ...keys)
  return found?.kind === 'list' ? found.items : []
}

class TreeBuilder {
  readonly #anchors = new Map<string, Measured>()
  readonly #texts = new Map<string, string>()
  readonly #lineAt: (offset: number) => number
  #next = 0
  #line = 1
  #aliased = 0

  constructor(
    private readonly text: string,
    private readonly events: (Event | undefined)[],
    private readonly options: YamlOptions,
  ) {
    this.#lineAt = lineFinder(text)
  }

  documents(): YamlNode[] {
    const documents: YamlNode[] = []
    while (this.events[this.#next++]) {
      this.#anchors.clear()
      for (const { node } of this.#children()) if (!isNull(node)) documents.push(node)
    }
    return documents
  }

  #children(): Measured[] {
    const children: Measured[] = []
    for (let child = this.#node(); child; child = this.#node()) children.push(child)
    return children
  }

  #node(): Measured | undefined {
    const event = this.events[this.#next]
    // Events outweigh the tree, so each is let go once read.
    this.events[this.#next++] = undefined
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return undefined
    const anchor = event.anchorStart < 0 ? undefined : this.text.slice(event.anchorStart, event.anchorEnd)
    if (event.type === EVENT_ID.ALIAS) return this.#alias(anchor ?? '', this.#moveTo(event.anchorStart))

    let measured: Measured
    if (event.type === EVENT_ID.SCALAR) {
      const isPlain = event.style === SCALAR_STYLE.PLAIN && event.tagStart < 0
      const line = this.#moveTo(event.valueStart)
      measured = {
        node: { kind: 'scalar', line, text: this.#shared(getScalarValue(this.text, event)), isPlain },
        size: 1,
        depth: 1,
      }
    } else {
      measured = this.#collection(event.type === EVENT_ID.MAPPING, this.#moveTo(event.start))
    }
    if (anchor !== undefined) this.#anchors.set(anchor, measured)
    return measured
  }

  /** Keys and short values repeat, and one copy of each will do. */
  #shared(text: string): string {
    if (text.length > 32) return text
    const known = this.#texts.get(text)
    if (known === undefined && this.#texts.size < 1000) this.#texts.set(text, text)
    return known ?? text
  }

  /** An empty scalar has no offset, and stays on the line of what came before it. */
  #moveTo(offset: number): number {
    if (offset >= 0) this.#line = this.#lineAt(offset)
    return this.#line
  }

  #alias(name: string, line: number): Measured {
    const target = this.#anchors.get(name)
    if (!target)
      throw new FormatError(`the alias *${name} has no anchor before it (quote a value that starts with *)`, line)
    this.#aliased += target.size
    if (this.#aliased > MAX_ALIASED_NODES) {
      throw new FormatError(`aliases expand past the limit of ${MAX_ALIASED_NODES} nodes`, line)
    }
    return target
  }

  #collection(isMap: boolean, line: number): Measured {
    const children = this.#children()
    const depth = 1 + children.reduce((deepest, child) => Math.max(deepest, child.depth), 0)
    if (depth > MAX_DEPTH) throw new FormatError(`nesting is past the limit of ${MAX_DEPTH} levels`, line)
    const nodes = children.map((child) => child.node)
    return {
      node: isMap ? { kind: 'map', line, entries: this.#entries(nodes) } : { kind: 'list', line, items: nodes },
      size: children.reduce((size, child) => size + child.size, 1),
      depth,
    }
  }

  #entries(nodes: readonly YamlNode[]): YamlMap['entries'] {
    const entries: YamlMap['entries'] = new Map()
    const merged: YamlNode[] = []
    for (let index = 0; index < nodes.length; index += 2) {
      const [key, value] = [nodes[index], nodes[index + 1]]
      if (!key || !value) break
      if (key.kind !== 'scalar') throw new FormatError('a key must be plain text', key.line)
      if (key.isPlain && key.text === '<<') {
        merged.push(value)
      } else if (this.options.refuseDuplicates && entries.has(key.text)) {
        throw new FormatError(`the key "${key.text}" is already on line ${entries.get(key.text)?.line}`, key.line)
      } else {
        entries.set(key.text, { line: key.line, value })
      }
    }
    for (const source of merged.flatMap((node) => (node.kind === 'list' ? node.items : [node]))) {
      if (source.kind !== 'map') throw new FormatError('only a mapping can be merged with <<', source.line)
      for (const [name, entry] of source.entries) if (!entries.has(name)) entries.set(name, entry)
    }
    return entries
  }
}
