import { isExported } from '../../formats/go/structs.js'
import { groupBy } from './grouping.js'
import { type Key, keysOf, type Struct, type StructPool } from './struct-pool.js'

/** A key that a remaining struct no longer declares. */
export interface LostKey {
  readonly name: string
  readonly was: Struct
  readonly now: Struct
  readonly line: number
  /** What the same Go field is now written as. */
  readonly renamedTo?: string
  /** A type that is newly embedded, or newly the holder's, and may hold it. */
  readonly heir?: string
}

/** Looking for each vanished struct among all new ones would take quadratic time. */
const MAX_CANDIDATES = 50

export const USERS_DIRECTORY = /(^|\/)(apis?|config)(\/|$)/
export const USERS_NAME = /(Config|Configuration|Options|Settings|Spec)\b/

/** Most tagged structs are responses, patches or reports, which nobody keeps in a file. */
export function isWrittenByUsers({ name, directory }: Struct): boolean {
  return isExported(name) && (USERS_DIRECTORY.test(directory) || USERS_NAME.test(name))
}

export function lostKeys(was: Struct, head: StructPool): LostKey[] {
  const declarations = head.find(was.directory, was.name).slice(0, MAX_CANDIDATES)
  const now = declarations.find(({ file }) => file === was.file) ?? declarations[0]
  if (!now) return []
  const oldTypes = new Set(was.fields.map(({ isInline, name, type }) => `${isInline || name} ${type}`))
  const lines = linesAtHead(was, now)
  const byGoName = new Map(keysOf(now.fields).map((key) => [goPath(key), key]))
  const reported = new Set<string>()

  return keysOf(was.fields).flatMap((key): LostKey[] => {
    const name = key.path.join('.')
    if (reported.has(key.path.slice(0, -1).join('.'))) {
      reported.add(name)
      return []
    }
    const holdings = declarations.map((struct) => head.holds(struct, key))
    const heir = holdings
      .flatMap(({ via }) => via)
      .find(({ isInline, name: holder, type }) => !oldTypes.has(`${isInline || holder} ${type}`))
    const isKept = holdings.some(({ answer }) => answer === 'yes')
    // An alias of a type that has the key is a struct that was renamed or moved.
    if (isKept && (!heir || heir.line === now.line)) return []
    reported.add(name)
    const same = byGoName.get(goPath(key))
    const line = heir?.line ?? same?.field.line ?? lines.get(key.field.line) ?? now.line
    const renamedTo = same?.formats.some((format) => key.formats.includes(format)) ? same.path.join('.') : undefined
    return [{ name, was, now, line, ...(heir && { heir: heir.type }), ...(renamedTo && { renamedTo }) }]
  })
}

/** Structs that are gone, other than those that were renamed or moved with all their keys. */
export function vanished(structs: readonly Struct[], base: StructPool, head: StructPool): Struct[] {
  const arrivals = head.all.filter(({ directory, name }) => base.find(directory, name).length === 0)
  const byName = groupBy(arrivals, ({ name }) => name)
  const byKey = groupBy(
    arrivals.flatMap((struct) => keysOf(struct.fields).map(({ path }) => ({ struct, name: path.join('.') }))),
    ({ name }) => name,
  )
  return structs.filter((was) => {
    const keys = keysOf(was.fields)
    if (keys.length === 0 || head.find(was.directory, was.name).length > 0) return false
    const candidates = [
      ...(byName.get(was.name)?.slice(0, MAX_CANDIDATES) ?? []),
      ...(byKey.get(keys[0]?.path.join('.') ?? '')?.slice(0, MAX_CANDIDATES) ?? []).map(({ struct }) => struct),
    ]
    return !candidates.some((struct) => keys.every((key) => head.holds(struct, key).answer === 'yes'))
  })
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
