import { oneLine, printableJson } from '../core/text.js'
import { isNull, type YamlList, type YamlNode, type YamlScalar } from '../policy/formats/yaml.js'

/** A value of a config, and where its key was written. */
export interface Setting {
  readonly file: string
  readonly line: number
  readonly value: YamlScalar | YamlList | { readonly kind: 'map'; readonly entries: ReadonlyMap<string, Setting> }
}

export function settingOf(file: string, node: YamlNode, line = node.line): Setting {
  if (node.kind !== 'map') return { file, line, value: node }
  const entries = Array.from(node.entries, ([key, entry]) => [key, settingOf(file, entry.value, entry.line)] as const)
  return { file, line, value: { kind: 'map', entries: new Map(entries) } }
}

export const isEmpty = ({ value }: Setting): boolean => value.kind === 'scalar' && isNull(value)

/** Mappings merge, and anything else replaces. A key with nothing under it is absent, and so inherits. */
export function merge(parent: Setting | undefined, child: Setting): Setting {
  if (parent && isEmpty(child)) return parent
  if (parent?.value.kind !== 'map' || child.value.kind !== 'map') return child
  const entries = new Map(parent.value.entries)
  for (const [key, own] of child.value.entries) {
    const inherited = entries.get(key)
    // Of two globs that match a branch the later wins, and that must be the child's.
    if (!isEmpty(own)) entries.delete(key)
    entries.set(key, merge(inherited, own))
  }
  return { ...child, value: { kind: 'map', entries } }
}

/** The same config as one YAML file, in which a comment gives each value's source. */
export function printSettings({ value }: Setting, indent = ''): string[] {
  const entries = value.kind === 'map' ? [...value.entries] : []
  return entries.flatMap(([key, setting]) => {
    if (isEmpty(setting)) return []
    const name = `${indent}${scalar(key, true)}:`
    const nested = printSettings(setting, `${indent}  `)
    if (nested.length > 0) return [name, ...nested]
    const written = setting.value.kind === 'map' ? '{}' : inline(setting.value)
    return [`${name} ${written} # ${oneLine(setting.file)}:${setting.line}`]
  })
}

function inline(node: YamlNode): string {
  if (node.kind === 'scalar') return isNull(node) ? 'null' : scalar(node.text, node.isPlain)
  if (node.kind === 'list') return `[${node.items.map(inline).join(', ')}]`
  return `{ ${Array.from(node.entries, ([key, { value }]) => `${scalar(key, true)}: ${inline(value)}`).join(', ')} }`
}

function scalar(text: string, mayBePlain: boolean): string {
  return mayBePlain && /^\w[\w./-]*$/.test(text) ? text : printableJson(text).trimEnd()
}
