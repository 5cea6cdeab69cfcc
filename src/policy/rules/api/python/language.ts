import { posix } from 'node:path'
import { groupBy } from '../../../../core/grouping.js'
import type { ChangedFile } from '../../../../core/source.js'
import { code } from '../../../../core/text.js'
import { configuredPaths } from '../../../scope.js'
import type { Export, Language, Package, WrittenType } from '../model.js'
import { type Trees, UNREADABLE } from '../tree.js'
import { differences, mismatch } from './differences.js'
import {
  foldersOf,
  isDistribution,
  type Layout,
  layoutOf,
  type Project,
  projectAt,
  topAround,
  topsOf,
} from './layout.js'
import { modulesToCompare, readSymbols } from './library.js'
import { MANIFESTS } from './manifest.js'
import { isPublicPath } from './marks.js'
import { parseModule } from './module.js'
import { outlineOf } from './outline.js'

export const language: Language = {
  async outline(tree, path) {
    const module = await tree.peek(path, parseModule)
    return module && module !== UNREADABLE ? outlineOf(module, path) : undefined
  },

  async packages(trees, files, settings) {
    const folders = [...new Set(files.flatMap((file) => foldersOf(basePath(file))))]
    const projects = new Map(
      await Promise.all(
        folders.map(async (folder) => [folder, await projectAt(trees.base.forPackage(), folder)] as const),
      ),
    )
    const byFolder = groupBy(files, (file) => foldersOf(basePath(file)).find((folder) => projects.get(folder)) ?? '')
    const isConfigured = configuredPaths(settings.public ?? [])
    const packages = Array.from(byFolder, async ([folder, own]) => {
      const project = projects.get(folder)
      if (project !== UNREADABLE) return packageOf(trees, project, own, isConfigured)
      for (const { path } of own) trees.base.skip(path, "It was not checked: its project's manifest could not be read.")
      return []
    })
    return (await Promise.all(packages)).flat()
  },

  qualify: (names) => code(names.join('.')),
  mismatch,
  differences,
}

function basePath({ path, previousPath = path }: ChangedFile): string {
  return previousPath
}

async function packageOf(
  trees: Trees,
  project: Project | undefined,
  files: readonly ChangedFile[],
  isConfigured: (path: string) => boolean,
): Promise<Package<WrittenType>[]> {
  const [before, after] = await Promise.all([trees.base.paths(), trees.head.paths()])
  const shipped = project && isDistribution(project, before) ? topsOf(project, before) : []
  const configured = files.map(basePath).filter((path) => !shipped.some((top) => path.startsWith(`${top}/`)))
  const hasConfigured =
    configured.some(isConfigured) || configured.some((path) => isConfigured(`${topAround(path, before)}/__init__.py`))
  const tops = [...new Set([...shipped, ...(hasConfigured ? configured.map((path) => topAround(path, before)) : [])])]
  if (tops.length === 0) return []

  // A package that has left its folder may have moved, as into `src/`.
  const names = new Set(tops.map((top) => posix.basename(top)))
  const arrivals = [...after].filter((path) => path.endsWith('.py') && !before.has(path))
  const moved = arrivals.flatMap((path) => {
    const parts = path.slice(0, -'.py'.length).split('/')
    const at = parts.findLastIndex(
      (part, index) => names.has(part) && !after.has(`${parts.slice(0, index).join('/')}/__init__.py`),
    )
    return at < 0 ? [] : [parts.slice(0, at + 1).join('/')]
  })
  const stayed = layoutOf(tops, after)
  const isLeft = (top: string): boolean =>
    !stayed.get(posix.basename(top))?.source && !/(^|\/)(tests?|docs?|examples?)\//.test(top)
  const layouts = { base: layoutOf(tops, before), head: layoutOf([...tops, ...moved.filter(isLeft)], after) }

  const touched = new Set(files.flatMap((file) => [file.path, basePath(file)]))
  const changed = new Set(
    [layouts.base, layouts.head].flatMap((layout) => modulesWith(layout, (path) => touched.has(path))),
  )
  if (changed.size === 0) return []
  const compared = modulesToCompare(new Map([...layouts.head, ...layouts.base]), changed)
  const promised = modulesWith(layouts.base, isConfigured)
  const isGone = !MANIFESTS.some((name) => after.has(`${project?.folder}${name}`))
  const manifests = project?.manifests ?? []
  const mayBeProgram =
    manifests.some(({ hasScripts }) => hasScripts) && !manifests.some(({ saysLibrary }) => saysLibrary)

  const read: Package<WrittenType>['read'] = async (tree) => {
    const layout = layouts[tree.side]
    const symbols = await readSymbols(tree, { layout, compared, changed })
    const exportsOf = (modules: readonly string[]): Export<WrittenType>[] =>
      modules.filter((each) => compared.has(each) && layout.has(each)).map((each) => symbols.moduleExport(each, each))
    const roots = exportsOf(shipped.map((top) => posix.basename(top)))
    const isProgram =
      tree.side === 'base' &&
      mayBeProgram &&
      !roots.some(offersNames) &&
      shipped.every((top) => !before.has(`${top}/py.typed`))
    // A module that its package already offers needs no root of its own.
    const isOffered = (module: string): boolean =>
      roots.some(({ name }) => name === module.split('.')[0]) && !mayBeProgram && isPublicPath(module)
    return [
      ...(isProgram ? [] : roots).map((root) => ({ ...root, isInManifest: root.isInManifest || isGone })),
      ...exportsOf(promised.filter((module) => !isOffered(module))).map((root) => ({ ...root, isHidden: false })),
    ]
  }
  return [{ files: files.map(({ path }) => path), read }]
}

function modulesWith(layout: Layout, isWanted: (path: string) => boolean): string[] {
  return [...layout].flatMap(([name, { source, stub }]) =>
    [source, stub].some((path) => path && isWanted(path)) ? [name] : [],
  )
}

/** A program's top package holds little but its version and its `main`. */
function offersNames({ symbol }: Export<WrittenType>): boolean {
  return [...(symbol.members ?? [])].some(
    ([key, { isHidden }]) => !isHidden && !/\/$|version|^(main|cli|run)$/i.test(key),
  )
}
