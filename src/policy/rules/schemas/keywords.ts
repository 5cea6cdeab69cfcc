import { isTemplated } from '../../formats/helm.js'
import { child, entriesOf, itemsOf, textOf } from '../../formats/schema/located.js'
import { bothKnow, PRESERVE, type Schema } from '../../formats/schema/schema.js'
import { boundChanges, fitsInt32 } from './bounds.js'
import { bindsExistingFields } from './cel.js'
import type { KeywordChange, Kind, Role } from './differences.js'
import { isNarrowerFormat, isNarrowerPattern } from './strings.js'

const CEL = 'x-kubernetes-validations'

/** A change of type makes the other keywords moot, so it is asked for first. */
export function typeChange(base: Schema, head: Schema, role: Role): KeywordChange | undefined {
  if (!bothKnow(base, head, 'type', 'x-kubernetes-int-or-string')) return undefined
  const [was, is] = [base, head].map((side) => side.types() ?? acrossBranches(side, (branch) => branch.types()))
  if (was?.join() === is?.join()) return undefined
  // Go clients cannot decode a fraction into what was an integer field of a resource.
  const holds = (types: string[] | undefined, type: string): boolean =>
    !types || types.includes(type) || (role !== 'resource' && type === 'integer' && types.includes('number'))
  const covers = (wide: string[] | undefined, narrow: string[] | undefined): boolean =>
    narrow ? narrow.every((type) => holds(wide, type)) : !wide
  // Values in an enum imply a type, so stating that type or leaving it out changes nothing.
  if ((!was || !is) && allowedValues(base) && allowedValues(head)) return undefined
  if (role === 'document') {
    // The values that are lost say it better, and `properties` alone turns no other type away.
    const [wasListed, isListed] = [allowedValues(base), allowedValues(head)]
    if (wasListed && isListed && wasListed.join() !== isListed.join()) return undefined
    if (!was && !head.first('type') && !head.choice()) return undefined
  }
  const kind = covers(is, was) ? 'type-widened' : covers(was, is) ? 'type-narrowed' : 'retyped'
  return { kind, keyword: 'type', detail: [`${was?.join('|') ?? 'any'} → ${is?.join('|') ?? 'any'}`] }
}

export function* keywordChanges(base: Schema, head: Schema, role: Role): Generator<KeywordChange> {
  const limits = [...boundChanges(base, head), ...patternChanges(base, head, role)]
  const values = [...enumChanges(base, head)]
  const isNarrowing = ({ kind }: KeywordChange): boolean => kind === 'tightened' || kind === 'pattern-added'
  if (values[0]?.kind === 'enum-removed' && limits.some(isNarrowing)) yield { kind: 'enum-replaced', keyword: 'enum' }
  else yield* [...values, ...limits.filter(({ excludesNothing }) => !excludesNothing)]

  if (bothKnow(base, head, 'nullable', 'type') && base.isNullable() !== head.isNullable()) {
    // A schema with no type admits null in OpenAPI, which its change of type already says.
    const isUntyped = role !== 'resource' && !head.isNullable() && !head.types() && !head.allowedValues()
    if (!isUntyped) yield { kind: head.isNullable() ? 'nullable' : 'not-nullable', keyword: 'nullable' }
  }
  const opening = role === 'resource' ? PRESERVE : 'additionalProperties'
  const isOpen = (schema: Schema): boolean =>
    role === 'resource' ? schema.has(PRESERVE) : !schema.all(opening).some((value) => textOf(value) === 'false')
  if (bothKnow(base, head, opening) && isOpen(base) !== isOpen(head) && (role !== 'document' || mayBeObject(head))) {
    yield { kind: isOpen(head) ? 'opened' : 'closed', keyword: opening }
  }
  if (head.has('deprecated') && !base.has('deprecated')) yield { kind: 'deprecated', keyword: 'deprecated' }
  yield* valueChanges(base, head, role)
  yield* ruleChanges(base, head, role)
}

/** What a schema says of fields binds only objects. */
export function mayBeObject(schema: Schema): boolean {
  return schema.types()?.includes('object') ?? true
}

export function allowedValues(schema: Schema): string[] | undefined {
  return schema.allowedValues() ?? acrossBranches(schema, (branch) => branch.allowedValues())
}

/** What any branch of a choice admits. Undefined with no choice, or if one branch admits everything. */
function acrossBranches(schema: Schema, admitted: (branch: Schema) => string[] | undefined): string[] | undefined {
  const lists = schema.choice() ? schema.branches().map(admitted) : [undefined]
  return lists.every((list) => list !== undefined) ? [...new Set(lists.flat())].sort() : undefined
}

export function* enumChanges(base: Schema, head: Schema): Generator<KeywordChange> {
  if (!bothKnow(base, head, 'enum', 'const')) return
  const [was, is] = [allowedValues(base), allowedValues(head)]
  const keyword = head.first('const') ? 'const' : 'enum'
  if (!was && is) yield { kind: 'enum-added', keyword, detail: is.toSorted() }
  if (was && !is) yield { kind: 'enum-removed', keyword }
  if (!was || !is) return
  const [lost, gained] = [without(was, is), without(is, was)]
  if (lost.length > 0) yield { kind: 'enum-narrowed', keyword, detail: lost }
  if (gained.length > 0) yield { kind: 'enum-widened', keyword, detail: gained }
}

function* patternChanges(base: Schema, head: Schema, role: Role): Generator<KeywordChange> {
  const [was, is] = [valuesOf(base, 'pattern'), valuesOf(head, 'pattern')]
  if (was.join() === is.join() || !bothKnow(base, head, 'pattern')) return
  const isAdded = was.length === 0 && !is.every((pattern) => /^(""|\^?\.\*\$?)$/.test(pattern))
  const edit = role === 'document' && isNarrowerPattern(base, head) ? 'pattern-narrowed' : 'pattern-changed'
  yield { kind: isAdded ? 'pattern-added' : edit, keyword: 'pattern', detail: is }
}

/** Keywords of which only equality can be judged, with the value that each has when left out. */
const PLAIN_VALUES: readonly (readonly [string, Kind, string])[] = [
  ['default', 'default', 'none'],
  ['format', 'format', 'none'],
]
const RESOURCE_VALUES: typeof PLAIN_VALUES = [
  ...PLAIN_VALUES,
  ['x-kubernetes-list-type', 'list-type', 'atomic'],
  ['x-kubernetes-list-map-keys', 'list-type', 'none'],
  ['x-kubernetes-map-type', 'list-type', 'granular'],
]

function* valueChanges(base: Schema, head: Schema, role: Role): Generator<KeywordChange> {
  for (const [keyword, kind, absent] of role === 'resource' ? RESOURCE_VALUES : PLAIN_VALUES) {
    const [was = absent, is = absent] = [base, head].map((schema) => valuesOf(schema, keyword)[0])
    if (was === is || isTemplated(was + is) || !bothKnow(base, head, keyword)) continue
    const isNarrower = keyword === 'format' && was === 'int64' && is === 'int32' && !fitsInt32(base)
    const isAsserted = keyword === 'format' && isNarrowerFormat(base, head)
    yield {
      kind: isNarrower ? 'tightened' : isAsserted ? 'format-narrowed' : kind,
      keyword,
      detail: [`${was} → ${is}`],
    }
  }
}

/** Keywords whose effect would take a solver to tell. */
const CONDITIONS = [
  ...'not if then else contains prefixItems patternProperties propertyNames dependentRequired'.split(' '),
  ...'dependentSchemas unevaluatedItems unevaluatedProperties contentSchema discriminator'.split(' '),
]
/** A resource's choices may only add checks to fields that are declared outside them. */
const RESOURCE_CONDITIONS = [CEL, 'oneOf', 'anyOf', 'not']

function* ruleChanges(base: Schema, head: Schema, role: Role): Generator<KeywordChange> {
  const isIntOrString = [base, head].some((schema) => schema.has('x-kubernetes-int-or-string'))
  for (const keyword of role === 'resource' ? RESOURCE_CONDITIONS : CONDITIONS) {
    if (!(base.first(keyword) ?? head.first(keyword)) || (isIntOrString && keyword === 'anyOf')) continue
    if (role === 'document' && keyword === 'prefixItems') continue
    // What is under a pattern is compared as a field's schema is.
    const isByPattern = role === 'document' && keyword === 'patternProperties'
    const [was = [], is = []] = [base, head].map((schema) =>
      isByPattern
        ? schema
            .all(keyword)
            .flatMap(entriesOf)
            .map(([pattern]) => pattern)
        : rulesOf(schema, keyword),
    )
    const [lost, gained] = [without(was, is), without(is, was)]
    if (lost.length + gained.length === 0 || isTemplated([...was, ...is].join()) || !bothKnow(base, head, keyword))
      continue
    const isFirst = keyword === CEL && was.length === 0 && gained.some((rule) => bindsExistingFields(rule, base, head))
    yield { kind: isFirst ? 'rule-added' : 'rules', keyword, detail: keyword === CEL ? gained : [keyword] }
  }
}

/** A CEL rule counts without its message. */
function rulesOf(schema: Schema, keyword: string): string[] {
  const isUnordered = keyword === CEL || keyword.endsWith('Of')
  const rules = isUnordered ? schema.all(keyword).flatMap(itemsOf) : schema.all(keyword)
  return rules
    .flatMap((rule) => (keyword === CEL ? (child(rule, 'rule') ?? []) : rule))
    .map(({ node }) => schema.context.budget.canonical(node, true).replace(/\s+/g, ' ').trim())
}

function valuesOf(schema: Schema, keyword: string): string[] {
  return [...new Set(schema.all(keyword).map(({ node }) => schema.context.budget.canonical(node)))].sort()
}

function without(values: readonly string[], others: readonly string[]): string[] {
  const excluded = new Set(others)
  return values.filter((value) => !excluded.has(value)).sort()
}
