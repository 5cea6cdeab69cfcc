import { Schema, typeOf } from '../../formats/schema/schema.js'
import { ANY_KEY, type ValuePath, type ValueUse } from '../../formats/template-values.js'
import type { Severity } from '../../report.js'
import type { Templates } from './templates.js'
import { childrenOf, isEmpty, type Value } from './values.js'

/** Maps that take any keys in nearly every chart. */
const FREE_FORM =
  /(annotations|labels|selector|resources|limits|requests|affinity|securityContext|probe|env|envVars|args|config|configuration|data)$/i
const TYPE_TEST = /\b(kindIs|kindOf|typeIs|typeIsLike|typeOf)\b/

/** What tells whether a change to `values.yaml` matters to a chart's users. */
export interface Evidence {
  readonly base: Templates
  readonly head: Templates
  readonly schema: Schema | undefined
  /** The keys that the head's `values.yaml` has in comments. */
  readonly commented: ReadonlySet<string>
}

export interface Loss {
  readonly value: Value
  readonly severity: Severity
}

/** What users can no longer set, of a value that `values.yaml` or the schema stopped listing. */
export function lossesIn(value: Value, evidence: Evidence): Loss[] {
  const { base, head, schema, commented } = evidence
  const { path } = value
  const [first = '', last = ''] = [path[0], path.at(-1)]
  if (head.subcharts.has(first) || head.isInside(path, 'printed') || head.mayPick(path)) return []
  const uses = head.usesOf(path)
  if (uses.length > 0 || schemaAt(schema, path)) {
    // Of a map that is still there, users lose the parts that are not.
    const parts = head.isEmpty ? [] : [...childrenOf(value).values()]
    const lost = parts.flatMap((part) => lossesIn(part, evidence)).filter(({ severity }) => severity === 'breaking')
    const isWhole =
      parts.length > 1 && lost.filter((loss) => loss.value.path.length === path.length + 1).length === parts.length
    return isWhole && uses.every((use) => use.path[path.length - 1] === ANY_KEY)
      ? [{ value, severity: 'breaking' }]
      : lost
  }
  if (base.subcharts.has(first) && first !== 'global') return [{ value, severity: 'breaking' }]
  if (head.isEmpty) {
    const isExample = /[./]/.test(last) || path.slice(0, -1).some((key) => FREE_FORM.test(key))
    return isExample || commented.has(last) ? [] : [{ value, severity: 'breaking' }]
  }
  if (base.usesOf(path).length > 0 || base.mayPick(path)) return [{ value, severity: 'breaking' }]
  if (head.isInside(path, 'passed') && path.length > 1) return []
  if (base.isInside(path, 'printed')) return [{ value, severity: 'breaking' }]
  // No template named it before either: it did nothing, or a library chart reads it.
  return commented.has(last) ? [] : [{ value, severity: 'notice' }]
}

/** How much it matters that a default has another shape. An empty one is often just mended. */
export function reshapingSeverity(was: Value, is: Value, { base, head, schema }: Evidence): Severity | undefined {
  const { path } = is
  const declared = schemaAt(schema, path)
    ?.branches()
    .flatMap((branch) => branch.types() ?? [])
  if (head.subcharts.has(path[0] ?? '') || declared?.includes(typeOf(was.node))) return undefined
  const isPlaceholder = isEmpty(was.node) || isEmpty(is.node)
  if (head.isEmpty) return isPlaceholder ? undefined : 'breaking'
  const [before, after] = [base.usesOf(path), head.usesOf(path)]
  if (after.some((use) => use.path.length === path.length && TYPE_TEST.test(use.action))) return undefined
  const [old, current] = [waysOf(before, path.length), waysOf(after, path.length)]
  if (old === current || before.length === 0) return isPlaceholder || after.length === 0 ? undefined : 'notice'
  // What was passed on as it is may well print as before.
  return current === 'printed' && isPlaceholder && !/pairs|keys/.test(old) ? 'notice' : 'breaking'
}

/** How templates reach into a value, which is what binds its shape. */
function waysOf(uses: readonly ValueUse[], depth: number): string {
  const ways = uses.flatMap(({ path, use, action }) => {
    if (path.length === depth) return use === 'read' ? [] : use
    if (path[depth] !== ANY_KEY) return 'keys'
    if (path.length > depth + 1 || !action.startsWith('range')) return []
    return /^range \$\w+ ?,/.test(action) ? 'pairs' : 'items'
  })
  return [...new Set(ways)].sort().join()
}

/** The schema that is declared for a value by name. */
export function schemaAt(root: Schema | undefined, path: ValuePath): Schema | undefined {
  return path.reduce((schema, key) => {
    const sources = schema
      ?.branches()
      .map((branch) => branch.properties((name) => name !== key).get(key))
      .find(Boolean)
    return schema && sources && new Schema(sources, schema.context)
  }, root)
}
