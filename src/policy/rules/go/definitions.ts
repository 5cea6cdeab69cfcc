import { LineMap } from '../../line-map.js'
import { type GoName, type GoSources, type GoVersions, packageOf } from './sources.js'
import { type Home, ValuePool } from './value-pool.js'

/** A feature gate or a metric. */
export interface Definition {
  /** With `*` for each part that cannot be worked out. */
  readonly name: string
  readonly home: Home
  readonly line: number
  /** What users rely on besides its name. If the head still has all of these, nothing is lost. */
  readonly traits: readonly string[]
  /** What would have to be read to know all about it. */
  readonly missing: readonly GoName[]
}

export interface Kind<Found extends Definition> {
  /** True of every file that defines one. */
  readonly about: RegExp
  /** Whether a constant is likely to name one, so that a new value for it is worth reading its package. */
  mayName(constant: string, path: string, text: string): boolean
  read(pool: ValuePool): Found[]
}

export interface Sides<Found> {
  readonly base: readonly Found[]
  readonly head: readonly Found[]
  /** False if what seems gone may be in a file that was skipped. */
  readonly isComplete: boolean
  /** Where a finding about a definition of that side belongs: always in a file that the change touches. */
  place(definition: Definition, side: 'base' | 'head'): { path: string; line: number }
}

const MAX_ROUNDS = 3
const CONSTANT = /^[ \t]*(?:const |var )?(\w+)(?: +[\w.]+)? *= *(?:[\w.]+\()?"([\w.:-]*)"/gm
const DECLARED = /^(?:func (?:\([^()]*\) )?|const |var |\t)(\w+)(?=[([]| +(?:[\w.]+ +)?=)/gm

/** The definitions on each side of a change. Untouched files are read only if one of the base's is not in the head. */
export async function definitions<Found extends Definition>(
  sources: GoSources,
  kind: Kind<Found>,
): Promise<Sides<Found> | undefined> {
  const edits = sources.texts.flatMap((file) => editedConstants(file, kind))
  const isAbout = (text: string): boolean => kind.about.test(text)
  if (edits.length === 0 && !sources.texts.some(({ base }) => base !== undefined && isAbout(base))) return undefined

  const users = await sources.untouched(edits, (text) => (isAbout(text) ? (text.match(/\w+/g) ?? []) : []))
  const others = new Map(users.map((file) => [file.path, file]))
  const wanted = new Set(edits.map(({ name }) => name))
  const asked = new Set<string>()
  const isNew = ({ name, directories }: GoName): boolean => asked.size < asked.add(`${directories[0]} ${name}`).size

  let repeatedRound = -1
  for (let round = 0; ; ) {
    const { files, isComplete } = await sources.parse(
      (text) => isAbout(text) || (wanted.size > 0 && declaredIn(text).some((name) => wanted.has(name))),
    )
    const all = [...files, ...others.values()]
    const [base, head] = [kind.read(new ValuePool(all, 'base')), kind.read(new ValuePool(all, 'head'))]
    // The change's own files cost nothing, and a constant in one may have a new value.
    const before = wanted.size
    for (const { missing } of [...base, ...head]) for (const { name } of missing) wanted.add(name)
    if (wanted.size > before && round < MAX_ROUNDS && repeatedRound < round) {
      repeatedRound = round
      continue
    }

    const [lost, gained] = [without(base, head), without(head, base)]
    if (lost.length === 0) return undefined
    // A twin in an untouched file, as for another operating system, keeps a name alive.
    const twins = lost.map(({ home }) => ({ name: '', directories: [home.directory] }))
    const names = [...twins, ...[...lost, ...gained].flatMap(({ missing }) => missing)].filter(isNew)
    const found = await sources.untouched(++round > MAX_ROUNDS ? [] : names, (text) => [
      ...declaredIn(text),
      ...(isAbout(text) ? [''] : []),
    ])
    const more = found.filter(({ path }) => !others.has(path))
    if (more.length === 0) return { base, head, isComplete, place: placer(sources, edits) }
    for (const file of more) others.set(file.path, file)
  }
}

function without<Found extends Definition>(all: readonly Found[], others: readonly Found[]): Found[] {
  const idsOf = ({ name, traits, home, missing }: Found): string[] =>
    ['', ...traits, ...missing.map((each) => `${each.directories[0]}.${each.name}`)].map((trait) =>
      JSON.stringify([home.directory, name, trait]),
    )
  const ids = new Set(others.flatMap(idsOf))
  return all.filter((definition) => !idsOf(definition).every((id) => ids.has(id)))
}

function declaredIn(text: string): string[] {
  return Array.from(text.matchAll(DECLARED), ([, name = '']) => name)
}

interface Edit extends GoName {
  readonly path: string
  readonly line: number
}

/** Constants that get a new value, which renames things in files that the change leaves alone. */
function editedConstants({ path, base, head }: GoVersions<string>, kind: Kind<Definition>): Edit[] {
  if (base === undefined || head === undefined) return []
  const byName = (text: string): Map<string, RegExpExecArray> =>
    new Map(Array.from(text.matchAll(CONSTANT), (match) => [match[1] ?? '', match]))
  const was = byName(base)
  const edited = [...byName(head)].filter(([name, [, , value]]) => (was.get(name)?.[2] ?? value) !== value)
  return edited
    .slice(0, 100)
    .filter(([name]) => kind.mayName(name, path, head))
    .map(([name, { index }]) => {
      return { name, directories: [packageOf(path)], path, line: head.slice(0, index).split('\n').length }
    })
}

function placer(sources: GoSources, edits: readonly Edit[]): Sides<Definition>['place'] {
  const texts = new Map(sources.texts.map((file) => [file.path, file]))
  const maps = new Map<string, LineMap>()
  return ({ home: { file, directory }, line }, side) => {
    const { path } = file
    const text = texts.get(path)
    if (!text) {
      const edit = edits.find(({ directories }) => directories[0] === directory) ?? edits[0]
      return { path: edit?.path ?? sources.texts[0]?.path ?? path, line: edit?.line ?? 1 }
    }
    if (side === 'head') return { path, line }
    const map = maps.get(path) ?? new LineMap(text.base ?? '', text.head ?? '')
    maps.set(path, map)
    return { path, line: map.atHead(line) }
  }
}
