import type { ApiSymbol, Export, Place, WrittenType } from '../model.js'
import {
  type Ancestor,
  ancestorOf,
  basesOf,
  constructorOf,
  type Declared,
  EMPTY_BASE,
  isFrozen,
  isWellKnown,
  lineageOf,
  otherDecorators,
  WELL_KNOWN_MEMBER,
} from './classes.js'
import type { Binding } from './declarations.js'
import { signaturesOf } from './functions.js'
import { isExperimentalName, isPublicModule, isPublicName } from './marks.js'
import type { Names, Source, Target } from './names.js'

export interface PythonSymbol extends ApiSymbol<WrittenType> {
  readonly binding?: Binding
  /** A module's `__all__`. */
  readonly listed?: ReadonlySet<string>
  readonly heritage?: {
    /** Those that users can name. */
    readonly bases: readonly Ancestor[]
    readonly lineage: readonly Ancestor[]
    /** What the other side's class is on this one. */
    counterpart(other: Declared): Ancestor
  }
}

type Members = Map<string, Export<WrittenType>>

/** Makes one side's symbols, each once and when first asked for. */
export class Symbols {
  readonly #made = new Map<Binding | string, PythonSymbol>()
  #promised: ReadonlySet<string> | undefined

  constructor(
    private readonly names: Names,
    /** By package, the modules in it that are compared. */
    private readonly submodules: ReadonlyMap<string, readonly string[]>,
    /** What cannot be read may serve a name at the head, whether or not the base had it too. */
    private readonly isHead: boolean,
  ) {}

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
    const members = lazy(() => this.#moduleMembers(module))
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
      // What promises nothing is followed only if the base promised it.
      const target = lazy(() => this.names.follow(source, name, binding))
      const found = isPromised ? target() : undefined
      if (isPromised && (!found || (found.kind === 'module' && found.name === `${module}.${name}`))) continue
      const symbol = lazy(() => this.#target(target(), { path: source.path, line: binding.line }))
      const marks = found?.kind === 'binding' ? found : { binding, source }
      members.set(name, {
        name,
        get symbol() {
          return symbol()
        },
        via,
        isHidden: !isPromised || (marks.binding.isInternal && !listed?.has(name)),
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
    if (target?.kind === 'binding') return this.#binding(target.source, target.name, target.binding, undefined)
    if (target?.kind !== 'module' || !this.names.layout.has(target.name)) return { kind: 'name', place }
    // A public module is compared under its own name.
    return target.name.split('.').every(isPublicModule) && !this.isHead
      ? { kind: 'module', place }
      : this.#module(target.name)
  }

  #binding(source: Source, name: string, binding: Binding, valueKind: string | undefined): PythonSymbol {
    const place = { path: source.path, line: binding.line }
    return this.#once(binding, () => {
      if (binding.kind === 'class') return this.#class({ source, name, binding }, place)
      if (binding.kind === 'import') return { kind: 'name', place }
      if (binding.kind === 'value') return { kind: valueKind ?? 'variable', place, binding }
      if (binding.kind === 'property') return { kind: 'property', place, binding }
      const kind = valueKind ? 'method' : 'function'
      return {
        kind,
        place,
        binding,
        signatures: signaturesOf(binding),
        isImplemented: binding.isAbstract,
      }
    })
  }

  #class(declared: Declared, place: Place): PythonSymbol {
    const { names } = this
    const lineage = lineageOf(declared, names)
    const classes = lineage.filter((each) => typeof each === 'object')
    const foreign = lineage.filter((each) => typeof each === 'string')
    const isProtocol = basesOf(declared, names).includes('Protocol')
    const members = lazy(() => this.#classMembers(lineage, isProtocol, place))
    const bases = lazy(() =>
      basesOf(declared, names).filter((base) => typeof base !== 'object' || this.#isPromised(base.name)),
    )
    const unresolved = [
      ...foreign.filter((base) => !isWellKnown(base)),
      ...classes.flatMap(({ binding }) => (binding.isDynamic ? ['__getattr__'] : [])),
      ...otherDecorators(declared.binding).map((decorator) => `@${decorator}`),
      ...(lineage.includes(undefined) ? declared.binding.bases : []),
    ]
    return {
      kind: isProtocol ? 'protocol' : foreign.some((base) => /(Enum|Flag)$/.test(base)) ? 'enum' : 'class',
      place,
      binding: declared.binding,
      get members() {
        return members()
      },
      unresolved: this.isHead ? unresolved : [],
      mayHave: (name) =>
        classes.some(({ binding }) => binding.mentioned.has(name)) ||
        (WELL_KNOWN_MEMBER.test(name) && foreign.some((base) => !EMPTY_BASE.test(base))),
      duty: lineage.includes(undefined)
        ? undefined
        : { text: `which users' ${isProtocol ? 'implementations' : 'subclasses'} lack` },
      requirements: new Map(isFrozen(declared.binding) ? [['frozen', { text: 'is now frozen' }]] : []),
      heritage: {
        get bases() {
          return bases()
        },
        lineage,
        counterpart: ({ source, name }) => ancestorOf(names.member(source.name, name)),
      },
    }
  }

  #classMembers(lineage: readonly Ancestor[], isProtocol: boolean, place: Place): Members {
    const classes = lineage.filter((each) => typeof each === 'object')
    const isEnum = lineage.some((base) => typeof base === 'string' && /(Enum|Flag)$/.test(base))
    const enforces =
      lineage.includes('ABC') ||
      lineage.includes('Protocol') ||
      classes.some(({ binding }) => binding.metaclass?.endsWith('ABCMeta'))
    const members: Members = new Map()
    for (const { source, binding: owner } of classes) {
      for (const [name, written] of owner.members) {
        if (members.has(name) || !isPublicName(name)) continue
        const aliased = written.kind === 'value' ? owner.members.get(written.alias ?? '') : undefined
        const binding = aliased?.kind === 'function' ? aliased : written
        const symbol = this.#binding(source, name, binding, isEnum ? 'member' : 'attribute')
        members.set(name, {
          name,
          symbol: isProtocol && symbol.signatures ? { ...symbol, isImplemented: true } : symbol,
          via: [{ path: source.path, line: written.line }],
          isHidden: binding.isInternal || binding.kind === 'import' || /^(Meta|Config|model_config)$/.test(name),
          isRequired: isProtocol || (enforces && 'isAbstract' in binding && binding.isAbstract),
          isDeprecated: binding.isDeprecated,
          isExperimental: binding.isExperimental || isExperimentalName(name),
        })
      }
    }
    const { owner, binding } = (!isProtocol && !isEnum && constructorOf(lineage)) || {}
    const declaredAt = owner && binding ? { path: owner.source.path, line: binding.line } : place
    const symbol: PythonSymbol = {
      kind: 'constructor',
      place: declaredAt,
      binding,
      signatures: binding && signaturesOf(binding),
    }
    return members.set('__init__', { name: '__init__', symbol, via: [place], isExperimental: binding?.isExperimental })
  }

  #isPromised(name: string): boolean {
    this.#promised ??= new Set(
      [...this.submodules.values()]
        .flat()
        .filter((module) => module.split('.').every(isPublicModule))
        .flatMap((module) =>
          [...this.names.namespace(module).entries].flatMap(([key, { isPromised }]) => (isPromised ? [key] : [])),
        ),
    )
    return this.#promised.has(name)
  }

  #once(key: Binding | string, make: () => PythonSymbol): PythonSymbol {
    const symbol = this.#made.get(key) ?? make()
    this.#made.set(key, symbol)
    return symbol
  }
}

function lazy<Value>(make: () => Value): () => Value {
  let made: { readonly value: Value } | undefined
  return () => (made ??= { value: make() }).value
}
