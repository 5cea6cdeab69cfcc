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
import type { Binding, Class } from './declarations.js'
import { signaturesOf } from './functions.js'
import { isExperimentalName, isPublicName } from './marks.js'
import type { Names, Source } from './names.js'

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

export type Members = Map<string, Export<WrittenType>>

/** Makes the symbols of one side's classes, functions and values, each once. */
export class Definitions {
  readonly #made = new Map<Binding, PythonSymbol>()
  readonly #members = new Map<Binding, Export<WrittenType>>()

  constructor(
    private readonly names: Names,
    private readonly isHead: boolean,
    private readonly isPromised: (name: string) => boolean,
  ) {}

  symbolOf(source: Source, name: string, binding: Binding, valueKind: string | undefined): PythonSymbol {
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
      basesOf(declared, names).filter((base) => typeof base !== 'object' || this.isPromised(base.name)),
    )
    // Unless they are new, these may stand in for a value or an operator, and hardly for a method.
    const lesser = [
      ...classes.flatMap(({ name, binding }) => (binding.makes === 'values' ? [`${name}.__getattr__`] : [])),
      ...otherDecorators(declared.binding).map((decorator) => `@${decorator}`),
    ]
    const unresolved = [
      ...foreign.filter((base) => !isWellKnown(base)),
      ...(classes.some(({ binding }) => binding.makes === 'any') ? ['__getattr__'] : []),
      ...(lineage.includes(undefined) ? declared.binding.bases : []),
    ]
    return {
      kind: isProtocol ? 'protocol' : foreign.some((base) => /(Enum|Flag)$/.test(base)) ? 'enum' : 'class',
      place,
      binding: declared.binding,
      get members() {
        return members()
      },
      unresolved: this.isHead ? [...unresolved, ...lesser] : lesser,
      sourceFor: ({ name, symbol }) => (symbol.kind === 'method' && !name.startsWith('__') ? undefined : lesser[0]),
      mayHave: (name) =>
        classes.some(({ binding }) => binding.mentioned.has(name)) ||
        (WELL_KNOWN_MEMBER.test(name) && foreign.some((base) => !EMPTY_BASE.test(base))),
      duty: lineage.includes(undefined)
        ? undefined
        : { text: `which users' ${isProtocol ? 'implementations' : 'subclasses'} lack` },
      requirements: new Map(
        isFrozen(declared.binding) || foreign.includes('NamedTuple') ? [['frozen', { text: 'is now frozen' }]] : [],
      ),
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
        const isRequired = isProtocol || (enforces && 'isAbstract' in written && written.isAbstract)
        const entry = this.#member(source, owner, name, written, isEnum)
        const symbol = isProtocol ? { ...entry.symbol, isImplemented: true } : entry.symbol
        members.set(name, isRequired ? { ...entry, symbol, isRequired } : entry)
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

  /** Every subclass shares it. */
  #member(source: Source, owner: Class, name: string, written: Binding, isEnum: boolean): Export<WrittenType> {
    const known = this.#members.get(written)
    if (known?.name === name) return known
    const aliased = written.kind === 'value' ? owner.members.get(written.alias ?? '') : undefined
    const binding = aliased?.kind === 'function' ? aliased : written
    const entry = {
      name,
      symbol: this.symbolOf(source, name, binding, isEnum ? 'member' : 'attribute'),
      via: binding === written ? undefined : [{ path: source.path, line: written.line }],
      isHidden: binding.isInternal || binding.kind === 'import' || /^(Meta|Config|model_config)$/.test(name),
      isDeprecated: binding.isDeprecated,
      isExperimental: binding.isExperimental || isExperimentalName(name),
    }
    this.#members.set(written, entry)
    return entry
  }

  #once(key: Binding, make: () => PythonSymbol): PythonSymbol {
    const symbol = this.#made.get(key) ?? make()
    this.#made.set(key, symbol)
    return symbol
  }
}

export function lazy<Value>(make: () => Value): () => Value {
  let made: { readonly value: Value } | undefined
  return () => (made ??= { value: make() }).value
}
