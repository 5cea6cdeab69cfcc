import type { Place } from '../model.js'
import { PackageTooLarge } from '../tree.js'
import { ALWAYS, both, type Cfg } from './cfg.js'
import { ancestors, cfgOf, type Definition, type Module } from './crates.js'

const MAX_STEPS = 3_000_000
const MAX_DEPTH = 200

/** What a name stands for in a module, and the way to it. */
export interface Binding {
  readonly target?: Definition
  /** In place of a target that is in another crate, or that a macro makes. Only the former starts with ''. */
  readonly path?: readonly string[]
  /** The imports on the way, and last the target. */
  readonly steps: readonly Definition[]
}

export interface Glob {
  readonly definition: Definition
  readonly source: Binding
}

interface Globs {
  readonly all: Glob[]
  readonly byName: Map<string, Glob[]>
  /** Those whose source passes on further names. */
  readonly deep: Glob[]
}

/** A module is searched once, or again if a public way to it turns up after a private one. */
interface Search {
  readonly isPublic: boolean
  readonly seen: Map<Module, boolean>
}

export function namespaceOf({ target }: Binding): 'type' | 'value' | 'macro' | 'any' {
  const kind = target?.item.kind
  if (!kind || kind === 'macro') return kind ? 'macro' : 'any'
  return /^(function|constant|static|variant)$/.test(kind) ? 'value' : 'type'
}

export function isPublic({ steps }: Binding): boolean {
  return steps.every(({ item }) => item.visibility === 'public' || item.kind === 'variant')
}

export function cfgOfBinding({ steps }: Binding): Cfg {
  return steps.map((step) => cfgOf(step)).reduce(both, ALWAYS)
}

export function placeOf({ item, module }: Definition): Place {
  return { path: module.path, line: item.line }
}

/** Resolves paths as rustc does, over one side's crates. */
export class Names {
  readonly #imports = new Map<Definition, Binding[]>()
  readonly #globs = new Map<Module, Globs>()
  #steps = 0
  #depth = 0

  /** Never empty: a path that leads nowhere gives a binding without a target. */
  resolve(module: Module, path: readonly string[], isImport = false): Binding[] {
    const [first = '', ...rest] = path
    let found = this.#start(module, first, rest[0], isImport)
    for (const name of first ? rest : rest.slice(1)) {
      const owners = found.filter((each) => namespaceOf(each) === 'type')
      found = (owners.length > 0 ? owners : found).flatMap((owner) => {
        const members = name === 'super' ? [moduleBinding(owner.target?.inner?.parent)] : this.#inside(owner, name)
        return members.length > 0 ? members : [{ path: [...(owner.path ?? []), name], steps: [] }]
      })
    }
    return found
  }

  /** What a module declares or imports by name hides what its globs bring. */
  lookup(module: Module, name: string, search: Search = { isPublic: true, seen: new Map() }): Binding[] {
    if (++this.#steps > MAX_STEPS) throw new PackageTooLarge(`${MAX_STEPS} steps through imports`)
    const before = search.seen.get(module)
    if (before === true || before === search.isPublic) return []
    const own = this.#own(module, name)
    const { byName, deep } = this.globs(module)
    if (deep.length === 0 && !byName.has(name)) return own
    search.seen.set(module, search.isPublic)
    const taken = new Set(own.filter(({ steps }) => steps[0]?.item.cfg === ALWAYS).map(namespaceOf))
    const above = ancestors(module)
    const globbed = [...(byName.get(name) ?? []), ...deep].flatMap(({ definition, source }) => {
      const isAbove = above.some((each) => each === source.target?.inner)
      const isPublic = search.isPublic && definition.item.visibility === 'public'
      return this.#deeper(() => this.#inside(source, name, { isPublic, seen: search.seen }))
        .filter(({ steps: [step] }) => isAbove || step?.item.visibility || step?.item.kind === 'variant')
        .filter((binding) => !taken.has(namespaceOf(binding)))
        .map((binding) => through(definition, binding))
    })
    return [...own, ...globbed]
  }

  /** While a module's globs are being resolved, those that are done already serve. */
  globs(module: Module): Globs {
    const known = this.#globs.get(module)
    if (known) return known
    const globs: Globs = { all: [], byName: new Map(), deep: [] }
    this.#globs.set(module, globs)
    for (const definition of module.definitions.filter(({ item }) => item.kind === 'glob')) {
      for (const source of this.#deeper(() => this.resolve(module, definition.item.path ?? [], true))) {
        if (!/^(type|any)$/.test(namespaceOf(source))) continue
        const [glob, inner] = [{ definition, source }, source.target?.inner]
        globs.all.push(glob)
        const passesOn = inner?.definitions.some(({ item }) => item.kind === 'glob' && item.visibility)
        if (inner && (passesOn || ancestors(module).includes(inner))) globs.deep.push(glob)
        else for (const name of namesIn(source)) globs.byName.set(name, [...(globs.byName.get(name) ?? []), glob])
      }
    }
    return globs
  }

  #start(module: Module, first: string, second: string | undefined, isImport: boolean): Binding[] {
    const { modules, dependencies, manifest } = module.crate
    const [root = module] = modules
    if (first === 'crate') return [moduleBinding(root)]
    if (first === 'self' || first === 'super') return [moduleBinding(first === 'self' ? module : module.parent)]
    const name = first || (second ?? '')
    const isCrate = manifest.dependencies.has(name) || /^(std|core|alloc)$/.test(name)
    const scopes = [...(first ? [module] : []), root]
    for (const scope of manifest.isEdition2015 && isImport ? scopes.toReversed() : scopes) {
      const own = this.#own(scope, name)
      const isSettled = isCrate || own.some((each) => namespaceOf(each) === 'type')
      const found = (isSettled ? own : this.lookup(scope, name)).filter(
        (each) =>
          (second === undefined || /^(type|any)$/.test(namespaceOf(each))) &&
          // Since 2018, other modules see only the root's `extern crate` items.
          ((first && scope === module) || manifest.isEdition2015 || (!isCrate && each.steps[0]?.item.path?.[0] === '')),
      )
      if (found.length > 0) return found
    }
    const dependency = dependencies.get(name)?.modules[0]
    return [dependency ? moduleBinding(dependency) : { path: isCrate ? ['', name] : [name], steps: [] }]
  }

  #inside({ target }: Binding, name: string, search?: Search): Binding[] {
    if (target?.inner) return this.lookup(target.inner, name, search)
    const item = target?.item.items?.find((each) => each.kind === 'variant' && each.name === name)
    return target && item ? [bindingOf({ item, module: target.module })] : []
  }

  #own(module: Module, name: string): Binding[] {
    return (module.byName.get(name) ?? []).flatMap((definition) => {
      const { kind, path = [] } = definition.item
      if (kind !== 'use') return [bindingOf(definition)]
      if (!this.#imports.has(definition)) {
        // An import that leads back to itself finds nothing there.
        this.#imports.set(definition, [])
        const found = this.#deeper(() => this.resolve(module, path, true))
        const visible = found.filter(isPublic)
        const chosen = definition.item.visibility === 'public' && visible.length > 0 ? visible : found
        const bindings = chosen.slice(0, 16).map((each) => through(definition, each))
        this.#imports.set(definition, bindings)
      }
      return this.#imports.get(definition) ?? []
    })
  }

  #deeper(find: () => Binding[]): Binding[] {
    if (++this.#depth > MAX_DEPTH) throw new PackageTooLarge(`${MAX_DEPTH} imports in a chain`)
    const found = find()
    this.#depth--
    return found
  }
}

/** What a module or an enum declares or imports by name. */
export function namesIn({ target }: Binding): Iterable<string> {
  return target?.inner?.byName.keys() ?? target?.item.items?.map(({ name }) => name) ?? []
}

function through(step: Definition, { target, path, steps }: Binding): Binding {
  return { target, path, steps: [step, ...steps] }
}

function bindingOf(target: Definition): Binding {
  return { target, steps: [target] }
}

export function moduleBinding(inner: Module | undefined): Binding {
  return inner ? { target: { item: inner.item, module: inner.parent ?? inner, inner }, steps: [] } : { steps: [] }
}
