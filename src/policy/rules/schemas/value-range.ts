import { itemsOf, textOf } from '../../formats/schema/located.js'
import { matchLengths } from '../../formats/schema/pattern.js'
import { PRESERVE, Schema } from '../../formats/schema/schema.js'

/** The least and the greatest that something can be. */
type Range = readonly [least: number, greatest: number]

export const INT32: Range = [-(2 ** 31), 2 ** 31 - 1]
const ANY: Range = [-Infinity, Infinity]
const NONE: Range = [Infinity, -Infinity]
const INTEGERS = new Map<string | undefined, Range>([
  ['int32', INT32],
  ['int64', [-(2 ** 63), 2 ** 63]],
])
const FORMAT_LENGTHS = new Map<string | undefined, Range>([
  ['date', [10, 10]],
  ['uuid', [32, 36]],
])

/** By what follows `min` or `max` in a keyword: the types that the bound is about, and how far they can reach. */
const MEASURES: Readonly<Record<string, readonly [RegExp, (base: Schema, head: Schema) => Range]>> = {
  imum: [/integer|number/, numbers],
  Length: [/string/, lengths],
  Items: [/array/, itemCounts],
  Properties: [/object/, propertyCounts],
}

/** How far the values that the base allows can reach in one measure, going by all but its bounds. */
export function rangeOf(measure: string, base: Schema, head: Schema): Range {
  const [types, range] = MEASURES[measure] ?? []
  if (!types || !range || !base.knows('type', 'enum', 'const', 'format', 'pattern')) return ANY
  return base.types()?.some((type) => types.test(type)) === false ? NONE : range(base, head)
}

function numbers(schema: Schema): Range {
  const format = schema.types()?.join() === 'integer' ? textOf(schema.first('format')) : undefined
  return overlap(spread(schema.allowedValues()?.map(Number)), INTEGERS.get(format))
}

function lengths(schema: Schema): Range {
  const listed = schema.first('enum')
  const values = listed ? itemsOf(listed).map(textOf) : schema.all('const').map(textOf)
  const pattern = textOf(schema.first('pattern'))
  return overlap(
    spread(values.map((value) => (value === undefined ? NaN : Array.from(schema.context.budget.read(value)).length))),
    FORMAT_LENGTHS.get(textOf(schema.first('format'))),
    pattern === undefined ? undefined : matchLengths(schema.context.budget.read(pattern)),
  )
}

function itemCounts(schema: Schema): Range {
  const isSet = schema.has('uniqueItems') || textOf(schema.first('x-kubernetes-list-type')) === 'set'
  const items = isSet && !schema.first('prefixItems') ? schema.nested('items', '[]') : undefined
  const values = items?.knows('enum') ? items.allowedValues() : undefined
  return values ? [0, values.length + Number(items?.isNullable())] : ANY
}

function propertyCounts(base: Schema, head: Schema): Range {
  if (!base.knows('properties', 'required', 'additionalProperties', PRESERVE)) return ANY
  const others = textOf(base.first('additionalProperties'))
  // A whole object also has the fields that the API server supplies.
  const isWhole = base.home.name === '' || base.has('x-kubernetes-embedded-resource')
  const isPruned = base.context.prunes && !isWhole && !base.has(PRESERVE) && !base.first('additionalProperties')
  const isClosed = isPruned || (others === 'false' && !base.first('patternProperties'))
  const known = base.properties()
  // A new field with a default is filled in before the fields are counted.
  const defaulted = [...head.properties((name) => known.has(name)).values()].filter((sources) =>
    new Schema(sources, head.context).first('default'),
  )
  return [base.required().size, isClosed ? known.size + defaulted.length : Infinity]
}

function spread(values: readonly number[] = []): Range | undefined {
  if (values.length === 0 || values.some(Number.isNaN)) return undefined
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))]
}

function overlap(...ranges: readonly (Range | undefined)[]): Range {
  const known = ranges.map((range) => range ?? ANY)
  return [Math.max(...known.map(([least]) => least)), Math.min(...known.map(([, greatest]) => greatest))]
}
