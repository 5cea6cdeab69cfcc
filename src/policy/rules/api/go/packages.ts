import { posix } from 'node:path'
import type { ChangedFile } from '../../../../core/source.js'
import { code } from '../../../../core/text.js'
import { groupBy } from '../../../grouping.js'
import type { Settings } from '../../../settings.js'
import type { Export, Package } from '../model.js'
import { type Trees, UNREADABLE } from '../tree.js'
import { load, type Side } from './loading.js'
import type { GoType } from './mismatch.js'
import {
  isProgram,
  isPromised,
  isSource,
  Layout,
  type ModulePath,
  parseModulePath,
  publicDirectories,
} from './modules.js'
import { Scope } from './scope.js'
import { Symbols } from './symbols.js'
import { consequences } from './values.js'

/** How many files are searched for what exposes a changed internal package. */
const MAX_NEARBY_FILES = 80

interface Context {
  readonly trees: Trees
  readonly layouts: Readonly<Record<keyof Trees, Layout>>
  readonly isPublic: (directory: string) => boolean
}

/** One for each module that the change touches. */
export async function packages(
  trees: Trees,
  files: readonly ChangedFile[],
  settings: Settings,
): Promise<Package<GoType>[]> {
  const layouts = { base: new Layout(await trees.base.paths()), head: new Layout(await trees.head.paths()) }
  const context = { trees, layouts, isPublic: publicDirectories(layouts.base, settings.public ?? []) }
  const paths = files
    .flatMap(({ path, previousPath = path }) => [path, previousPath])
    .filter((path) => isSource(path) || posix.basename(path) === 'go.mod')
  const byRoot = groupBy(new Set(paths), (path) => layouts.base.rootOf(posix.dirname(path)) ?? '')
  return (await Promise.all(Array.from(byRoot, ([root, own]) => moduleAt(root, own, context)))).flat()
}

/** `root` is empty for files outside any module, which promise only what the settings say. */
async function moduleAt(root: string, files: readonly string[], context: Context): Promise<Package<GoType>[]> {
  const { trees, layouts, isPublic } = context
  const changed = [...new Set(files.filter(isSource).map((path) => posix.dirname(path)))]
  const internal = changed.filter((directory) => /(^|\/)internal(\/|$)/.test(directory))
  const mayMatter = (directory: string): boolean => isPublic(directory) || (root !== '' && isPromised(root, directory))
  if (!mayMatter(root) && !changed.some(mayMatter)) return []

  const manifest = posix.join(root, 'go.mod')
  const [was, is, hasProgram] = await Promise.all([
    trees.base.forPackage().parse(manifest, parseModulePath),
    layouts.head.rootOf(root) === root ? trees.head.forPackage().parse(manifest, parseModulePath) : undefined,
    isProgram(trees.base.forPackage(), layouts.base, root),
  ])
  if (was === UNREADABLE || is === UNREADABLE) {
    for (const path of files) trees.head.skip(path, `It was not checked: ${code(manifest)} cannot be read.`)
    return []
  }
  const promises = (directory: string): boolean =>
    isPublic(directory) || (root !== '' && isPromised(root, directory, hasProgram))
  const promised = layouts.base.directoriesOf(root).filter(promises)
  if (was && is && was.name !== is.name) {
    return promised.length > 0 ? [{ files, read: async ({ side }) => [renamed(was, side === 'base' ? was : is)] }] : []
  }
  const nearby = hasProgram ? [] : nearest(internal, promised, layouts.base)
  const judged = [...new Set([...changed.filter(promises), ...nearby])]
  if (judged.length === 0) return []

  const sideOf = (side: keyof Trees): Side => {
    return {
      tree: trees[side].forPackage(),
      layout: layouts[side],
      scope: new Scope(side, root || '.', was?.name ?? ''),
    }
  }
  const sides = { base: sideOf('base'), head: sideOf('head') }
  sides.base.scope.opposite = sides.head.scope
  sides.head.scope.opposite = sides.base.scope
  let loading: Promise<void> | undefined
  const read: Package<GoType>['read'] = async ({ side }) => {
    await (loading ??= load(
      [sides.base, sides.head],
      [...new Set([...judged, ...(nearby.length > 0 ? internal : [])])],
    ))
    const symbols = new Symbols(sides[side].scope, sides[side].tree)
    const isInManifest = was !== undefined && is === undefined
    return judged.flatMap((directory) => symbols.package(directory)).map((entry) => ({ ...entry, isInManifest }))
  }
  return [{ files, read }]
}

/** A new module path changes every import, which says all there is to say. */
function renamed(was: ModulePath, { name, path, line }: ModulePath): Export<GoType> {
  const requirements = consequences([`path ${name}`, `is now imported as ${code(name)}`])
  return { name: was.name, symbol: { kind: 'module', place: { path, line }, requirements } }
}

/** The packages most likely to expose these internal ones: their namesakes and parents, and then any that may. */
function nearest(internal: readonly string[], promised: readonly string[], layout: Layout): string[] {
  const parents = new Set(
    internal.map((directory) => posix.dirname(directory.replace(/(^|\/)internal\/.*/, '$1internal'))),
  )
  const names = new Set(internal.map((directory) => posix.basename(directory)))
  const rank = (directory: string): number =>
    names.has(posix.basename(directory)) ? 0 : parents.has(directory) ? 1 : 2
  let allowance = MAX_NEARBY_FILES
  return promised
    .filter((directory) => [...parents].some((parent) => parent === '.' || `${directory}/`.startsWith(`${parent}/`)))
    .sort((a, b) => rank(a) - rank(b))
    .filter((directory) => {
      const size = layout.sources.get(directory)?.length ?? 0
      if (size > allowance) return false
      allowance -= size
      return true
    })
}
