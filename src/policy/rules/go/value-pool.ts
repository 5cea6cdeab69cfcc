import { groupBy } from '../../../core/grouping.js'
import { unseen, type Value } from '../../formats/go/values.js'
import { type GoFile, type GoName, type GoVersions, importedDirectories, packageOf } from './sources.js'

/** One side of a file. */
export interface Home {
  readonly file: GoVersions
  readonly parsed: GoFile
  readonly directory: string
}

/** Where a value is written: in a file, and perhaps in a wrapper that one call has given its arguments. */
export interface Place {
  readonly home: Home
  readonly call?: { readonly owner: string; readonly values: readonly Value[]; readonly home: Home }
}

export interface Items {
  readonly known: string[]
  /** The expressions that stand for any others. */
  readonly unknown: string[]
}

/** Stands for a part of a string that cannot be worked out. */
export const UNKNOWN = '*'

/** Constants can be circular, or double at each step. */
const MAX_STEPS = 1000
const MAX_LENGTH = 300

/** Works out values on one side of a change, whichever file each constant is in. */
export class ValuePool {
  readonly homes: readonly Home[]
  /** The names that were asked for, and that none of the files declares. Its users take them away as they go. */
  readonly missing: GoName[] = []
  readonly #constants: ReadonlyMap<string, readonly { readonly value: Value; readonly home: Home }[]>
  #steps = 0

  constructor(files: readonly GoVersions[], side: 'base' | 'head') {
    this.homes = homesOf(files, side)
    const constants = this.homes.flatMap((home) =>
      Array.from(home.parsed.constants, ([name, value]) => ({ name, value, home })),
    )
    this.#constants = groupBy(constants, ({ name, home }) => `${home.directory} ${name}`)
  }

  text(value: Value, place: Place): string {
    this.#steps = 0
    return this.#text(value, place)
  }

  items(value: Value, place: Place): Items {
    this.#steps = 0
    const items: Items = { known: [], unknown: [] }
    const add = (written: Value, where: Place): void => {
      const [item, at] = this.#follow(written, where)
      if (typeof item !== 'string' && item.kind === 'list') {
        for (const part of item.parts) add(part, at)
        return
      }
      const text = this.#text(item, at)
      if (text.includes(UNKNOWN)) items.unknown.push(JSON.stringify(item))
      else if (text !== '') items.known.push(text)
    }
    add(value, place)
    return items
  }

  #text(written: Value, where: Place): string {
    const [value, place] = this.#follow(written, where)
    if (typeof value === 'string') return value
    if (value.kind !== 'sum' && value.kind !== 'joined') return UNKNOWN
    const texts = value.parts.map((part) => this.#text(part, place))
    const text = value.kind === 'sum' ? texts.join('') : texts.filter(Boolean).join('_')
    return text.length > MAX_LENGTH ? UNKNOWN : text
  }

  /** What a constant or a parameter stands for, or else the value itself. */
  #follow(value: Value, place: Place): [Value, Place] {
    if (++this.#steps > MAX_STEPS) return [unseen(), place]
    if (typeof value === 'string') return [value, place]
    if (value.kind === 'parameter' && place.call?.owner === value.owner) {
      const { values, home } = place.call
      const given = value.isVariadic
        ? ({ kind: 'list', parts: values.slice(value.index) } as const)
        : values[value.index]
      return given === undefined ? [value, place] : this.#follow(given, { home })
    }
    if (value.kind !== 'constant') return [value, place]
    const [first = '', second] = value.name.split('.')
    const name = second ?? first
    const directories = packagesFor(place.home, second && place.home.parsed.imports.get(first))
    const [found] = directories.flatMap((directory) => this.#constants.get(`${directory} ${name}`) ?? [])
    if (found) return this.#follow(found.value, { home: found.home })
    this.missing.push({ name, directories })
    return [value, place]
  }
}

export function homesOf(files: readonly GoVersions[], side: 'base' | 'head'): Home[] {
  return files.flatMap((file): Home[] => {
    const parsed = file[side]
    return parsed ? [{ file, parsed, directory: packageOf(side === 'base' ? file.basePath : file.path) }] : []
  })
}

/** The directories that may hold an imported package, or without an import, the file's own. */
export function packagesFor({ directory }: Home, importPath: string | undefined): string[] {
  return importPath ? importedDirectories(importPath).filter((each) => each !== directory) : [directory]
}

/** Whether a name with unknown parts may turn out to be this one. An unknown part may be empty. */
export function maySpell(pattern: string, name: string): boolean {
  const [first = '', ...rest] = pattern.split(/_?\*[*_]*/)
  const last = rest.pop()
  if (last === undefined) return pattern === name
  return name.startsWith(first) && name.endsWith(last) && rest.every((part) => name.includes(part))
}
