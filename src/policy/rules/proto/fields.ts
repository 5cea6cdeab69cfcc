import { parseInteger } from '../../formats/proto.js'
import type { Field } from '../../formats/proto-model.js'
import type { ProtoDifference } from './difference.js'
import type { Side, TypeComparer } from './type-comparer.js'

/** What changed in one field, apart from its name and its oneof. */
export function* fieldDifferences(
  subject: string,
  base: Field,
  head: Field,
  types: TypeComparer,
): Generator<ProtoDifference> {
  const at = { subject, line: head.line }
  if (base.label !== head.label) yield { ...at, kind: 'label changed', from: base.label, to: head.label }

  const isReframed =
    base.isDelimited !== head.isDelimited &&
    isDelimited('base', base, types, true) !== isDelimited('head', head, types, true)
  const fit = isReframed ? 'incompatible' : types.fieldFit(base, head)
  if (fit !== 'same') {
    const kind = fit === 'compatible' ? 'retyped' : 'type changed'
    yield { ...at, kind, from: typeOf('base', base, types), to: typeOf('head', head, types) }
  }

  if (fit === 'incompatible' || base.label === 'repeated' || head.label === 'repeated') return
  const matters = base.default !== head.default
  const [was, now] = [defaultOf('base', base, types, matters), defaultOf('head', head, types, matters)]
  if (was && now && was.value !== now.value) yield { ...at, kind: 'default changed', from: was.text, to: now.text }
}

/** Such as `repeated string names = 2`. */
export function declaration(side: Side, field: Field, types: TypeComparer): string {
  const label = field.label === 'singular' || field.mapKey ? '' : `${field.label} `
  return `${label}${typeOf(side, field, types)} ${field.name} = ${field.number}`
}

function typeOf(side: Side, field: Field, types: TypeComparer): string {
  const name = types.nameOf(side, field.type)
  if (field.mapKey) return `map<${field.mapKey}, ${name}>`
  return isDelimited(side, field, types, false) ? `${name} (delimited)` : name
}

/** A whole file can be set to the delimited encoding, which only messages have. */
function isDelimited(side: Side, field: Field, types: TypeComparer, matters: boolean): boolean {
  const type = field.isDelimited && types.resolve(side, field.type, matters)
  return Boolean(type && type.defined?.definition.kind !== 'enum')
}

/** What a reader sees when the field is absent. Undefined for a message, and for an enum that is not at hand. */
function defaultOf(
  side: Side,
  field: Field,
  types: TypeComparer,
  matters: boolean,
): { text: string; value: string } | undefined {
  const resolved = types.resolve(side, field.type, matters)
  if (!resolved) {
    const type = field.type.text
    const text = field.default ?? { string: '""', bytes: '""', bool: 'false' }[type] ?? '0'
    return { text, value: scalarValue(type, text) }
  }
  const definition = resolved.defined?.definition
  if (definition?.kind !== 'enum') return undefined
  // In proto2 the first value is the default, whatever its number.
  const value = field.default === undefined ? definition.members[0] : definition.byName.get(field.default)
  return value && { text: `${value.name} = ${value.number}`, value: String(value.number) }
}

/** One spelling for equal values: `0x10` is 16, `1.0` is 1, and so is `true`. */
function scalarValue(type: string, text: string): string {
  if (type === 'bool') return String(Number(text === 'true'))
  const integer = parseInteger(text)
  if (type !== 'float' && type !== 'double') return String(integer ?? text)
  const number = Number(integer ?? text.replace(/^(-?)inf$/, '$1Infinity'))
  return String(type === 'float' ? Math.fround(number) : number)
}

/** `kept` holds the fields that both sides have. `old` holds the names of the base's oneofs. */
export function* oneofDifferences(
  message: string,
  kept: readonly (readonly [base: Field, head: Field])[],
  old: ReadonlySet<string | undefined>,
): Generator<ProtoDifference> {
  // Where each oneof's fields came from, and where they went. A field outside any oneof is an origin of its own.
  const origins = new Map<string | undefined, Set<string | number>>()
  const destinations = new Map<string | undefined, Set<string | undefined>>()
  for (const [base, head] of kept) {
    origins.set(head.oneof, (origins.get(head.oneof) ?? new Set()).add(base.oneof ?? base.number))
    destinations.set(base.oneof, (destinations.get(base.oneof) ?? new Set()).add(head.oneof))
  }
  for (const [{ oneof: from }, { oneof: to, name, line }] of kept) {
    if (from === to) continue
    const at = { subject: `${message}.${name}`, line }
    if (to === undefined) yield { ...at, kind: 'oneof left', from }
    else if (old.has(to) || origins.get(to)?.size !== 1) yield { ...at, kind: 'oneof joined', to }
    else if (from === undefined) yield { ...at, kind: 'oneof added' }
    else if (destinations.get(from)?.size === 1) yield { kind: 'renamed', subject: `${message}.${from}`, line, to }
    else yield { ...at, kind: 'oneof left', from }
  }
}
