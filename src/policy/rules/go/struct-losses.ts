import { type GoField, isExported } from '../../formats/go/structs.js'
import type { GoName } from './sources.js'
import { type Key, keysOf, type Struct, type StructPool } from './struct-pool.js'

/** A key that a remaining struct no longer declares. */
export interface LostKey {
  readonly name: string
  readonly was: Struct
  readonly now: Struct
  readonly line: number
  /** What the same Go field is now written as. */
  readonly renamedTo: string | undefined
  /** Another type that may now take it, such as one that is newly embedded. */
  readonly heir: string | undefined
}

/** Looking for each vanished struct among all new ones would take quadratic time. */
const MAX_CANDIDATES = 50
const MAX_DECLARATIONS = 5
/** The types that an API server converts its versions through. They are never serialised, so they need no tags. */
const HUB_DIRECTORY = /(^|\/)internal\/apis\//
/** A private struct that a file is decoded into, beside the public one. */
const DECODES = /json|yaml|toml|raw|legacy|compat/i

const USERS_DIRECTORY = /(^|\/)(apis?|config)(\/|$)/
const USERS_NAME = /(Config|Configuration|Options|Settings|Spec)$/

/** Most tagged structs are responses, patches or reports, which nobody keeps in a file. */
export function isWrittenByUsers({ name, directory }: Pick<Struct, 'name' | 'directory'>): boolean {
  return isExported(name) && (USERS_DIRECTORY.test(directory) || USERS_NAME.test(name))
}

/** Compares the structs of a change's two sides. */
export class StructLosses {
  /** Structs that the base lacked, by name and by each of their keys. */
  readonly #arrivals = new Map<string, Struct[]>()
  /** Unexported structs, by file and key, for the keys that they gain. */
  readonly #shadows = new Map<string, Struct>()

  constructor(
    private readonly base: StructPool,
    private readonly head: StructPool,
    private readonly isComplete: boolean,
  ) {
    for (const struct of head.all) {
      const [was] = base.find(struct.directory, struct.name)
      const keys = keysOf(struct.fields).map(nameOf)
      for (const clue of was ? [] : [struct.name, ...keys]) {
        const found = this.#arrivals.get(clue) ?? []
        if (found.length < MAX_CANDIDATES) this.#arrivals.set(clue, [...found, struct])
      }
      if (isExported(struct.name) || !DECODES.test(struct.name)) continue
      const had = new Set(keysOf(was?.fields ?? []).map(nameOf))
      for (const key of keys) if (!had.has(key)) this.#shadows.set(`${struct.file.path} ${key}`, struct)
    }
  }

  lostKeys(was: Struct): LostKey[] {
    const declarations = this.#declarations(was)
    const [now] = declarations
    if (!now) return []
    const oldFields = new Set(was.fields.map(signature))
    const lines = linesAtHead(was, now)
    const keys = keysOf(now.fields)
    const byGoName = new Map(keys.map((key) => [goPath(key), key]))
    const holders = new Map(keys.map((key) => [nameOf(key), key.field.line]))
    const untagged = new Set(now.fields.filter(({ tags }) => tags.size === 0).map(({ name }) => name))
    const lost = new Set<string>()

    const own = keysOf(was.fields)
    const names = new Set(own.map(nameOf))
    const inherited = this.#unembedded(was, now).flatMap((field) => this.base.keysThrough(was, field))
    const others = new Set(inherited.filter((key) => names.size < names.add(nameOf(key)).size))

    return [...own, ...others].flatMap((key): LostKey[] => {
      const [name, holder] = [nameOf(key), key.path.slice(0, -1).join('.')]
      if (HUB_DIRECTORY.test(was.directory) && !isVersioned(was) && untagged.has(key.field.name)) return []
      const holdings = declarations.map((struct) => this.head.holds(struct, key))
      const ways = holdings.flatMap(({ via }) => via)
      const isKept = holdings.some(({ answer }) => answer === 'yes')
      // What was embedded all along can have gained the key unseen only in a file that was skipped.
      const way = ways.find((field) => !oldFields.has(signature(field)) || (!isKept && !this.isComplete))
      if (isKept && (!way || now.isAlias || others.has(key))) return []
      lost.add(name)
      if (lost.has(holder)) return []

      const same = byGoName.get(goPath(key))
      const near = others.has(key) ? undefined : lines.get(key.field.line)
      const line = way?.line ?? same?.field.line ?? holders.get(holder) ?? near ?? now.line
      const decoder = now.file.head?.decoders.get(now.name)?.find(({ strings }) => strings.has(key.path.at(-1) ?? ''))
      const heir = way?.type ?? this.#shadows.get(`${now.file.path} ${name}`)?.name ?? decoder?.name
      const renamedTo = same?.formats.some((format) => key.formats.includes(format)) ? nameOf(same) : undefined
      return [{ name, was, now, line, heir, renamedTo }]
    })
  }

  /** The embedded types that the verdict on a struct depends on, and that the files at hand do not declare. */
  unseenTypes(was: Struct): GoName[] {
    const [now] = this.#declarations(was)
    if (!now) return []
    return [
      ...(this.#unembedded(was, now).length > 0 ? this.base.unseenTypes(was) : []),
      ...(this.lostKeys(was).length > 0 ? this.head.unseenTypes(now) : []),
    ]
  }

  /** What the head has under a struct's name, with the one in the same file first. */
  #declarations(was: Struct): Struct[] {
    const declarations = this.head.find(was.directory, was.name).slice(0, MAX_DECLARATIONS)
    return declarations.sort((a, b) => Number(b.file === was.file) - Number(a.file === was.file))
  }

  #unembedded(was: Struct, now: Struct): GoField[] {
    const kept = new Set(now.fields.map(signature))
    return was.fields.filter((field) => field.isInline && !field.fields && !kept.has(signature(field)))
  }

  /** True of a struct that is gone, unless it was renamed or moved with all its keys. */
  hasVanished(was: Struct): boolean {
    const keys = keysOf(was.fields)
    if (!keys[0] || this.head.find(was.directory, was.name).length > 0) return false
    const candidates = [was.name, nameOf(keys[0])].flatMap((clue) => this.#arrivals.get(clue) ?? [])
    return !candidates.some((struct) => keys.every((key) => this.head.holds(struct, key).answer === 'yes'))
  }
}

export function isVersioned({ directory }: Struct): boolean {
  return /(^|\/)v\d+((alpha|beta)\d+)?$/.test(directory)
}

function nameOf({ path }: Key): string {
  return path.join('.')
}

function signature({ isInline, name, type }: GoField): string {
  return isInline ? type : `${name} ${type}`
}

function goPath({ path, field }: Key): string {
  return [...path.slice(0, -1), field.name].join('.')
}

/** For each field's old line, where it is or would be: at the next field that is still there, else at the last. */
function linesAtHead(was: Struct, now: Struct): Map<number, number> {
  const kept = new Map(now.fields.map(({ name, line }) => [name, line]))
  const lines = new Map<number, number>()
  let next = now.fields.at(-1)?.line ?? now.line
  for (const { name, line } of was.fields.toReversed()) {
    next = kept.get(name) ?? next
    lines.set(line, next)
  }
  return lines
}
