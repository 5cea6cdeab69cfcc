import { groupBy } from '../../../core/grouping.js'
import { typeOf } from '../../formats/schema/schema.js'
import type { ValuePath } from '../../formats/template-values.js'
import { isNull, type YamlNode } from '../../formats/yaml.js'
import { likelyName, MAX_CANDIDATES } from '../likely-name.js'

export interface Value {
  readonly path: ValuePath
  readonly line: number
  readonly node: YamlNode
}

export interface ValueChanges {
  /** The top of each subtree that one side lacks. */
  readonly missing: Value[]
  readonly added: Value[]
  /** A map, a list or a scalar that became another of the three. */
  readonly reshaped: (readonly [Value, Value])[]
  readonly flipped: Value[]
}

/** How two versions of `values.yaml` differ. Lists are not looked into, since users replace them whole. */
export function valueChanges(base: YamlNode | undefined, head: YamlNode | undefined): ValueChanges {
  const changes: ValueChanges = { missing: [], added: [], reshaped: [], flipped: [] }
  const compare = (was: Value, is: Value): void => {
    if (isNull(was.node)) return
    if (was.node.kind !== is.node.kind && !isNull(is.node)) return void changes.reshaped.push([was, is])
    if (switchOf(was.node) !== undefined && switchOf(was.node) === switchOf(is.node, true)) changes.flipped.push(is)
    const [before, after] = [childrenOf(was), childrenOf(is)]
    for (const [key, old] of before) {
      const current = after.get(key)
      if (current) compare(old, current)
      else changes.missing.push(old)
    }
    for (const [key, current] of after) if (!before.has(key)) changes.added.push(current)
  }
  if (base?.kind === 'map' && head?.kind === 'map')
    compare({ path: [], line: 1, node: base }, { path: [], line: 1, node: head })
  return changes
}

function switchOf(node: YamlNode, isInverted = false): boolean | undefined {
  return node.kind === 'scalar' && typeOf(node) === 'boolean' ? /^t/i.test(node.text) !== isInverted : undefined
}

export function childrenOf({ path, node }: Value): Map<string, Value> {
  const entries = node.kind === 'map' ? [...node.entries] : []
  return new Map(entries.map(([key, { line, value }]) => [key, { path: [...path, key], line, node: value }]))
}

export function isEmpty(node: YamlNode): boolean {
  if (node.kind === 'scalar') return node.text === '' || isNull(node)
  return (node.kind === 'map' ? node.entries.size : node.items.length) === 0
}

/** Finds where a removed value seems to have gone: a like name beside it, or the same name in one other place. */
export function successorFinder(added: readonly Value[]): (path: ValuePath) => string | undefined {
  const all = [...added]
  for (const value of all) for (const inner of childrenOf(value).values()) all.push(inner)
  const beside = groupBy(added, ({ path }) => path.slice(0, -1).join('.'))
  const byKey = groupBy(all, ({ path }) => path.at(-1) ?? '')
  return (path) => {
    const [parent, key = ''] = [path.slice(0, -1), path.at(-1)]
    const siblings = beside.get(parent.join('.'))?.slice(0, MAX_CANDIDATES + 1) ?? []
    const renamed = likelyName(
      key,
      siblings.map((sibling) => sibling.path.at(-1) ?? ''),
    )
    const moved = byKey.get(key)
    return (renamed ? [...parent, renamed] : moved?.length === 1 ? moved[0].path : undefined)?.join('.')
  }
}
