import type { Node } from 'web-tree-sitter'
import { childrenOf, field, withSyntax } from '../api/python/syntax.js'
import type { Manifest } from './manifest.js'
import { manifestOf } from './python.js'

/** The keys of a dictionary, or a call's named arguments. It is open if it may have others. */
interface Entries {
  readonly values: Map<string, Node | undefined>
  isOpen: boolean
}

/** A `setup.py` is never run, so only its literals count, and the variables that hold them. */
export function setupScriptManifest(text: string): Manifest | undefined {
  if (!/setuptools|distutils/.test(text)) return undefined
  return withSyntax(text, (root) => {
    const script = new Script(root)
    const calls = root
      .descendantsOfType('call')
      .filter((call) => /^(\w+\.)*setup$/.test(call.firstChild?.text.slice(0, 50) ?? ''))
    const { values, isOpen } = entriesIn(calls.length === 1 ? field(calls[0], 'arguments') : undefined)
    const name = literalOf(script.valueOf(values.get('name')))
    if (!name || !/^\w[\w.-]*$/.test(name)) return undefined

    const [extras, groups] = [
      script.entriesOf(values.get('extras_require')),
      script.entriesOf(values.get('entry_points')),
    ]
    const scripts = ['console_scripts', 'gui_scripts'].flatMap((group) => script.itemsOf(groups.values.get(group)))
    const known = (items: readonly (string | undefined)[]): string[] => items.map((item) => item ?? '')
    return manifestOf({
      name,
      isPrivate: /["']Private ::/.test(text),
      // A key may end in an environment marker, or be only that.
      extras: [...extras.values]
        .map(([key, value]) => [key.split(':')[0] ?? '', known(script.itemsOf(value))] as const)
        .filter(([extra]) => extra !== ''),
      scripts: scripts.flatMap((each) => /^\s*([\w.-]+)\s*=/.exec(each ?? '')?.[1] ?? []),
      dependencies: script.itemsOf(values.get('install_requires')).flatMap((item) => item ?? []),
      dynamic: [
        ...(isOpen || extras.isOpen ? (['extra'] as const) : []),
        ...(isOpen || groups.isOpen || scripts.includes(undefined) ? (['script'] as const) : []),
      ],
    })
  })
}

class Script {
  readonly #assigned = new Map<string, (Node | undefined)[]>()
  /** What is set as `name[key] = value`. */
  readonly #added = new Map<string, [string | undefined, Node | undefined][]>()
  readonly #mutated = new Set<string>()

  constructor(root: Node) {
    for (const node of root.descendantsOfType(['assignment', 'augmented_assignment'])) {
      const [left, right] = [field(node, 'left'), field(node, 'right')]
      if (left?.type === 'identifier') append(this.#assigned, left.text, right)
      if (left?.type === 'subscript')
        append(this.#added, field(left, 'value')?.text ?? '', [literalOf(field(left, 'subscript')), right])
    }
    for (const [, name = ''] of root.text.matchAll(
      /\b(\w{1,100})(?:\[[^\]\n]{1,100}\])?\.(?:update|setdefault|append|extend)\(/g,
    ))
      this.#mutated.add(name)
  }

  /** A variable gives way to its value, if it has only one. */
  valueOf(node: Node | undefined): Node | undefined {
    const values = node?.type === 'identifier' ? this.#assigned.get(node.text) : undefined
    return values?.length === 1 ? values[0] : node
  }

  entriesOf(node: Node | undefined): Entries {
    if (!node) return { values: new Map(), isOpen: false }
    const value = this.valueOf(node)
    const isCall = value?.type === 'call' && field(value, 'function')?.text === 'dict'
    const entries = entriesIn(isCall ? field(value, 'arguments') : value?.type === 'dictionary' ? value : undefined)
    for (const [key, each] of this.#added.get(node.text) ?? []) {
      if (key === undefined) entries.isOpen = true
      else entries.values.set(key, each)
    }
    entries.isOpen ||= this.#mutated.has(node.text)
    return entries
  }

  /** A list's strings, with undefined for whatever else it may hold. */
  itemsOf(node: Node | undefined): (string | undefined)[] {
    if (!node) return []
    const value = this.valueOf(node)
    if (value?.type !== 'list' && value?.type !== 'tuple') return [undefined]
    return [...childrenOf(value).map(literalOf), ...(this.#mutated.has(node.text) ? [undefined] : [])]
  }
}

function entriesIn(node: Node | undefined): Entries {
  const entries: Entries = { values: new Map(), isOpen: !node }
  for (const each of childrenOf(node)) {
    const key = each.type === 'keyword_argument' ? field(each, 'name')?.text : literalOf(field(each, 'key'))
    if (key === undefined) entries.isOpen = true
    else entries.values.set(key, field(each, 'value'))
  }
  return entries
}

function literalOf(node: Node | undefined): string | undefined {
  return node?.type === 'string' ? /^[ru]?(["'])(.*)\1$/i.exec(node.text)?.[2] : undefined
}

function append<Value>(lists: Map<string, Value[]>, key: string, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value])
}
