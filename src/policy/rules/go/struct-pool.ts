import type { GoField } from '../../formats/go/structs.js'
import { type GoVersions, packageOf } from './sources.js'

/** A name under which a field is written. */
export interface Key {
  /** The names that lead to it through structs written in place, and its own. */
  readonly path: readonly string[]
  /** The tags that give it this name. */
  readonly formats: readonly string[]
  readonly field: GoField
}

export interface Struct {
  readonly directory: string
  readonly name: string
  readonly line: number
  readonly fields: readonly GoField[]
  readonly file: GoVersions
  readonly imports: ReadonlyMap<string, string>
}

const MAX_EMBEDDED = 50
/** These are embedded in every Kubernetes type, and hold no key of the project's. */
const WELL_KNOWN = /^(\w*[vV]1\.(Type|Object|List)Meta|sync\.\w+)$/

/** The structs of one side of a change, whichever file of its package each is in. */
export class StructPool {
  readonly all: Struct[]
  /** Build constraints let a package declare one name several times. */
  readonly #declarations = new Map<string, Struct[]>()
  readonly #holdings = new Map<readonly GoField[], Holdings>()

  constructor(files: readonly GoVersions[], side: 'base' | 'head') {
    this.all = files.flatMap((file) => {
      const directory = packageOf(side === 'base' ? file.basePath : file.path)
      const parsed = file[side]
      return parsed?.structs.map((struct) => ({ ...struct, directory, file, imports: parsed.imports })) ?? []
    })
    for (const struct of this.all) {
      const id = `${struct.directory} ${struct.name}`
      if (!this.#declarations.get(id)?.push(struct)) this.#declarations.set(id, [struct])
    }
  }

  find(directory: string, name: string): readonly Struct[] {
    return this.#declarations.get(`${directory} ${name}`) ?? []
  }

  /** The struct that a field of `owner` has for its type, if the change shows it. */
  typeOf(field: GoField, owner: Struct): Struct | undefined {
    if (field.fields) return { ...owner, fields: field.fields }
    const [first = '', second] = field.type.split('.')
    if (second === undefined) return this.find(owner.directory, first)[0]
    // An import path ends with the directory, but how much comes before it is in go.mod.
    const names = owner.imports.get(first)?.split('/').slice(-12) ?? []
    return names.flatMap((_, index) => this.find(names.slice(index).join('/'), second))[0]
  }

  /** Whether a struct takes a key: with a field of its own, through what it embeds, or perhaps through what is unseen. */
  holds(struct: Struct, key: Pick<Key, 'path' | 'formats'>): Holding {
    const [name = '', ...deeper] = key.path
    const queue: { struct: Struct; via?: GoField }[] = [{ struct }]
    const unseen: GoField[] = []
    for (const { struct: current, via } of queue) {
      const field = this.#fieldFor(current.fields, name, key.formats)
      if (field && deeper.length === 0) return { answer: 'yes', via: via ? [via] : [] }
      if (field) {
        const inner = this.typeOf(field, current)
        const holding = inner && this.holds(inner, { ...key, path: deeper })
        return holding ?? { answer: 'perhaps', via: [field] }
      }
      for (const embedded of this.#index(current.fields).inline.slice(0, MAX_EMBEDDED)) {
        const inner = queue.length < MAX_EMBEDDED ? this.typeOf(embedded, current) : undefined
        if (inner) queue.push({ struct: inner, via: via ?? embedded })
        else if (!WELL_KNOWN.test(embedded.type)) unseen.push(via ?? embedded)
      }
    }
    return { answer: unseen.length > 0 ? 'perhaps' : 'no', via: unseen }
  }

  #fieldFor(fields: readonly GoField[], name: string, formats: readonly string[]): GoField | undefined {
    const { tagged, named } = this.#index(fields)
    // Without a tag, encoders fall back on the field's own name, in any case.
    const fallback = named.get(name.toLowerCase())
    return tagged.get(name) ?? (formats.every((format) => !fallback?.tags.get(format)) ? fallback : undefined)
  }

  #index(fields: readonly GoField[]): Holdings {
    const plain = (): GoField[] => fields.filter(({ isInline }) => !isInline)
    const holdings = this.#holdings.get(fields) ?? {
      tagged: new Map(plain().flatMap((field) => Array.from(field.tags.values(), (name) => [name, field] as const))),
      named: new Map(plain().map((field) => [field.name.toLowerCase(), field])),
      inline: fields.filter(({ isInline }) => isInline),
    }
    this.#holdings.set(fields, holdings)
    return holdings
  }
}

export interface Holding {
  readonly answer: 'yes' | 'perhaps' | 'no'
  /** The struct's own fields through which it does, or may. */
  readonly via: readonly GoField[]
}

interface Holdings {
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
