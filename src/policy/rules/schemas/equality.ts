import type { Budget } from '../../formats/schema/budget.js'
import type { Schema } from '../../formats/schema/schema.js'
import type { YamlNode } from '../../formats/yaml.js'

/** Keywords whose contents are compared elsewhere, or not at all. */
const NOT_ABOUT_THE_VALUE = new Set(['properties', 'items', 'allOf', 'required', 'description', 'title', 'example'])

/** Nearly every schema in a change is as it was, which is far quicker to see than what differs. */
export function hasSameKeywords(base: Schema, head: Schema): boolean {
  if (base.union || head.union || base.parts.length !== head.parts.length) return false
  const { budget } = head.context
  return base.parts.every(({ node: was }, index) => {
    const is = head.parts[index]?.node
    if (was.kind !== 'map' || is?.kind !== 'map' || was.entries.size !== is.entries.size) return false
    for (const [keyword, { value }] of was.entries) {
      const other = is.entries.get(keyword)?.value
      if (!other) return false
      if (NOT_ABOUT_THE_VALUE.has(keyword)) continue
      // A map's values are a schema of their own, and may be a large one.
      if (keyword === 'additionalProperties' && value.kind === 'map' && other.kind === 'map') continue
      if (!isSame(value, other, budget)) return false
    }
    return true
  })
}

/** Tells the properties that hold no other schema and are written alike. A vast object is mostly made of those. */
export function sameLeafTest(base: Schema, head: Schema): (name: string) => boolean {
  const [[was, ...more], [is, ...others]] = [base.all('properties'), head.all('properties')]
  if (was?.node.kind !== 'map' || is?.node.kind !== 'map' || more.length + others.length > 0) return () => false
  const [before, after] = [was.node.entries, is.node.entries]
  return (name) => {
    const node = before.get(name)?.value
    if (node?.kind !== 'map' || node.entries.has('$ref')) return false
    for (const { value } of node.entries.values()) if (value.kind !== 'scalar') return false
    return isSame(node, after.get(name)?.value, head.context.budget)
  }
}

function isSame(a: YamlNode, b: YamlNode | undefined, budget: Budget): boolean {
  budget.spend(a.kind === 'scalar' ? 1 + a.text.length / 256 : 1)
  if (a.kind === 'scalar') return b?.kind === 'scalar' && a.isPlain === b.isPlain && a.text === b.text
  if (a.kind === 'list') {
    return (
      b?.kind === 'list' &&
      a.items.length === b.items.length &&
      a.items.every((item, index) => isSame(item, b.items[index], budget))
    )
  }
  if (b?.kind !== 'map' || a.entries.size !== b.entries.size) return false
  for (const [key, { value }] of a.entries) if (!isSame(value, b.entries.get(key)?.value, budget)) return false
  return true
}
