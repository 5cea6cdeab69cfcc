import { isTemplated } from '../helm.js'
import { isNull, type YamlNode } from '../yaml.js'

export interface Place {
  readonly path: string
  readonly line: number
}

/** A node, the file that holds it, and what a message calls it. An entry's line is its key's. */
export interface Located extends Place {
  readonly node: YamlNode
  readonly name: string
}

/** What is under a key. A null counts as absent. */
export function child(parent: Located | undefined, key: string, name?: string): Located | undefined {
  const entry = parent?.node.kind === 'map' ? parent.node.entries.get(key) : undefined
  if (!parent || !entry || isNull(entry.value)) return undefined
  return { node: entry.value, path: parent.path, line: entry.line, name: name ?? parent.name }
}

export function entriesOf(parent: Located | undefined): [string, Located][] {
  if (parent?.node.kind !== 'map') return []
  const { path, name } = parent
  return Array.from(parent.node.entries, ([key, { value, line }]) => [key, { node: value, path, line, name }])
}

export function itemsOf(parent: Located | undefined): Located[] {
  if (parent?.node.kind !== 'list') return []
  const { path, name } = parent
  return parent.node.items.map((node) => ({ node, path, line: node.line, name }))
}

export function textOf(located: Located | undefined): string | undefined {
  return located?.node.kind === 'scalar' ? located.node.text : undefined
}

/** Kubernetes reads YAML 1.1, where `yes` and `on` are true. */
export function isTrue(located: Located | undefined): boolean {
  return /^(true|yes|on)$/i.test(textOf(located) ?? '')
}

/** Whether a template decides this value, or may add entries or items to it. */
export function isOpen(located: Located | undefined): boolean {
  const node = located?.node
  if (!node) return false
  if (node.kind === 'scalar') return isTemplated(node.text)
  if (node.kind === 'list') return node.items.some((item) => item.kind === 'scalar' && isTemplated(item.text))
  for (const key of node.entries.keys()) if (isTemplated(key)) return true
  return false
}

/** Whether a template decides what is under a key, or may supply the key. */
export function isUnknown(parent: Located | undefined, key: string): boolean {
  return isOpen(child(parent, key) ?? parent)
}
