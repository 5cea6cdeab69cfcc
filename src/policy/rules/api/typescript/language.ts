import { code } from '../../../../core/text.js'
import { configuredPaths } from '../../../scope.js'
import type { Export, Language } from '../model.js'
import { type Tree, type Trees, UNREADABLE } from '../tree.js'
import { Affected } from './affected.js'
import { mismatch } from './assignability.js'
import { type Entry, SOURCE } from './layout.js'
import { loadModules } from './load.js'
import { readManifest } from './manifest.js'
import { outlineOf } from './outline.js'
import { type Entity, Program } from './program.js'
import { readModule } from './read-module.js'
import { narrowedDefaults } from './signatures.js'
import { EXPERIMENTAL, moduleSymbol } from './symbols.js'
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
    let both: ReturnType<typeof readBoth> | undefined
    const read = async ({ side }: Tree): Promise<Export<ApiType>[]> =>
      (await (both ??= readBoth(trees, files, configuredPaths(settings.public ?? []))))[side]
    return [{ files: changed.map(({ path }) => path), read }]
  },

  qualify: ([module = '', ...names]) =>
    names.length > 0 ? `${code(names.join('.').replace(/\.(?=[[(])/g, ''))} in ${code(module)}` : code(module),

  mismatch,
  differences: narrowedDefaults,
}

async function readBoth(
  trees: Trees,
  files: readonly string[],
  isPublic: (path: string) => boolean,
): Promise<Record<Tree['side'], Export<ApiType>[]>> {
  const [before, after] = [trees.base.forPackage(), trees.head.forPackage()]
  const [base, head, names] = await Promise.all([
    sideOf(before, files, isPublic),
    sideOf(after, files, isPublic),
    namesIn([before, after], files),
  ])
  skipLostEntries(base, head, before)

  const load = async ({ workspace, roots, sources }: Side): Promise<[Program, Map<string, Entity>]> => {
    const modules = await loadModules(
      workspace,
      roots.map(({ path }) => path),
      { sources, size: base.sources.length, names, changed: files },
    )
    const program = new Program(workspace.tree.side, modules)
    const entries = new Map(roots.map(({ name, path }) => [name, program.module(path)]))
    Usage.of(program).trace(entries)
    return [program, entries]
  }
  const [[was, entries], [is, entriesNow]] = await Promise.all([load(base), load(head)])
  const affected = new Affected([was.modules, is.modules], (path) => before.isChanged(path))
  const origins = new Set(['public', ...head.roots.map(({ origin }) => origin)])

  const exportsOf = ({ roots }: Side, program: Program): Export<ApiType>[] =>
    roots.map(({ name, path, origin }) => {
      const [a, b] = [entries.get(name), entriesNow.get(name)]
      return {
        name,
        symbol: moduleSymbol(program.module(path), (member) => !!a && !!b && affected.spares(member, a, b)),
        isInManifest: origin === undefined || !origins.has(origin),
        isExperimental: EXPERIMENTAL.test(name),
      }
    })
  return { base: exportsOf(base, was), head: exportsOf(head, is) }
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
