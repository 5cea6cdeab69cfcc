import { UNREADABLE } from '../tree.js'
import { readModule } from './read-module.js'
import type { Module } from './summary.js'
import { prefetch, type Workspace } from './workspace.js'

const FILES_IN_REQUEST = 50
/** A package of up to this many files is fetched in one round. */
const SMALL = 150
/** Past this many files, only the imports that can lead to a changed file's names are followed. */
const LARGE = 400

export interface Modules {
  readonly byPath: ReadonlyMap<string, Module>
  /** By importer and specifier. A file that is not among the modules was not read, or could not be. */
  readonly links: ReadonlyMap<string, ReadonlyMap<string, string>>
  /** Whether all that the entries need was read. */
  readonly isWhole: boolean
}

interface Scope {
  /** Files that are likely to be needed. */
  readonly sources: readonly string[]
  /** What the changed files export and import. */
  readonly names: ReadonlySet<string>
}

/** Reads the entries and what their exports need, a level of imports at a time. */
export async function loadModules(workspace: Workspace, entries: readonly string[], scope: Scope): Promise<Modules> {
  const { tree } = workspace
  const [byPath, links] = [new Map<string, Module>(), new Map<string, Map<string, string>>()]
  const seen = new Set(entries)
  const unfetched = new Set(scope.sources.filter((path) => !tree.isChanged(path)))
  let isWhole = true

  for (let level = [...seen]; level.length > 0; ) {
    // A request costs the same however full it is, so its spare room takes files that the next level may need.
    const needed = level.filter((path) => unfetched.delete(path)).length
    const room =
      scope.sources.length <= SMALL ? SMALL : (FILES_IN_REQUEST - (needed % FILES_IN_REQUEST)) % FILES_IN_REQUEST
    const spare = [...unfetched].slice(0, room).filter((path) => unfetched.delete(path))
    const [parsed] = await Promise.all([tree.parseAll(level, readModule), ...spare.map((path) => prefetch(tree, path))])

    const next = await Promise.all(
      [...parsed].flatMap(([path, module]) => {
        if (module === UNREADABLE) return []
        const targets = new Map<string, string>()
        byPath.set(path, module)
        links.set(path, targets)
        const stars = new Set(module.stars.map(({ target }) => target))
        return module.imports.map(async (reference) => {
          const { from = '', names } = reference
          const target = await workspace.resolve(from, path, stars.has(reference))
          if (!target) return []
          targets.set(from, target)
          const matters = names[0] === undefined || scope.names.has(names[0]) || tree.isChanged(target)
          return [{ target, matters }]
        })
      }),
    )
    const unseen = next.flat().filter(({ target }) => !seen.has(target))
    if (seen.size + new Set(unseen.map(({ target }) => target)).size > LARGE) isWhole = false
    level = [...new Set(unseen.filter(({ matters }) => isWhole || matters).map(({ target }) => target))]
    for (const path of level) seen.add(path)
  }
  return { byPath, links, isWhole }
}
