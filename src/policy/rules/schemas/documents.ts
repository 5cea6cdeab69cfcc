import type { FileRequest } from '../../../core/source.js'
import { code } from '../../../core/text.js'
import { Budget } from '../../formats/schema/budget.js'
import { child, entriesOf, type Located, textOf } from '../../formats/schema/located.js'
import { References } from '../../formats/schema/references.js'
import { type Context, Schema } from '../../formats/schema/schema.js'
import { parseYaml, type YamlNode } from '../../formats/yaml.js'
import type { Change, RuleFinding } from '../../rule.js'
import { unlessMalformed } from '../copies.js'
import { SchemaComparison } from './comparison.js'
import { breaksDocuments, type Kind, type SchemaDifference, severityOf, verbOf } from './differences.js'
import { detailOf } from './findings.js'

/** The differences that turn no file away, and that its author would still want to hear of. */
const NOTED: ReadonlySet<Kind> = new Set([
  'removed',
  'default',
  'rules',
  'pattern-changed',
  'enum-replaced',
  'deprecated',
])

/** Which of these a change is depends on the version that it is compared with, and a key must not. */
const ASPECTS: Partial<Record<Kind, string>> = {
  refused: 'removed',
  retyped: 'type',
  'type-narrowed': 'type',
  'branch-removed': 'type',
  'required-with-default': 'required',
  'enum-added': 'enum',
  'enum-narrowed': 'enum',
  'pattern-added': 'pattern',
  'pattern-narrowed': 'pattern',
}

/** A JSON Schema file's root, with the files that it refers to. */
export async function loadSchema(change: Change, { side, path }: FileRequest, node: YamlNode): Promise<Schema> {
  const root = { node, path, line: node.line, name: '' }
  const references = await References.of(root, async (other) => {
    const text = await change.peek({ side, path: other })
    return typeof text === 'string' ? unlessMalformed(() => parseYaml(text)[0]) : undefined
  })
  const context: Context = {
    budget: new Budget(),
    isDocument: true,
    assertsFormats: !/draft\/20/.test(textOf(child(root, '$schema')) ?? ''),
    follow: (reference) => references.follow(reference),
  }
  return new Schema([root], context)
}

/** What differs for those who write files to a schema, or refer to a definition that it does not use itself. */
export function documentChanges(base: Schema, head: Schema): SchemaDifference[] {
  const used = new Set<YamlNode | undefined>()
  const follow = (reference: Located): Located | undefined => {
    const target = base.context.follow(reference)
    used.add(target?.node)
    return target
  }
  const context = { ...base.context, follow }
  const comparison = new SchemaComparison('document')
  const found = [comparison.differences(new Schema(base.sources, context), head)]
  const current = definitionsOf(head)
  for (const [name, was] of definitionsOf(base)) {
    const is = current.get(name)
    if (!is || used.has(was.node)) continue
    found.push(
      comparison.differences(new Schema([{ ...was, name }], context), new Schema([{ ...is, name }], head.context)),
    )
  }
  // A definition may be met before the one that uses it.
  const places = new Set<string>()
  return found.flatMap((differences) => {
    const identity = ({ kind, place }: SchemaDifference): string => `${kind} ${place.path} ${place.line}`
    const fresh = differences.filter((difference) => !places.has(identity(difference)))
    for (const difference of fresh) places.add(identity(difference))
    return fresh
  })
}

function definitionsOf({ sources: [root] }: Schema): Map<string, Located> {
  return new Map(['definitions', '$defs'].flatMap((keyword) => entriesOf(child(root, keyword))))
}

export function isWorthReporting(difference: SchemaDifference): boolean {
  const { kind, detail } = difference
  const isDropped = kind === 'pattern-changed' && detail?.length === 0
  return breaksDocuments(difference) || (NOTED.has(kind) && !isDropped)
}

/** A finding, less its advice. The subject opens the message. */
export function documentFinding(
  owner: string,
  subject: string,
  difference: SchemaDifference,
): Omit<RuleFinding, 'advice'> {
  const { kind, name, place, detail = [] } = difference
  const bound = kind === 'tightened' ? [boundIn(detail.join())] : []
  const key = [owner, ASPECTS[kind] ?? kind, name, ...bound]
  return {
    key,
    parts: kind === 'enum-narrowed' ? detail.map((value) => [...key, value]) : [key],
    severity: severityOf(kind, 'document'),
    ...place,
    message: `${subject} ${verbOf(kind)} ${name ? code(name.replace(/^\./, '')) : 'the top level'}${detailOf(difference)}.`,
  }
}

/** Which bound it is, whether or not it is exclusive. */
function boundIn(detail: string): string {
  return /(min|max)\w+|multipleOf|uniqueItems/i.exec(detail)?.[0].toLowerCase() ?? ''
}
