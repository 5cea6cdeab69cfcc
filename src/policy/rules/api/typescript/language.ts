import { code } from '../../../../core/text.js'
import { configuredPaths } from '../../../scope.js'
import type { Export, Language } from '../model.js'
import { type Tree, UNREADABLE } from '../tree.js'
import { mismatch } from './assignability.js'
import { type Entry, SOURCE } from './layout.js'
import { loadModules } from './load.js'
import { readManifest } from './manifest.js'
import { outlineOf } from './outline.js'
import { Program } from './program.js'
import { readModule } from './read-module.js'
import { narrowedDefaults } from './signatures.js'
import { EXPERIMENTAL, symbolOf } from './symbols.js'
import type { ApiType } from './types.js'
import { Usage } from './usage.js'
import { Workspace } from './workspace.js'

interface Root extends Entry {
  /** The package and the pattern that make it an entry, for one that the manifest does not name. */
  readonly origin?: string
}

interface Side {
  readonly workspace: Workspace
  readonly roots: readonly Root[]
  readonly sources: readonly string[]
  /** Every import path that a manifest names, whether or not its source was found. */
  readonly listed: ReadonlySet<string>
}

export const language: Language<ApiType> = {
  async outline(tree, path) {
    if (SOURCE.test(path)) {
      const module = await tree.peek(path, readModule)
      return module && module !== UNREADABLE ? outlineOf(module) : undefined
    }
    const manifest = await tree.peek(path, readManifest)
    return manifest && manifest !== UNREADABLE
      ? Array.from(manifest.exports, (each) => JSON.stringify(each))
      : undefined
  },

  /** A workspace is read as one, so that a name that several of its packages export gets one finding. */
  async packages(trees, changed, settings) {
    const files = [...new Set(changed.flatMap(({ path, previousPath = path }) => [path, previousPath]))]
    const isPublic = configuredPaths(settings.public ?? [])
    let both: Promise<[Side, Side, Set<string>]> | undefined

    const read = async (tree: Tree): Promise<Export<ApiType>[]> => {
      const [before, after] = [trees.base.forPackage(), trees.head.forPackage()]
      both ??= Promise.all([
        sideOf(before, files, isPublic),
        sideOf(after, files, isPublic),
        namesIn([before, after], files),
      ])
      const [base, head, names] = await both
      const { workspace, roots, sources } = tree.side === 'base' ? base : head
      if (roots.length === 0) return []
      if (tree.side === 'base') skipLostEntries(base, head, tree)
      const modules = await loadModules(
        workspace,
        roots.map(({ path }) => path),
        { sources, names, changed: files },
      )
      const program = new Program(tree.side, modules)
      Usage.of(program).trace(new Map(roots.map(({ name, path }) => [name, program.module(path)])))
      const origins = new Set(['public', ...head.roots.map(({ origin }) => origin)])
      return roots.map(({ name, path, origin }) => ({
        name,
        symbol: symbolOf(program.module(path)),
        isInManifest: origin === undefined || !origins.has(origin),
        isExperimental: EXPERIMENTAL.test(name),
      }))
    }
    return [{ files: changed.map(({ path }) => path), read }]
  },

  qualify: ([module = '', ...names]) =>
    names.length > 0 ? `${code(names.join('.').replace(/\.(?=[[(])/g, ''))} in ${code(module)}` : code(module),

  mismatch,
  differences: narrowedDefaults,
}

async function sideOf(tree: Tree, files: readonly string[], isPublic: (path: string) => boolean): Promise<Side> {
  const workspace = await Workspace.of(tree, files)
  const libraries = await Promise.all(
    workspace.librariesOf(files).map(async (manifest) => {
      const sources = workspace.sourcesOf(manifest)
      const entries = (await workspace.layoutOf(manifest)).entries(sources)
      const roots = entries.map(
        (entry): Root => ({ ...entry, origin: entry.pattern && `${manifest.name} ${entry.pattern}` }),
      )
      const listed = [...manifest.exports].flatMap(([key, targets]) =>
        targets.length > 0 ? [manifest.name + key.slice(1)] : [],
      )
      return { roots, listed, sources: roots.length > 0 ? sources : [] }
    }),
  )
  const configured = [...workspace.paths].filter((path) => SOURCE.test(path) && isPublic(path))
  return {
    workspace,
    roots: [
      ...libraries.flatMap(({ roots }) => roots),
      ...configured.map((path) => ({ name: path, path, origin: 'public' })),
    ],
    sources: libraries.flatMap(({ sources }) => sources),
    listed: new Set(libraries.flatMap(({ listed }) => listed)),
  }
}

function skipLostEntries(base: Side, head: Side, tree: Tree): void {
  const found = new Set(head.roots.map(({ name }) => name))
  for (const { name, path } of base.roots) {
    if (found.has(name) || !head.listed.has(name) || !tree.isChanged(path)) continue
    tree.skip(path, `It was not checked: the source of ${code(name)} can no longer be found.`)
  }
}

/** The names by which other modules may reach what these files declare, and those that they take from others. */
async function namesIn(trees: readonly Tree[], files: readonly string[]): Promise<Set<string>> {
  const sources = files.filter((path) => SOURCE.test(path))
  const names = trees.flatMap((tree) =>
    sources.map(async (path) => {
      const module = (await tree.paths()).has(path) ? await tree.peek(path, readModule) : undefined
      if (!module || module === UNREADABLE) return []
      const own = [...module.exports.keys(), ...module.imports.flatMap((each) => each.names)]
      return own.filter((name) => name !== 'default')
    }),
  )
  return new Set((await Promise.all(names)).flat())
}
