import { posix } from 'node:path'
import { type Tree, UNREADABLE } from '../tree.js'
import { MANIFESTS, type Manifest, parseManifest } from './manifest.js'

const MAX_ROOTS = 100
const SOURCE = /\.pyi?$/
const MODULE_FILE = /\.(pyi?|pyx|c|cc|cpp|so|pyd)$/
const NAME = /^[\p{ID_Start}_]\p{ID_Continue}*$/u
/** What setuptools, too, leaves out of a flat layout. */
const NOT_A_PACKAGE =
  /^(tests?|testing|unit_?tests?|docs?|examples?|samples?|demos?|scripts?|tools?|utils?|bin|ci|build|dist|bench(marks?)?|tasks|src|setup|conftest|noxfile)$/

/** A folder whose manifests describe a project. */
export interface Project {
  readonly folder: string
  readonly manifests: readonly Manifest[]
}

/** The files of one module. It has neither if it is compiled, or a namespace package. */
export interface ModuleFiles {
  source?: string
  stub?: string
  /** Any file at or under it. */
  readonly path: string
  isPackage?: boolean
}

/** By dotted name. */
export type Layout = ReadonlyMap<string, ModuleFiles>

export function foldersOf(path: string): string[] {
  const parts = path.split('/')
  return parts.map((_, at) => (at === 0 ? '' : `${parts.slice(0, at).join('/')}/`)).reverse()
}

export async function projectAt(tree: Tree, folder: string): Promise<Project | undefined | typeof UNREADABLE> {
  const paths = await tree.paths()
  // A package may have a module called `setup`.
  const names = MANIFESTS.filter((name) => name !== 'setup.py' || folder === '' || !paths.has(`${folder}__init__.py`))
  const present = names.map((name) => folder + name).filter((path) => paths.has(path))
  const read = await Promise.all(present.map((path) => tree.peek(path, parseManifest)))
  if (read.includes(UNREADABLE)) return UNREADABLE
  const manifests = read.filter((each) => typeof each === 'object')
  return manifests.some(({ isProject }) => isProject) ? { folder, manifests } : undefined
}

export function isDistribution({ folder, manifests }: Project, paths: ReadonlySet<string>): boolean {
  // uv builds no project that names no backend, and `manage.py` beside a package of settings is a Django site.
  const isVirtual = paths.has(`${folder}uv.lock`) && !manifests.some(({ hasBackend }) => hasBackend)
  const isSite = paths.has(`${folder}manage.py`) && !manifests.some(({ saysLibrary }) => saysLibrary)
  return !isVirtual && !isSite && !manifests.some(({ isPrivate }) => isPrivate)
}

/** What an installation puts at the top, as paths without an extension. */
export function topsOf({ folder, manifests }: Project, paths: ReadonlySet<string>): string[] {
  const files = [...paths].filter((path) => path.startsWith(folder) && SOURCE.test(path))
  const isPackage = (top: string): boolean => paths.has(`${top}/__init__.py`) || paths.has(`${top}/__init__.pyi`)
  const within = (root: string): string[] => {
    const prefix = posix.join(folder, root, '/').replace(/^\.?\//, '')
    if (root !== '.' && isPackage(prefix.slice(0, -1))) return []
    const names = files.flatMap((path) => (path.startsWith(prefix) ? path.slice(prefix.length).split(/[/.]/, 1) : []))
    return [...new Set(names)].filter((name) => NAME.test(name)).map((name) => prefix + name)
  }
  const declared = manifests.flatMap(({ packages }) => packages.map((each) => each.replace(/^\.?\/|[/.*]{1,9}$/g, '')))
  const roots = [...manifests.flatMap((each) => each.roots), ...declared.map((each) => posix.dirname(each)), 'src']
  const nested = [...new Set(roots)]
    .slice(-MAX_ROOTS)
    .filter((root) => !/^\.?\/?$/.test(root))
    .flatMap(within)
  const flat = within('.').filter((top) => !nested.some((each) => each.startsWith(`${top}/`)))

  const own = manifests.flatMap(({ name }) => name?.toLowerCase().replace(/[-.]/g, '_') ?? [])
  const listed = new Set(declared.map((each) => posix.basename(each).split('.')[0]))
  const isNamed = (top: string): boolean => {
    const name = posix.basename(top).toLowerCase()
    // `acme-cloud` may be the namespace package `acme.cloud`.
    return own.some((each) => each === name || (each.startsWith(`${name}_`) && !paths.has(`${top}.py`)))
  }
  const isLikely = (top: string): boolean => !NOT_A_PACKAGE.test(posix.basename(top))
  const stated = [...nested, ...flat].filter(
    (top) => listed.has(posix.basename(top)) && (isLikely(top) || isNamed(top)),
  )
  const guesses = [
    stated,
    nested.filter((top) => isNamed(top) || (isLikely(top) && isPackage(top))),
    flat.filter(isNamed),
    flat.filter((top) => isLikely(top) && isPackage(top)),
    nested.filter(isLikely),
    [...within('lib'), ...within('python')].filter(isPackage),
  ]
  return guesses.find((tops) => tops.length > 0) ?? []
}

/** The outermost package around a file, or else the file itself. */
export function topAround(path: string, paths: ReadonlySet<string>): string {
  let top = path.replace(SOURCE, '')
  while (top.includes('/') && paths.has(`${posix.dirname(top)}/__init__.py`)) top = posix.dirname(top)
  return top
}

export function layoutOf(tops: readonly string[], paths: ReadonlySet<string>): Layout {
  const layout = new Map<string, ModuleFiles>()
  const known = new Set(tops)
  for (const path of paths) {
    if (!MODULE_FILE.test(path)) continue
    const parts = path.replace(MODULE_FILE, '').split('/')
    const start = parts.findIndex((_, at) => known.has(parts.slice(0, at + 1).join('/')))
    const names = parts.slice(start, parts.at(-1) === '__init__' ? -1 : undefined)
    if (start < 0 || !names.every((name) => NAME.test(name))) continue
    for (const at of names.keys()) {
      const name = names.slice(0, at + 1).join('.')
      const files = layout.get(name) ?? { path }
      layout.set(name, files)
      const isFolder = start + at < parts.length - 1
      files.isPackage ||= isFolder
      if (at < names.length - 1 || !SOURCE.test(path)) continue
      const kind = path.endsWith('i') ? 'stub' : 'source'
      if (isFolder || !files[kind]) files[kind] = path
    }
  }
  return layout
}
