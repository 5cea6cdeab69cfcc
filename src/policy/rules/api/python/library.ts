import { groupBy } from '../../../../core/grouping.js'
import type { ApiSymbol, Export, WrittenType } from '../model.js'
import { type Tree, UNREADABLE } from '../tree.js'
import type { Module } from './declarations.js'
import type { Layout, ModuleFiles } from './layout.js'
import { isPublicPath } from './marks.js'
import { parseModule } from './module.js'
import { Names, type Source } from './names.js'
import { Symbols } from './symbols.js'

/** So many modules are read at once, in two requests. */
const PREFETCHED = 100
const MAX_ROUNDS = 8
const EMPTY: Module = { bindings: new Map(), stars: [], all: undefined, quoted: undefined, dynamic: undefined }

/** The modules to compare: all of a small distribution, and of a large one those that may export what changed. */
export function modulesToCompare(layout: Layout, changed: ReadonlySet<string>): Set<string> {
  if (layout.size <= PREFETCHED) return new Set([...layout.keys(), ...changed])
  const chosen = new Set([...changed].flatMap(lineOfPackages))
  // A private module is exported by its packages, or else most likely by a module near it.
  const near = new Set([...changed].filter((module) => !isPublicPath(module)).flatMap(lineOfPackages))
  const closeness = (module: string): number =>
    2 * lineOfPackages(module).filter((each) => near.has(each)).length +
    Number(Boolean(layout.get(module)?.isPackage)) -
    module.split('.').length
  const others = near.size > 0 ? [...layout.keys()].filter((module) => isPublicPath(module) && !chosen.has(module)) : []
  const nearest = others.map((module) => ({ module, rank: closeness(module) })).sort((a, b) => b.rank - a.rank)
  return new Set([...chosen, ...nearest.slice(0, PREFETCHED / 2 - 10).flatMap(({ module }) => lineOfPackages(module))])
}

function lineOfPackages(module: string): string[] {
  return module.split('.').map((_, at, parts) => parts.slice(0, at + 1).join('.'))
}

export interface Reading {
  readonly layout: Layout
  readonly compared: ReadonlySet<string>
  readonly changed: ReadonlySet<string>
}

/** Reads the compared modules, then whatever the changed ones re-export or derive from. */
export async function readSymbols(tree: Tree, { layout, compared, changed }: Reading): Promise<Symbols> {
  const present = [...compared].filter((module) => layout.has(module))
  const submodules = groupBy(present, (module) => module.split('.').slice(0, -1).join('.'))
  const sources = new Map<string, Source | undefined>()
  for (let [round, wanted] = [1, present]; ; round++) {
    const paths = wanted.flatMap((module) => [layout.get(module)?.source ?? [], layout.get(module)?.stub ?? []].flat())
    const parsed = await tree.parseAll(paths, parseModule)
    for (const module of wanted) sources.set(module, sourceOf(module, layout.get(module), parsed))

    const names = new Names(layout, sources)
    const symbols = new Symbols(names, submodules, tree.side === 'head')
    if (sources.size === layout.size) return symbols
    for (const module of present) {
      if (changed.has(module)) visit(symbols.moduleExport(module, module).symbol)
    }
    wanted = [...names.wanted]
    if (wanted.length === 0 || round === MAX_ROUNDS) return symbols
  }
}

/** Asks for what the comparison will, so that `Names` learns which modules it lacks. */
function visit({ members }: ApiSymbol<WrittenType>): ApiSymbol<WrittenType>[] {
  return Array.from(members?.values() ?? []).flatMap((entry: Export<WrittenType>) =>
    entry.isHidden ? [] : [entry.symbol],
  )
}

function sourceOf(
  name: string,
  files: ModuleFiles | undefined,
  parsed: ReadonlyMap<string, Module | typeof UNREADABLE>,
): Source | undefined {
  const path = files?.source ?? files?.stub
  if (!path) return files?.isPackage ? { ...EMPTY, name, path: `${name}/__init__.py` } : undefined
  const [module, stub] = [parsed.get(path), parsed.get(files?.stub ?? '')]
  if (typeof module !== 'object') return undefined
  // The code is what runs. Its stub tells only of what the code makes at run time.
  const isOpen = module.dynamic !== undefined || module.stars.length > 0
  if (!isOpen || typeof stub !== 'object' || stub === module) return { ...module, name, path }
  const stated = [...stub.bindings].filter(([, binding]) => binding.kind !== 'import' || binding.isExplicit || stub.all)
  const lineless = stated.map(([key, binding]) => [key, { ...binding, line: 1 }] as const)
  return { ...module, name, path, bindings: new Map([...lineless, ...module.bindings]), all: module.all ?? stub.all }
}
