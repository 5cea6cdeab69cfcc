import type { Export, Place, WrittenType } from '../model.js'
import { type ClassContext, ClassSymbol, type Members, type PythonSymbol } from './class-symbol.js'
import { type Ancestor, constructorOf, ENUM_BASE } from './classes.js'
import type { Binding, Class } from './declarations.js'
import { signaturesOf } from './functions.js'
import { isExperimentalName, isPublicName } from './marks.js'
import type { Names, Source } from './names.js'

/** Makes the symbols of one side's classes, functions and values. */
export class Definitions {
  readonly #classes = new Map<Binding, PythonSymbol>()
  readonly #inherited = new Map<Binding, Export<WrittenType>>()
  readonly #context: ClassContext
  #last: { readonly symbol: ClassSymbol; readonly members: Members } | undefined

  constructor(names: Names, isHead: boolean, isPromised: (name: string) => boolean) {
    this.#context = { names, isHead, isPromised, membersOf: (symbol) => this.#membersOf(symbol) }
  }

  symbolOf(source: Source, name: string, binding: Binding, valueKind: string | undefined): PythonSymbol {
    const place = { path: source.path, line: binding.line }
    if (binding.kind === 'class') {
      const symbol = this.#classes.get(binding) ?? new ClassSymbol({ source, name, binding }, place, this.#context)
      this.#classes.set(binding, symbol)
      return symbol
    }
    if (binding.kind === 'import') return { kind: 'name', place }
    if (binding.kind === 'value') return { kind: valueKind ?? 'variable', place, binding }
    if (binding.kind === 'property') return { kind: 'property', place, binding }
    const kind = valueKind ? 'method' : 'function'
    return { kind, place, binding, signatures: signaturesOf(binding), isImplemented: binding.isAbstract }
  }

  /** Only the last class's are kept, since a library has far more members than anything else. */
  #membersOf(symbol: ClassSymbol): Members {
    if (this.#last?.symbol !== symbol) {
      this.#last = { symbol, members: this.#classMembers(symbol.lineage, symbol.kind === 'protocol', symbol.place) }
    }
    return this.#last.members
  }

  #classMembers(lineage: readonly Ancestor[], isProtocol: boolean, place: Place): Members {
    const classes = lineage.filter((each) => typeof each === 'object')
    const isEnum = lineage.some((base) => typeof base === 'string' && ENUM_BASE.test(base))
    const enforces =
      lineage.includes('ABC') ||
      lineage.includes('Protocol') ||
      classes.some(({ binding }) => binding.metaclass?.endsWith('ABCMeta'))
    const members: Members = new Map()
    for (const { source, binding: owner } of classes) {
      for (const [name, written] of owner.members) {
        if (members.has(name) || !isPublicName(name)) continue
        const isRequired = isProtocol || (enforces && 'isAbstract' in written && written.isAbstract)
        const known = this.#inherited.get(written)
        const entry = known?.name === name ? known : this.#member(source, owner, name, written, isEnum)
        // Every subclass shares it.
        if (owner !== classes[0]?.binding) this.#inherited.set(written, entry)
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

  #member(source: Source, owner: Class, name: string, written: Binding, isEnum: boolean): Export<WrittenType> {
    const aliased = written.kind === 'value' ? owner.members.get(written.alias ?? '') : undefined
    const binding = aliased?.kind === 'function' ? aliased : written
    return {
      name,
      symbol: this.symbolOf(source, name, binding, isEnum ? 'member' : 'attribute'),
      via: binding === written ? undefined : [{ path: source.path, line: written.line }],
      isHidden: binding.isInternal || binding.kind === 'import' || /^(Meta|Config|model_config)$/.test(name),
      isDeprecated: binding.isDeprecated,
      isExperimental: binding.isExperimental || isExperimentalName(name),
    }
  }
}
