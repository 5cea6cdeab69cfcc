import { once } from '../../../../core/once.js'
import type { Export, Place, WrittenType } from '../model.js'
import type { Members, PythonSymbol } from './class-symbol.js'
import { Definitions } from './definitions.js'
import { isExperimentalName, isPublicModule, isPublicPath } from './marks.js'
import type { Names, Target } from './names.js'

/** Makes the symbols of one side's modules, each once and when first asked for. */
export class Symbols {
  readonly #made = new Map<string, PythonSymbol>()
  readonly #definitions: Definitions
  #promised: ReadonlySet<string> | undefined

  constructor(
    private readonly names: Names,
    /** By package, the modules in it that are compared. */
    private readonly submodules: ReadonlyMap<string, readonly string[]>,
    /** What cannot be read may serve a name at the head, whether or not the base had it too. */
    private readonly isHead: boolean,
  ) {
    this.#definitions = new Definitions(names, isHead, (name) => this.#isPromised(name))
  }

  moduleExport(module: string, name: string): Export<WrittenType> {
    const [source, files] = [this.names.source(module), this.names.layout.get(module)]
    return {
      name,
      symbol: this.#module(module),
      isHidden: !isPublicModule(name) || source?.isInternal,
      // Without its stub, a compiled module is still there.
      isInManifest: Boolean(files && !files.source && !files.isPackage),
      isDeprecated: source?.isDeprecated,
      isExperimental: isExperimentalName(name) || source?.isExperimental,
    }
  }

  #module(module: string): PythonSymbol {
    const { names } = this
    const files = names.layout.get(module)
    const members = once(() => this.#moduleMembers(module))
    const isHead = this.isHead
    return this.#once(module, () => ({
      kind: files?.isPackage ? 'package' : 'module',
      place: { path: files?.source ?? files?.stub ?? files?.path ?? '', line: 1 },
      get members() {
        return members()
      },
      get listed() {
        return names.namespace(module).listed
      },
      get unresolved() {
        return isHead ? names.namespace(module).unresolved : []
      },
      mayHave: (name) => {
        const source = names.source(module)
        return Boolean(
          names.namespace(module).isIncomplete ||
            names.layout.has(`${module}.${name}`) ||
            members().has(name) ||
            source?.quoted?.has(name) ||
            // A version module that is still imported from is now made by the build.
            (name === 'version' &&
              [...(source?.bindings.values() ?? [])].some(
                (each) => each.kind === 'import' && each.module.endsWith('.version'),
              )),
        )
      },
    }))
  }

  #moduleMembers(module: string): Members {
    const members: Members = new Map()
    const { entries, listed } = this.names.namespace(module)
    for (const [name, { source, binding, isPromised, via }] of entries) {
      const place = { path: source.path, line: binding.line }
      if (!isPromised) {
        members.set(
          name,
          hidden(name, via, () => this.#target(this.names.follow(source, name, binding), place)),
        )
        continue
      }
      const found = this.names.follow(source, name, binding)
      if (!found || (found.kind === 'module' && found.name === `${module}.${name}`)) continue
      const marks = found.kind === 'binding' ? found : { binding, source }
      members.set(name, {
        name,
        symbol: this.#target(found, place),
        via,
        isHidden: marks.binding.isInternal && !listed?.has(name),
        isDeprecated: marks.binding.isDeprecated,
        isExperimental:
          marks.binding.isExperimental || [name, ...marks.source.name.split('.')].some(isExperimentalName),
      })
    }
    for (const submodule of this.submodules.get(module) ?? []) {
      const name = submodule.slice(module.length + 1)
      const entry = this.moduleExport(submodule, name)
      members.set(`${name}/`, listed?.has(name) ? { ...entry, isHidden: false } : entry)
    }
    // A change to an inherited member is told of the first class that has it.
    const depthOf = (entry: Export<WrittenType> & { readonly symbol: PythonSymbol }): number =>
      entry.isHidden ? 0 : (entry.symbol.heritage?.lineage.length ?? 0)
    return new Map([...members].sort(([, a], [, b]) => depthOf(a) - depthOf(b)))
  }

  #target(target: Target | undefined, place: Place): PythonSymbol {
    if (target?.kind === 'binding')
      return this.#definitions.symbolOf(target.source, target.name, target.binding, undefined)
    if (target?.kind !== 'module' || !this.names.layout.has(target.name)) return { kind: 'name', place }
    // A public module is compared under its own name.
    return isPublicPath(target.name) && !this.isHead ? { kind: 'module', place } : this.#module(target.name)
  }

  #isPromised(name: string): boolean {
    this.#promised ??= new Set(
      [...this.submodules.values()]
        .flat()
        .filter(isPublicPath)
        .flatMap((module) =>
          [...this.names.namespace(module).entries].flatMap(([key, { isPromised }]) => (isPromised ? [key] : [])),
        ),
    )
    return this.#promised.has(name)
  }

  #once(key: string, make: () => PythonSymbol): PythonSymbol {
    const symbol = this.#made.get(key) ?? make()
    this.#made.set(key, symbol)
    return symbol
  }
}

/** What promises nothing is followed only if the base promised it. */
function hidden(name: string, via: readonly Place[] | undefined, make: () => PythonSymbol): Export<WrittenType> {
  const symbol = once(make)
  return {
    name,
    get symbol() {
      return symbol()
    },
    via,
    isHidden: true,
  }
}
