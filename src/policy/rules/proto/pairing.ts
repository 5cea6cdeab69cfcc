import { type ProtoFile, qualified } from '../../formats/proto-model.js'
import type { Versions } from '../../rule.js'
import type { Defined } from './symbols.js'

export interface Pairing {
  readonly pairs: readonly (readonly [base: Defined, head: Defined])[]
  readonly added: readonly Defined[]
  /** Each with its file's head, if there is one. */
  readonly gone: readonly (Defined & { readonly home: ProtoFile | undefined })[]
  readonly renamedPackages: readonly (readonly [base: ProtoFile, head: ProtoFile])[]
}

type Identity = (defined: Defined) => string | undefined

/** Finds what became of each definition, wherever in the change it went. */
export function pairDefinitions(versions: readonly Versions<ProtoFile>[]): Pairing {
  const homes = headsByBase(versions)
  const bases = new Set(versions.flatMap(({ base }) => definedIn(base)))
  const heads = new Set(versions.flatMap(({ head }) => definedIn(head)))
  const atHead = new Set(Array.from(heads, byName))
  const pairs: [Defined, Defined][] = []

  const pairBy = (ofBase: Identity, ofHead: Identity): void => {
    const waiting = new Map<string | undefined, Defined[]>()
    for (const head of [...heads].reverse()) {
      const alike = waiting.get(ofHead(head))
      if (alike) alike.push(head)
      else waiting.set(ofHead(head), [head])
    }
    waiting.delete(undefined)
    for (const base of bases) {
      const head = waiting.get(ofBase(base))?.pop()
      if (head && bases.delete(base) && heads.delete(head)) pairs.push([base, head])
    }
  }
  const pairInPlace = (identity: Identity): void => {
    const at = (file: ProtoFile | undefined, id: string | undefined): string | undefined =>
      file && id && `${id} ${file.path}`
    pairBy(
      (base) => at(homes.get(base.file), identity(base)),
      (head) => at(head.file, identity(head)),
    )
  }
  // Copies of a schema share their names, so each is matched within its own file first.
  for (const identity of [byNumber, byName]) pairInPlace(identity)
  for (const identity of [byNumber, byName]) pairBy(identity, identity)
  const movedOn = new Set(Array.from(bases, ({ file }) => file))
  pairInPlace(({ definition }) => `${definition.kind} ${definition.name}`)

  const carried = new Set(pairs.filter(([base, head]) => base.name !== head.name).map(([{ file }]) => file))
  const renamedPackages = [...homes].filter(([base, head]) => {
    // Git takes any two similar files for a rename, so one that was moved must also have kept a definition.
    const isSameFile = base.path === head.path && (movedOn.has(base) || base.definitions.length === 0)
    return base.package !== head.package && (isSameFile || carried.has(base))
  })
  const gone = Array.from(bases, (base) => ({ ...base, home: homes.get(base.file) }))
  // Deleting one copy of a schema removes nothing.
  return {
    pairs,
    added: [...heads],
    gone: gone.filter((base) => base.home || !atHead.has(byName(base))),
    renamedPackages,
  }
}

/** A file that was moved and edited can be listed as one removed and one added, with the same definitions. */
function headsByBase(versions: readonly Versions<ProtoFile>[]): Map<ProtoFile, ProtoFile> {
  const contents = ({ definitions }: ProtoFile): string => String(definitions.map(({ name }) => name).sort())
  const added = new Map(versions.flatMap(({ base, head }) => (head && !base ? [[contents(head), head] as const] : [])))
  added.delete('')
  return new Map(
    versions.flatMap(({ base, head }) => {
      const home = base && (head ?? added.get(contents(base)))
      if (base && !head) added.delete(contents(base))
      return home ? [[base, home] as const] : []
    }),
  )
}

function definedIn(file: ProtoFile | undefined): Defined[] {
  return (
    file?.definitions.map((definition) => ({ file, definition, name: qualified(file.package, definition.name) })) ?? []
  )
}

function byName({ definition, name }: Defined): string {
  return `${definition.kind} ${name}`
}

/** An extension is a field, which its number identifies. */
function byNumber({ definition, file }: Defined): string | undefined {
  if (definition.kind !== 'extension') return undefined
  return `${file.package} ${definition.extendee.text} ${definition.field.number}`
}
