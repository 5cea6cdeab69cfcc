import type { Enum, Field, ProtoFile, TypeName } from '../../formats/proto-model.js'
import type { ResolvedType, Symbols } from './symbols.js'

// Source: protobuf.dev/programming-guides/proto3/#updating. Types in one group can read each other's bytes.
const ENCODINGS: ReadonlyMap<string, number> = new Map(
  ['int32 int64 uint32 uint64 bool', 'sint32 sint64', 'fixed32 sfixed32', 'fixed64 sfixed64']
    .concat('string', 'bytes', 'float', 'double')
    .flatMap((group, index) => group.split(' ').map((type) => [type, index] as const)),
)

export type Fit = 'same' | 'compatible' | 'incompatible'

export type Side = 'base' | 'head'

export interface Sides<Value> {
  readonly base: Value
  readonly head: Value
}

export interface TypeContext {
  readonly symbols: Sides<Symbols>
  /** The new full names of the types whose package was renamed, which is reported once and not at each use. */
  readonly renames: ReadonlyMap<string, string>
  /** Gathers the files whose imports could change a verdict. */
  readonly doubts: Sides<Set<ProtoFile>>
}

/** Compares the types that one file names at the base with those that another names at the head. */
export class TypeComparer {
  constructor(
    private readonly context: TypeContext,
    private readonly files: Sides<ProtoFile>,
  ) {}

  /** Undefined for a scalar. `matters` says that a type which is not at hand is worth reading imports for. */
  resolve(side: Side, type: TypeName, matters: boolean): ResolvedType | undefined {
    if (ENCODINGS.has(type.text)) return undefined
    const resolved = this.context.symbols[side].resolve(type, this.files[side])
    if (matters && !resolved.defined) this.context.doubts[side].add(this.files[side])
    return resolved
  }

  nameOf(side: Side, type: TypeName): string {
    return this.resolve(side, type, false)?.defined?.name ?? type.text.replace(/^\./, '')
  }

  fit(base: TypeName, head: TypeName): Fit {
    if (ENCODINGS.has(base.text) || ENCODINGS.has(head.text)) return scalarFit(base.text, head.text)
    const [was, now] = [this.resolve('base', base, false), this.resolve('head', head, false)]
    const [old, current] = [was?.defined?.definition, now?.defined?.definition]
    if (old && current && old.kind !== current.kind) return 'incompatible'
    const renamed = (name: string): string => this.context.renames.get(name) ?? name
    const isSame = was?.names.some((name) => now?.names.includes(name) || now?.names.includes(renamed(name)))
    // A new spelling may name another type, and another type may be an enum that holds the old one's values.
    if (isSame ? base.text !== head.text : old?.kind !== 'message' && current?.kind !== 'message') {
      this.resolve('base', base, true)
      this.resolve('head', head, true)
    }
    if (isSame) return 'same'
    return old?.kind === 'enum' && current?.kind === 'enum' && holdsAll(current, old) ? 'compatible' : 'incompatible'
  }

  /** On the wire, a map is a list of messages with the key as field 1 and the value as field 2. */
  fieldFit(base: Field, head: Field): Fit {
    if (!base.mapKey && !head.mapKey) return this.fit(base.type, head.type)
    const [was, now] = [this.#entry('base', base), this.#entry('head', head)]
    if (!was || !now) return 'incompatible'
    const files = { base: was.file, head: now.file }
    const fits = [scalarFit(was.key, now.key), new TypeComparer(this.context, files).fit(was.value, now.value)]
    if (fits.includes('incompatible')) return 'incompatible'
    return fits.includes('compatible') || !base.mapKey || !head.mapKey ? 'compatible' : 'same'
  }

  #entry(side: Side, field: Field): { key: string; value: TypeName; file: ProtoFile } | undefined {
    if (field.mapKey) return { key: field.mapKey, value: field.type, file: this.files[side] }
    const { definition, file } = this.resolve(side, field.type, true)?.defined ?? {}
    if (definition?.kind !== 'message' || definition.members.length !== 2 || !file) return undefined
    const [key, value] = [1, 2].map((n) => definition.members.find((f) => f.number === n && f.label === 'singular'))
    return key && value && { key: key.type.text, value: value.type, file }
  }
}

function scalarFit(base: string, head: string): Fit {
  if (base === head) return 'same'
  // Not the reverse: bytes need not be valid UTF-8.
  if (base === 'string' && head === 'bytes') return 'compatible'
  return ENCODINGS.has(base) && ENCODINGS.get(base) === ENCODINGS.get(head) ? 'compatible' : 'incompatible'
}

/** Any number of fields may ask about one pair of enums. */
const verdicts = new WeakMap<Enum, Map<Enum, boolean>>()

function holdsAll(wide: Enum, narrow: Enum): boolean {
  const known = verdicts.get(wide) ?? new Map<Enum, boolean>()
  const holds =
    known.get(narrow) ?? narrow.members.every(({ name, number }) => wide.byName.get(name)?.number === number)
  verdicts.set(wide, known.set(narrow, holds))
  return holds
}
