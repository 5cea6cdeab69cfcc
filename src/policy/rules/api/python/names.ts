import type { Place } from '../model.js'
import { PackageTooLarge } from '../tree.js'
import type { Binding, Import, Module } from './declarations.js'
import type { Layout } from './layout.js'
import { isPublicName } from './marks.js'

const MAX_HOPS = 40
const MAX_NAMES = 1_000_000

/** A module that has been read. */
export interface Source extends Module {
  readonly name: string
  readonly path: string
}

/** What a name stands for. A `foreign` one is another distribution's, or built in. */
export type Target =
  | { readonly kind: 'binding'; readonly source: Source; readonly name: string; readonly binding: Binding }
  | { readonly kind: 'module' | 'foreign'; readonly name: string }
  | { readonly kind: 'unknown' }

interface Entry {
  /** The module whose binding it is: another, if it came by `import *`. */
  readonly source: Source
  readonly binding: Binding
  readonly isPromised: boolean
  readonly via: readonly Place[]
}

export interface Namespace {
  readonly entries: ReadonlyMap<string, Entry>
  /** `__all__`, with the lists that it takes in. */
  readonly listed: ReadonlySet<string> | undefined
  /** Where other names may come from. */
  readonly unresolved: readonly string[]
  /** It takes names from a module that was not read. */
  readonly isIncomplete: boolean
}

const UNKNOWN: Target = { kind: 'unknown' }
const INCOMPLETE: Namespace = { entries: new Map(), listed: undefined, unresolved: [], isIncomplete: true }

/** Follows imports among the modules of one side. */
export class Names {
  /** Files that would have told more, had they been read. */
  readonly wanted = new Set<string>()
  readonly #namespaces = new Map<string, Namespace>()
  #size = 0

  constructor(
    readonly layout: Layout,
    /** Undefined for a module that is compiled or unreadable. */
    private readonly sources: ReadonlyMap<string, Source | undefined>,
  ) {}

  source(module: string): Source | undefined {
    if (!this.sources.has(module) && this.layout.has(module)) this.wanted.add(module)
    return this.sources.get(module)
  }

  namespace(module: string, hops = 0): Namespace {
    const source = this.source(module)
    if (!source || hops > MAX_HOPS) return INCOMPLETE
    const known = this.#namespaces.get(module)
    if (known) return known
    // A cycle of imports meets this.
    this.#namespaces.set(module, INCOMPLETE)
    const namespace = this.#gather(source, hops + 1)
    if ((this.#size += namespace.entries.size) > MAX_NAMES) throw new PackageTooLarge(`${MAX_NAMES} imported names`)
    this.#namespaces.set(module, namespace)
    return namespace
  }

  /** Undefined if the module certainly lacks the name. */
  member(module: string, name: string, hops = 0): Target | undefined {
    if (!this.#isOwn(module)) return module ? { kind: 'foreign', name: `${module}.${name}` } : UNKNOWN
    if (hops > MAX_HOPS) return UNKNOWN
    const submodule: Target | undefined = this.layout.has(`${module}.${name}`)
      ? { kind: 'module', name: `${module}.${name}` }
      : undefined
    const source = this.source(module)
    const binding = source?.bindings.get(name)
    const entry = source && binding ? { source, binding } : this.namespace(module).entries.get(name)
    if (entry) return this.follow(entry.source, name, entry.binding, hops + 1)
    const { isIncomplete, unresolved } = this.namespace(module)
    // A package may hold a module that only its build makes.
    const mayBeBuilt = this.layout.get(module)?.isPackage && /^_|version/.test(name)
    const isOpen = isIncomplete || unresolved.length > 0 || source?.quoted?.has(name) || mayBeBuilt
    return submodule ?? (isOpen ? UNKNOWN : undefined)
  }

  follow(source: Source, name: string, binding: Binding, hops = 0): Target | undefined {
    if (binding.kind === 'import') {
      const module = this.#absolute(source, binding)
      if (!binding.name) return module ? { kind: this.#isOwn(module) ? 'module' : 'foreign', name: module } : UNKNOWN
      if (module !== source.name || binding.name !== name) return this.member(module, binding.name, hops)
      return this.layout.has(`${module}.${name}`) ? { kind: 'module', name: `${module}.${name}` } : UNKNOWN
    }
    // A constant that names a class is a setting, and may name another tomorrow.
    const alias = binding.kind === 'value' && /[a-z]/.test(name) ? binding.alias : undefined
    const target = alias ? this.lookUp(source, alias, hops) : undefined
    const isAlias = target?.kind === 'foreign' || (target?.kind === 'binding' && target.binding.kind !== 'value')
    return target && isAlias ? target : { kind: 'binding', source, name, binding }
  }

  /** A dotted name, as a module's own code sees it. */
  lookUp(source: Source, dotted: string, hops = 0): Target {
    const [first = '', ...rest] = dotted.split('.')
    const isBuiltIn = !source.bindings.has(first) && !this.namespace(source.name).entries.has(first)
    const start =
      isBuiltIn && !this.layout.has(`${source.name}.${first}`) ? undefined : this.member(source.name, first, hops)
    return rest.reduce<Target>(
      (owner, name) => {
        if (owner.kind === 'foreign') return { kind: 'foreign', name: `${owner.name}.${name}` }
        return (owner.kind === 'module' && this.member(owner.name, name, hops + 1)) || UNKNOWN
      },
      start ?? (isBuiltIn && !this.namespace(source.name).isIncomplete ? { kind: 'foreign', name: first } : UNKNOWN),
    )
  }

  #gather(source: Source, hops: number): Namespace {
    const entries = new Map<string, Entry>()
    const unresolved = source.dynamic ? [source.dynamic] : []
    let isIncomplete = false
    for (const star of source.stars) {
      const module = this.#absolute(source, star)
      if (!this.layout.has(module)) {
        unresolved.push(`from ${star.module} import *`)
        continue
      }
      const other = this.namespace(module, hops)
      const all = this.source(module)?.all
      const place: Place[] = [{ path: source.path, line: star.line }]
      isIncomplete ||= other.isIncomplete
      if (!all || all.isPartial) unresolved.push(...other.unresolved.slice(0, 1))
      for (const [name, entry] of other.entries) {
        if (!other.listed?.has(name) && (name.startsWith('_') || (all && !all.isPartial))) continue
        const { binding, isPromised } = entry
        entries.set(name, { source: entry.source, binding, via: place.concat(entry.via.slice(-2)), isPromised })
      }
    }
    const exists = (binding: Binding): boolean =>
      !binding.isTypeOnly || Boolean(source.quoted) || source.path.endsWith('i')
    for (const [name, binding] of source.bindings) {
      const via = [{ path: source.path, line: binding.line }]
      if (exists(binding)) entries.set(name, { source, binding, via, isPromised: this.#isMeant(source, name, binding) })
    }
    if (!source.all) return { entries, listed: undefined, unresolved, isIncomplete }

    const listed = new Set(source.all.names.keys())
    for (const dotted of source.all.modules) {
      const binding = source.bindings.get(dotted)
      const target = binding && this.follow(source, dotted, binding, hops)
      const module = target?.kind === 'module' ? target.name : `${source.name}.${dotted}`
      for (const name of this.namespace(module, hops).listed ?? []) listed.add(name)
    }
    for (const [name, line] of source.all.names) {
      const isServed = source.quoted || isIncomplete || unresolved.length > 0
      const entry: Entry | undefined =
        entries.get(name) ??
        (isServed ? { source, binding: { kind: 'import', module: '', line }, via: [], isPromised: true } : undefined)
      if (entry) entries.set(name, { ...entry, via: [...entry.via, { path: source.path, line }] })
    }
    for (const [name, entry] of entries) {
      // What a `__getattr__` keeps for old code is seldom listed.
      const isKept = entry.binding.kind === 'import' && Boolean(entry.binding.isDeprecated)
      const isMeant = entry.isPromised && (source.all.isPartial || isKept)
      entries.set(name, { ...entry, isPromised: listed.has(name) || isMeant })
    }
    return { entries, listed, unresolved, isIncomplete }
  }

  /** Whether a module without `__all__` offers the name to users. */
  #isMeant(source: Source, name: string, binding: Binding): boolean {
    if (!isPublicName(name) || binding.isInternal) return false
    if (binding.kind !== 'import') return !binding.isTypeOnly
    if (binding.isExplicit) return true
    const isIncidental = binding.isUsed && (binding.isTypeOnly || source.name.includes('.'))
    const isOwn = Boolean(binding.name) && this.#isOwn(this.#absolute(source, binding))
    return source.path.endsWith('__init__.py') && isOwn && !isIncidental
  }

  #absolute({ name, path }: Source, { module }: Import): string {
    const dots = /^\.*/.exec(module)?.[0].length ?? 0
    if (dots === 0) return module
    const parts = name.split('.')
    const kept = parts.slice(0, Math.max(0, parts.length - dots + (/__init__\.pyi?$/.test(path) ? 1 : 0)))
    return [...kept, module.slice(dots)].filter(Boolean).join('.')
  }

  #isOwn(module: string): boolean {
    return this.layout.has(module.split('.')[0] ?? '')
  }
}
