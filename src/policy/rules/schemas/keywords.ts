import { isTemplated } from '../../formats/helm.js'
import { child, itemsOf, type Located, textOf } from '../../formats/schema/located.js'
import type { Schema } from '../../formats/schema/schema.js'
import type { Kind, Role } from './differences.js'

/** A difference in what a schema says of its own value. */
export interface KeywordChange {
  readonly kind: Kind
  /** The keyword to point at, if the head has it. */
  readonly keyword: string
  readonly detail?: readonly string[]
}

export const PRESERVE = 'x-kubernetes-preserve-unknown-fields'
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
  const kind = covers(is, was) ? 'type-widened' : covers(was, is) ? 'type-narrowed' : 'retyped'
  return { kind, keyword: 'type', detail: [`${was?.join('|') ?? 'any'} → ${is?.join('|') ?? 'any'}`] }
}

export function* keywordChanges(base: Schema, head: Schema, role: Role): Generator<KeywordChange> {
  const limits = [...boundChanges(base, head), ...patternChanges(base, head)]
  const values = [...enumChanges(base, head)]
  const isNarrowing = ({ kind }: KeywordChange): boolean => kind === 'tightened' || kind === 'pattern-added'
  if (values[0]?.kind === 'enum-removed' && limits.some(isNarrowing)) yield { kind: 'enum-replaced', keyword: 'enum' }
  else yield* [...values, ...limits]

  if (bothKnow(base, head, 'nullable', 'type') && base.isNullable() !== head.isNullable()) {
    // A schema with no type admits null in OpenAPI, which its change of type already says.
    const isUntyped = role !== 'resource' && !head.isNullable() && !head.types() && !head.allowedValues()
    if (!isUntyped) yield { kind: head.isNullable() ? 'nullable' : 'not-nullable', keyword: 'nullable' }
  }
  const opening = role === 'resource' ? PRESERVE : 'additionalProperties'
  const isOpen = (schema: Schema): boolean =>
    role === 'resource' ? schema.has(PRESERVE) : !schema.all(opening).some((value) => textOf(value) === 'false')
  if (bothKnow(base, head, opening) && isOpen(base) !== isOpen(head)) {
    yield { kind: isOpen(head) ? 'opened' : 'closed', keyword: opening }
  }
  if (head.has('deprecated') && !base.has('deprecated')) yield { kind: 'deprecated', keyword: 'deprecated' }
  yield* valueChanges(base, head, role)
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

/** A limit, signed so that a greater one is tighter. */
interface Bound {
  readonly tightness: number
  readonly isExclusive: boolean
  readonly keyword: string
  readonly text: string
}

const BOUNDS = [
  ['minimum', 'exclusiveMinimum'],
  ['maximum', 'exclusiveMaximum'],
  ...['Length', 'Items', 'Properties', 'Contains'].flatMap((measure) => [[`min${measure}`], [`max${measure}`]]),
]

function* boundChanges(base: Schema, head: Schema): Generator<KeywordChange> {
  for (const keywords of BOUNDS) {
    const [was, is] = [boundOf(base, keywords), boundOf(head, keywords)]
    const order = byTightness(is, was)
    if (order === 0 || !bothKnow(base, head, ...keywords)) continue
    const detail = [`${was?.text ?? 'none'} → ${is?.text ?? 'none'}`]
    yield { kind: order > 0 ? 'tightened' : 'loosened', keyword: is?.keyword ?? '', detail }
  }
  if (base.has('uniqueItems') !== head.has('uniqueItems') && bothKnow(base, head, 'uniqueItems')) {
    yield { kind: head.has('uniqueItems') ? 'tightened' : 'loosened', keyword: 'uniqueItems', detail: ['uniqueItems'] }
  }
  const [was = 0, is = 0] = [base, head].map((schema) => Number(textOf(schema.first('multipleOf'))) || 0)
  if (was !== is && bothKnow(base, head, 'multipleOf')) {
    const isLooser = is === 0 || (was !== 0 && Number.isInteger(Number((was / is).toPrecision(12))))
    const detail = [`multipleOf ${was || 'none'} → ${is || 'none'}`]
    yield { kind: isLooser ? 'loosened' : 'tightened', keyword: 'multipleOf', detail }
  }
}

/** The tightest that any part states. An exclusive bound is a flag in 3.0, and a number of its own in 3.1. */
function boundOf(schema: Schema, keywords: readonly string[]): Bound | undefined {
  const [inclusive = '', exclusive] = keywords
  const sign = inclusive.startsWith('min') ? 1 : -1
  let tightest: Bound | undefined
  for (const keyword of keywords) {
    for (const stated of schema.all(keyword)) {
      const value = Number(textOf(stated))
      // No length or count is below zero.
      if (!Number.isFinite(value) || (!exclusive && sign > 0 && value <= 0)) continue
      const isExclusive = exclusive !== undefined && (keyword === exclusive || schema.has(exclusive))
      const text = `${isExclusive ? exclusive : inclusive} ${value}`
      const bound =
        isExclusive && schema.types()?.join() === 'integer'
          ? { tightness: Math.floor(sign * value) + 1, isExclusive: false, keyword, text }
          : { tightness: sign * value, isExclusive, keyword, text }
      if (byTightness(bound, tightest) > 0) tightest = bound
    }
  }
  return tightest
}

function byTightness(a: Bound | undefined, b: Bound | undefined): number {
  if (!a || !b) return Number(a !== undefined) - Number(b !== undefined)
  return a.tightness - b.tightness || Number(a.isExclusive) - Number(b.isExclusive)
}

function* patternChanges(base: Schema, head: Schema): Generator<KeywordChange> {
  const [was, is] = [valuesOf(base, 'pattern'), valuesOf(head, 'pattern')]
  if (was.join() === is.join() || !bothKnow(base, head, 'pattern')) return
  const isAdded = was.length === 0 && !is.every((pattern) => /^\^?(\.\*\$?)?$/.test(pattern))
  yield { kind: isAdded ? 'pattern-added' : 'pattern-changed', keyword: 'pattern', detail: is }
}

/** Keywords of which only equality can be judged, with the value that each has when left out. */
const PLAIN_VALUES: readonly (readonly [string, Kind, string])[] = [
  ['default', 'default', 'none'],
  ['format', 'format', 'none'],
  ['not', 'rules', 'none'],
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
    const isNarrower = keyword === 'format' && was === 'int64' && is === 'int32'
    yield { kind: isNarrower ? 'tightened' : kind, keyword, detail: [`${was} → ${is}`] }
  }
  if (role !== 'resource') return
  const [was, is] = [rulesOf(base), rulesOf(head)]
  const [lost, gained] = [without(was, is), without(is, was)]
  const keyword = [CEL, 'oneOf', 'anyOf'].find((name) => head.first(name)) ?? CEL
  if (lost.length + gained.length === 0 || isTemplated([...was, ...is].join())) return
  if (bothKnow(base, head, CEL, 'oneOf', 'anyOf'))
    yield { kind: 'rules', keyword, detail: gained.length > 0 ? gained : lost }
}

/** A resource's CEL rules, and its choices, which may only add checks to fields that are declared outside them. */
function rulesOf(schema: Schema): string[] {
  const text = (rule: Located | undefined): string[] =>
    rule ? [schema.context.budget.canonical(rule.node).replace(/\s+/g, ' ').trim()] : []
  const cel = schema.all(CEL).flatMap(itemsOf)
  const choices = schema.has('x-kubernetes-int-or-string') ? [] : [...schema.all('oneOf'), ...schema.all('anyOf')]
  return [...cel.flatMap((entry) => text(child(entry, 'rule'))), ...choices.flatMap(itemsOf).flatMap(text)]
}

function valuesOf(schema: Schema, keyword: string): string[] {
  return [...new Set(schema.all(keyword).map(({ node }) => schema.context.budget.canonical(node)))].sort()
}

export function bothKnow(base: Schema, head: Schema, ...keywords: readonly string[]): boolean {
  return base.knows(...keywords) && head.knows(...keywords)
}

function without(values: readonly string[], others: readonly string[]): string[] {
  const excluded = new Set(others)
  return values.filter((value) => !excluded.has(value)).sort()
}
