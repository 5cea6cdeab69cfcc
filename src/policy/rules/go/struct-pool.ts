import { groupBy } from '../../../core/grouping.js'
import type { GoField, GoStruct } from '../../formats/go/structs.js'
import { type GoName, type GoVersions, importedDirectories } from './sources.js'
import { homesOf } from './value-pool.js'

/** A name under which a field is written. */
export interface Key {
  /** The names that lead to it through structs written in place, and its own. */
  readonly path: readonly string[]
  /** The tags that give it this name. */
  readonly formats: readonly string[]
  readonly field: GoField
}

export interface Struct extends GoStruct {
  readonly directory: string
  readonly file: GoVersions
  readonly imports: ReadonlyMap<string, string>
}

/** Embedding can be circular. */
const MAX_EMBEDDED = 30
/** These are embedded in every Kubernetes type, and hold no key of the project's. */
const WELL_KNOWN = /^(\w*[vV]1\.(Type|Object|List)Meta|sync\.\w+)$/

/** The structs of one side of a change, whichever file of its package each is in. */
export class StructPool {
  readonly all: Struct[]
  /** Build constraints let a package declare one name several times. */
  readonly #declarations: ReadonlyMap<string, readonly Struct[]>
  readonly #indexes = new Map<readonly GoField[], Index>()
  readonly #layouts = new Map<readonly GoField[], Layout>()

  constructor(files: readonly GoVersions[], side: 'base' | 'head') {
    this.all = homesOf(files, side).flatMap(({ file, parsed, directory }) =>
      parsed.structs.map((struct) => ({ ...struct, directory, file, imports: parsed.imports })),
    )
    this.#declarations = groupBy(this.all, ({ directory, name }) => `${directory} ${name}`)
  }

  find(directory: string, name: string): readonly Struct[] {
    return this.#declarations.get(`${directory} ${name}`) ?? []
  }

  /** Whether a struct takes a key: with a field of its own, through what it embeds, or perhaps through what is unseen. */
  holds(struct: Struct, key: Key): KeyLookup {
    const [name = '', ...deeper] = key.path
    const { parts, unseen } = this.#layout(struct)
    for (const { struct: part, via } of parts) {
      const field = this.#fieldFor(part.fields, name, key)
      if (!field) continue
      if (deeper.length === 0) return { answer: 'yes', via }
      const inner = this.#typeOf(field, part)
      return inner ? this.holds(inner, { ...key, path: deeper }) : { answer: 'perhaps', via: [field] }
    }
    return { answer: unseen.length > 0 ? 'perhaps' : 'no', via: unseen }
  }

  /** The types that a struct embeds, at any depth, and that none of the files declares. */
  unseenTypes(struct: Struct): GoName[] {
    return this.#layout(struct).missing
  }

  /** The keys that a struct has through one of its embedded fields. */
  keysThrough(struct: Struct, embedded: GoField): Key[] {
    const { parts } = this.#layout(struct)
    return parts.flatMap(({ struct: part, via }) => (via[0] === embedded ? keysOf(part.fields) : []))
  }

  #layout(struct: Struct): Layout {
    const known = this.#layouts.get(struct.fields)
    if (known) return known
    const layout: Layout = { parts: [{ struct, via: [] }], unseen: [], missing: [] }
    for (const { struct: part, via } of layout.parts) {
      for (const embedded of this.#index(part.fields).inline) {
        if (layout.parts.length + layout.unseen.length > MAX_EMBEDDED) break
        const [inner, entry] = [this.#typeOf(embedded, part), via[0] ?? embedded]
        if (inner) layout.parts.push({ struct: inner, via: [entry] })
        else if (!WELL_KNOWN.test(embedded.type)) {
          layout.unseen.push(entry)
          layout.missing.push(typeNameOf(embedded, part))
        }
      }
    }
    this.#layouts.set(struct.fields, layout)
    return layout
  }

  /** The struct that a field of `owner` has for its type, if the change shows it. */
  #typeOf(field: GoField, owner: Struct): Struct | undefined {
    if (field.fields) return { ...owner, fields: field.fields }
    const { name, directories } = typeNameOf(field, owner)
    return directories.map((place) => this.find(place, name)[0]).find((struct) => struct !== undefined)
  }

  #fieldFor(fields: readonly GoField[], name: string, { formats, field }: Key): GoField | undefined {
    const { tagged, named } = this.#index(fields)
    // Where a tag gives no name, decoders take the field's own, in any case.
    const fallback = named.get(name.toLowerCase())
    const isImplied = (each: GoField | undefined): boolean => formats.every((format) => !each?.tags.get(format))
    const isSpeltOut =
      isImplied(field) && formats.every((format) => fallback?.tags.get(format)?.toLowerCase() === name.toLowerCase())
    return tagged.get(name) ?? (isImplied(fallback) || isSpeltOut ? fallback : undefined)
  }

  #index(fields: readonly GoField[]): Index {
    const known = this.#indexes.get(fields)
    if (known) return known
    const plain = fields.filter(({ isInline }) => !isInline)
    const index = {
      tagged: new Map(plain.flatMap((field) => Array.from(field.tags.values(), (name) => [name, field] as const))),
      named: new Map(plain.map((field) => [field.name.toLowerCase(), field])),
      inline: fields.filter(({ isInline }) => isInline),
    }
    this.#indexes.set(fields, index)
    return index
  }
}

function typeNameOf({ type }: GoField, owner: Struct): GoName {
  const [first = '', second] = type.split('.')
  const imported = importedDirectories(owner.imports.get(first) ?? '').filter((place) => place !== owner.directory)
  return { name: second ?? first, directories: second ? imported : [owner.directory] }
}

export interface KeyLookup {
  readonly answer: 'yes' | 'perhaps' | 'no'
  /** The struct's own fields through which it does, or may. */
  readonly via: readonly GoField[]
}

/** A struct and all that it embeds, each with the struct's own field that leads there. */
interface Layout {
  readonly parts: { readonly struct: Struct; readonly via: readonly GoField[] }[]
  readonly unseen: GoField[]
  readonly missing: GoName[]
}

interface Index {
  readonly tagged: ReadonlyMap<string, GoField>
  readonly named: ReadonlyMap<string, GoField>
  readonly inline: readonly GoField[]
}

/** The keys that tags declare, with those of structs written in place after their holder's. */
export function keysOf(fields: readonly GoField[], above: readonly string[] = []): Key[] {
  return fields.flatMap((field) => {
    if (field.isInline) return keysOf(field.fields ?? [], above)
    const names = Array.from(field.tags, ([format, name]) => ({ format, name: name || field.name }))
    const distinct = [...new Set(names.map(({ name }) => name))].filter((name) => name !== '-')
    const own = distinct.map((name) => ({
      path: [...above, name],
      formats: names.filter((tag) => tag.name === name).map(({ format }) => format),
      field,
    }))
    return [...own, ...(own[0] ? keysOf(field.fields ?? [], own[0].path) : [])]
  })
}
