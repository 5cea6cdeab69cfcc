import { directoriesOf } from '../../../../core/tags.js'
import { UNREADABLE } from '../tree.js'
import { readModule } from './read-module.js'
import type { Module, Reference } from './summary.js'
import type { Workspace } from './workspace.js'

const FILES_IN_REQUEST = 50
/** A package of up to this many files is fetched in one round. */
const SMALL = 200
/** Past this many files, only the imports that can lead to a changed file are followed. */
const LARGE = 300
const BUILT = /(?:\b(?:const|let) [\w$]+: |\bas |\bsatisfies |\): (?:Promise<)?)([A-Z][\w$]*)/g

export interface Modules {
  readonly byPath: ReadonlyMap<string, Module>
  /** By importer and specifier. A file that is not among the modules was not read, or could not be. */
  readonly links: ReadonlyMap<string, ReadonlyMap<string, string>>
  /** The types that the code makes values of, which users may receive through an inferred type. */
  readonly built: ReadonlySet<string>
  /** How much was read: every source file, all that the exports need, or only what is near the change. */
  readonly extent: 'sources' | 'exports' | 'change'
}

interface Focus {
  /** Files that are likely to be needed. */
  readonly sources: readonly string[]
  /** How many there are at the base. Both sides go by it, so that they leave out the same files. */
  readonly size: number
  readonly changed: readonly string[]
  /** What the changed files export and import. */
  readonly names: ReadonlySet<string>
}

function typesBuiltIn(text: string, path: string): string[] {
  return /(?<!\.d)\.[cm]?tsx?$/.test(path)
    ? [...new Set(Array.from(text.matchAll(BUILT), ([, name = '']) => name))]
    : []
}

/** Reads the entries and what their exports need, a level of imports at a time. */
export async function loadModules(workspace: Workspace, entries: readonly string[], focus: Focus): Promise<Modules> {
  const { tree } = workspace
  const [byPath, links] = [new Map<string, Module>(), new Map<string, Map<string, string>>()]
  const [seen, unfetched, built] = [new Set(entries), new Set(focus.sources), new Set<string>()]
  const folders = new Set(['', ...focus.changed.flatMap(directoriesOf)])
  let isPartial = false

  const follow = async (
    path: string,
    module: Module,
    reference: Reference,
    isStar: boolean,
  ): Promise<[string, boolean][]> => {
    const { from = '', names } = reference
    const target = await workspace.resolve(from, path, isStar)
    if (!target) return []
    // Of a long list of `export *`, only the changed files and the folders that hold them can matter.
    const isLong = isStar && module.stars.length > FILES_IN_REQUEST && focus.size > LARGE && !tree.isChanged(path)
    if (isLong && !tree.isChanged(target) && !folders.has(target.replace(/(\/index)?(\.d)?\.\w+$/, ''))) {
      isPartial = true
      return []
    }
    links.get(path)?.set(from, target)
    return [[target, names[0] === undefined || focus.names.has(names[0]) || tree.isChanged(target)]]
  }

  for (let level = [...seen]; level.length > 0; ) {
    // A request costs the same however full it is, so its spare room takes files that the next level may need.
    const needed = level.filter((path) => unfetched.delete(path) && !tree.isChanged(path)).length
    const room =
      focus.sources.length <= SMALL ? SMALL : (FILES_IN_REQUEST - (needed % FILES_IN_REQUEST)) % FILES_IN_REQUEST
    const spare = room > 0 ? [...unfetched].slice(0, room).filter((path) => unfetched.delete(path)) : []
    const [parsed, ...scanned] = await Promise.all([
      tree.parseAll(level, readModule),
      ...[...level, ...spare].map((path) => tree.peek(path, typesBuiltIn)),
    ])
    for (const name of scanned.flat()) if (typeof name === 'string') built.add(name)

    const next = [...parsed].flatMap(([path, module]) => {
      if (module === UNREADABLE) return []
      byPath.set(path, module)
      links.set(path, new Map())
      const stars = new Set(module.stars.map(({ target }) => target))
      return module.imports.map((reference) => follow(path, module, reference, stars.has(reference)))
    })
    const unseen = (await Promise.all(next)).flat().filter(([target]) => !seen.has(target))
    const isLarge = seen.size + new Set(unseen.map(([target]) => target)).size > LARGE
    isPartial ||= isLarge
    level = [...new Set(unseen.flatMap(([target, matters]) => (matters || !isLarge ? [target] : [])))]
    for (const path of level) seen.add(path)
  }
  return { byPath, links, built, extent: isPartial ? 'change' : unfetched.size > 0 ? 'exports' : 'sources' }
}
