import { posix } from 'node:path'
import { groupBy } from '../../../../core/grouping.js'
import { once } from '../../../../core/once.js'
import type { ChangedFile } from '../../../../core/source.js'
import { code } from '../../../../core/text.js'
import type { Settings } from '../../../settings.js'
import type { Export, Package } from '../model.js'
import { type Trees, UNREADABLE } from '../tree.js'
import { load, type Side } from './loading.js'
import type { GoType } from './mismatch.js'
import {
  isImported,
  isProgram,
  isPromised,
  isSource,
  Layout,
  type ModulePath,
  parseModulePath,
  publicDirectories,
} from './modules.js'
import { isInternal, Scope } from './scope.js'
import { Symbols } from './symbols.js'
import { consequences } from './values.js'

/** How many files are searched for what exposes a changed internal package. */
const MAX_NEARBY_FILES = 80

interface Context {
  readonly trees: Trees
  readonly files: readonly ChangedFile[]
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
  const context = { trees, files, layouts, isPublic: publicDirectories(layouts.base, settings.public ?? []) }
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
  const internal = changed.filter(isInternal)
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
  const heir = was && (is ?? (await heirOf(was, context)))
  if (was && (heir?.name !== was.name || heir.hasMoved)) {
    if (heir?.name === was.name || !(await isImported(trees.base.forPackage(), layouts.base, was, promised))) return []
    const [before, after] = [[wholeModule(was, was)], heir ? [wholeModule(was, heir)] : []]
    return [{ files, read: async ({ side }) => (side === 'base' ? before : after) }]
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
  const directories = [...new Set([...judged, ...(nearby.length > 0 ? internal : [])])]
  const loadBoth = once(() => load([sides.base, sides.head], directories))
  const read: Package<GoType>['read'] = async ({ side }) => {
    await loadBoth()
    const symbols = new Symbols(sides[side].scope, sides[side].tree)
    return judged.flatMap((directory) => symbols.package(directory))
  }
  return [{ files, read }]
}

/** What takes the place of a deleted go.mod: one in another directory, or the module that now holds its files. */
async function heirOf(was: ModulePath, { trees, layouts, files }: Context): Promise<ModulePath | undefined> {
  const root = posix.dirname(was.path)
  const outer = layouts.head.rootOf(root)
  const enclosing = outer && posix.join(outer, 'go.mod')
  const paths = [...(await trees.head.paths())].filter(
    (path) => path === enclosing || (posix.basename(path) === 'go.mod' && trees.head.isChanged(path)),
  )
  const parsed = await trees.head.forPackage().parseAll(paths, parseModulePath)
  const modules = [...parsed.values()].filter((each) => each !== UNREADABLE)
  if (modules.length < parsed.size || modules.some(({ name }) => name === was.name)) return { ...was, hasMoved: true }

  const remains = layouts.base.directoriesOf(root).some((directory) => layouts.head.sources.has(directory))
  const holder = modules.find(({ path }) => path === enclosing)
  if (remains) return holder ? { ...was, name: posix.join(holder.name, posix.relative(outer ?? '', root)) } : was
  const renamed = files.find(({ previousPath }) => previousPath === was.path)
  return modules.find(({ path }) => path === renamed?.path)
}

/** A module that is gone, or has a new path, changes every import, which says all there is to say. */
function wholeModule(was: ModulePath, { name, path, line }: ModulePath): Export<GoType> {
  const requirements = consequences([`path ${name}`, `is now imported as ${code(name)}`])
  const isExperimental = /\/(exp|experimental)(\/|$)/.test(was.name)
  return { name: was.name, symbol: { kind: 'module', place: { path, line }, requirements }, isExperimental }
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
