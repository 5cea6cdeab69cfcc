import { textOf } from '../../formats/schema/located.js'
import { bothKnow, type Schema } from '../../formats/schema/schema.js'
import type { KeywordChange } from './differences.js'
import { INT32, rangeOf } from './value-range.js'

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

export function* boundChanges(base: Schema, head: Schema): Generator<KeywordChange> {
  for (const keywords of BOUNDS) {
    const [was, is] = [boundOf(base, keywords), boundOf(head, keywords)]
    const order = byTightness(is, was)
    if (order === 0 || !bothKnow(base, head, ...keywords)) continue
    const detail = [`${was?.text ?? 'none'} → ${is?.text ?? 'none'}`]
    const excludesNothing = order > 0 && byTightness(is, impliedBound(base, head, keywords)) <= 0
    yield { kind: order > 0 ? 'tightened' : 'loosened', keyword: is?.keyword ?? '', detail, excludesNothing }
  }
  if (base.has('uniqueItems') !== head.has('uniqueItems') && bothKnow(base, head, 'uniqueItems')) {
    yield { kind: head.has('uniqueItems') ? 'tightened' : 'loosened', keyword: 'uniqueItems', detail: ['uniqueItems'] }
  }
  const [was = 0, is = 0] = [base, head].map((schema) => Number(textOf(schema.first('multipleOf'))) || 0)
  if (was !== is && bothKnow(base, head, 'multipleOf')) {
    const isLooser = is === 0 || (was !== 0 && Number.isInteger(Number((was / is).toPrecision(12))))
    const detail = [`multipleOf ${was || 'none'} → ${is || 'none'}`]
    const excludesNothing = !isLooser && is === 1 && base.types()?.join() === 'integer'
    yield { kind: isLooser ? 'loosened' : 'tightened', keyword: 'multipleOf', detail, excludesNothing }
  }
}

/** Whether its bounds or its enum already keep it within 32 bits. */
export function fitsInt32(schema: Schema): boolean {
  return BOUNDS.slice(0, 2).every((keywords, end) =>
    [boundOf(schema, keywords), impliedBound(schema, schema, keywords)].some(
      (bound) => bound && bound.tightness >= -Math.abs(INT32[end] ?? 0),
    ),
  )
}

/** The bound that the base's other keywords amount to. */
function impliedBound(base: Schema, head: Schema, [keyword = '']: readonly string[]): Bound {
  const [least, greatest] = rangeOf(keyword.slice('min'.length), base, head)
  return { tightness: keyword.startsWith('min') ? least : -greatest, isExclusive: false, keyword, text: '' }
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
