import { posix } from 'node:path'
import { type Group, groupBy } from '../../../../core/grouping.js'
import { PackageTooLarge, type Tree, UNREADABLE } from '../tree.js'
import { ALWAYS, both, type Cfg, UNKNOWN } from './cfg.js'
import { type Item, parseRust } from './items.js'
import { type Manifest, manifestsAbove, readManifest } from './manifest.js'

const MAX_MODULES = 20_000
const SELDOM_IN_LIBRARY = /(^|\/)(bin|tests?|examples|benches|target)\/|(^|[/_])(tests?|main|build)\.rs$/

export interface Crate {
  readonly manifest: Manifest
  /** The root is first. */
  readonly modules: Module[]
  /** Every `macro_rules!`, by name. */
  readonly macros: Map<string, Item[]>
  readonly dependencies: Map<string, Crate>
  /** Files that are generated, included or unreadable. They may hold any `impl`. */
  readonly unread: string[]
}

/** An item, and where it is. */
export interface Definition {
  readonly item: Item
  readonly module: Module
  /** For a module, what it holds. */
  readonly inner?: Module
}

export interface Module {
  readonly crate: Crate
  readonly parent: Module | undefined
  readonly path: string
  /** Its `mod` item, with the attributes inside its file. */
  readonly item: Item
  /** Its file is generated or unreadable, or includes another. */
  readonly isUnread: boolean
  definitions: Definition[]
  byName: Map<string, Group<Definition>>
}

/** The crates, followed by those of this repository that they re-export from. */
export async function loadCrates(tree: Tree, manifests: readonly Manifest[]): Promise<Crate[]> {
  const crates = new Map<string, Crate>()
  for (let round = manifests; round.length > 0; ) {
    for (const crate of await Promise.all(round.map((each) => loadCrate(tree, each))))
      crates.set(crate.manifest.path, crate)
    const wanted = new Set(
      round.flatMap(({ path }) => reexported(crates.get(path))).filter((path) => !crates.has(path)),
    )
    const found = await Promise.all([...wanted].map((path) => readManifest(tree, path)))
    round = found.filter((each) => typeof each === 'object')
  }
  for (const { manifest, dependencies } of crates.values()) {
    for (const [name, path = ''] of manifest.dependencies) {
      const crate = crates.get(path)
      if (crate) dependencies.set(name, crate)
    }
  }
  return [...crates.values()]
}

function reexported(crate: Crate | undefined): string[] {
  const items = crate?.modules.flatMap(({ definitions }) => definitions.map(({ item }) => item)) ?? []
  const starts = items.flatMap(({ visibility, path, isHidden }) =>
    visibility === 'public' && !isHidden ? (path?.find(Boolean) ?? []) : [],
  )
  return starts.flatMap((name) => crate?.manifest.dependencies.get(name) ?? [])
}

async function loadCrate(tree: Tree, manifest: Manifest): Promise<Crate> {
  const paths = await tree.paths()
  const crate: Crate = { manifest, modules: [], macros: new Map(), dependencies: new Map(), unread: [] }
  const top = posix.dirname(manifest.root)
  const prefix = top === '.' ? '' : `${top}/`
  // Any file may hold an `impl`. Asking for them all at once saves a round for each level of modules.
  const likely = [...paths].filter(
    (path) =>
      path.startsWith(prefix) &&
      path.endsWith('.rs') &&
      !SELDOM_IN_LIBRARY.test(path.slice(prefix.length)) &&
      manifestsAbove(path, paths)[0] === manifest.path,
  )
  await Promise.all(likely.map((path) => tree.peek(path, parseRust)))

  const load = async (declared: Item, parent: Module | undefined, path: string, folder: string): Promise<Module> => {
    const isCyclic = ancestors(parent).some((each) => each.path === path)
    const read = declared.items ? declared : paths.has(path) && !isCyclic && (await tree.parse(path, parseRust))
    const file = read && read !== UNREADABLE ? read : undefined
    const item = {
      ...declared,
      cfg: [parent?.item.cfg ?? ALWAYS, file?.cfg ?? ALWAYS].reduce(both, declared.cfg),
      isHidden: declared.isHidden || file?.isHidden,
      // A crate's front page speaks of many things.
      isExperimental: parent && (declared.isExperimental || file?.isExperimental),
    }
    const isUnread =
      !file || file.items?.some(({ kind, name }) => kind === 'call' && name.startsWith('include')) === true
    const module: Module = { crate, parent, path, item, isUnread, definitions: [], byName: new Map() }
    if (crate.modules.push(module) > MAX_MODULES) throw new PackageTooLarge(`${MAX_MODULES} modules`)
    const define = async (child: Item): Promise<Definition[]> => {
      if (child.kind === 'macro') crate.macros.set(child.name, [...(crate.macros.get(child.name) ?? []), child])
      if (child.kind !== 'module') return [{ item: child, module }]
      const places = placesOf(child, path, folder, declared.items ? folder : posix.dirname(path), paths)
      const inners = await Promise.all(places.map((place) => load(child, module, ...place)))
      return inners.map((inner) => ({ item: inner.item, module, inner }))
    }
    module.definitions = item.cfg.length > 0 ? (await Promise.all((file?.items ?? []).map(define))).flat() : []
    return module
  }
  const root = await load({ kind: 'module', name: manifest.name, line: 1, cfg: ALWAYS }, undefined, manifest.root, top)

  // Files arrive in any order, and both sides must list their items alike.
  crate.modules.length = 0
  crate.modules.push(root)
  for (const { definitions } of crate.modules) for (const { inner } of definitions) if (inner) crate.modules.push(inner)
  const exported = crate.modules.flatMap(({ definitions }) => definitions.filter(({ item }) => item.isMacroExport))
  for (const module of crate.modules) {
    if (module.isUnread) crate.unread.push(module.path)
    const own = module.definitions.filter(({ item }) => !item.isMacroExport && !/^(impl|call|glob)$/.test(item.kind))
    module.byName = groupBy(module === root ? [...own, ...exported] : own, ({ item }) => item.name)
  }
  return crate
}

/** A module's file, and the folder of its own modules. It has several if `cfg_attr` chooses. */
function placesOf(
  { name, items, files = [''] }: Item,
  path: string,
  folder: string,
  pathFolder: string,
  paths: ReadonlySet<string>,
): [string, string][] {
  const usual = posix.join(folder, name)
  const places = files.map((file): [string, string] => {
    const stated = posix.join(pathFolder, file)
    if (items) return [path, file ? stated : usual]
    return file
      ? [stated, posix.dirname(stated)]
      : [paths.has(`${usual}.rs`) ? `${usual}.rs` : `${usual}/mod.rs`, usual]
  })
  const present = places.filter(([file]) => paths.has(file))
  return present.length > 0 ? present : places.slice(0, 1)
}

/** The module, and those around it. */
export function ancestors(module: Module | undefined): Module[] {
  const all: Module[] = []
  for (let each = module; each; each = each.parent) all.push(each)
  return all
}

/** When an item is compiled, with what its modules and the macros around it ask. */
export function cfgOf({ item, module }: Definition, block: Cfg = ALWAYS): Cfg {
  const cfg = both(both(module.item.cfg, block), item.cfg)
  if (cfg === ALWAYS) return cfg
  const expand = (option: string): Cfg =>
    option.endsWith('!') ? (module.crate.macros.get(option.slice(0, -1))?.[0]?.wrapsIn ?? [[UNKNOWN]]) : [[option]]
  return cfg.flatMap((options) => options.map(expand).reduce(both, ALWAYS))
}

/** The names that a macro's use may declare: those in its input, and in the macros that it reaches. */
export function wordsOfCall({ item, module }: Definition): Set<string> {
  const words = new Set([item.name, ...(item.words ?? [])])
  for (const word of words) {
    for (const macro of module.crate.macros.get(word) ?? []) for (const each of macro.words ?? []) words.add(each)
  }
  return words
}
