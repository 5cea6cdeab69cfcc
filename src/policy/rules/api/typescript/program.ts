import type { Place } from '../model.js'
import { PackageTooLarge } from '../tree.js'
import type { Modules } from './load.js'
import type { Declaration, Reference } from './summary.js'

const MAX_DEPTH = 200
const MAX_HOPS = 16
const MAX_WORK = 3_000_000

/** Where names are looked up: a module or a namespace, and those around it. */
export interface Scope {
  readonly program: Program
  readonly path: string
  readonly owner?: Declaration
  readonly parent?: Scope
}

/** What a name stands for once its aliases are followed. It has no declarations if it is foreign or unknown. */
export interface Entity {
  readonly name: string
  readonly declarations: readonly Declaration[]
  readonly scope: Scope
  /** For one without declarations, the module that has it, or nothing for a global. */
  readonly from?: string
  /** It is in a file of the repository that was not read, or could not be. */
  readonly isUnread?: boolean
}

/** An import or a re-export on the way to an entity. */
export interface Hop extends Place {
  readonly declaration: Declaration
}

export interface Resolution {
  readonly entity: Entity
  readonly hops: readonly Hop[]
}

interface Exports {
  readonly byName: Map<
    string,
    { readonly declarations: readonly Declaration[]; readonly scope: Scope; readonly hops: readonly Hop[] }
  >
  readonly unresolved: string[]
  /** It may have any other name. */
  isOpen: boolean
}

const NO_EXPORTS: Exports = { byName: new Map(), unresolved: [], isOpen: false }

/** Resolves names among the modules of one side. */
export class Program {
  readonly #resolved = new Map<Declaration, Resolution | undefined>()
  readonly #exports = new Map<Entity, Exports>()
  #depth = 0
  #work = 0

  constructor(
    readonly side: 'base' | 'head',
    readonly modules: Modules,
  ) {}

  /** Types can be written so that comparing them never ends. */
  spend(work: number): void {
    if ((this.#work += work) > MAX_WORK) throw new PackageTooLarge('3 million steps of comparing types')
  }

  module(path: string): Entity {
    const [module, scope] = [this.modules.byPath.get(path), { program: this, path }]
    return (
      (module && this.resolve([module], scope)?.entity) ?? {
        name: '',
        declarations: [],
        scope,
        from: path,
        isUnread: true,
      }
    )
  }

  /** Undefined for a re-export of a name that its module does not have. */
  resolve(declarations: readonly Declaration[], scope: Scope): Resolution | undefined {
    const [first] = declarations
    if (!first || this.#resolved.has(first)) return first && this.#resolved.get(first)
    const own = { entity: { name: first.name, declarations, scope }, hops: [] }
    // A cycle of aliases ends here.
    this.#resolved.set(first, own)
    if (!first.target || declarations.length > 1 || this.#depth > MAX_DEPTH) return own

    this.#depth++
    const found = this.lookUp(first.target, scope)
    this.#depth--
    const hop = { path: scope.path, line: first.line, declaration: first }
    const resolution = found && { entity: found.entity, hops: [hop, ...found.hops].slice(0, MAX_HOPS) }
    this.#resolved.set(first, resolution)
    return resolution
  }

  lookUp({ names, from }: Reference, scope: Scope): Resolution | undefined {
    let found =
      from === undefined ? this.#local(names[0] ?? '', scope) : { entity: this.#imported(from, scope), hops: [] }
    for (const name of from === undefined ? names.slice(1) : names) {
      if (!found) return undefined
      const member = this.member(found.entity, name)
      found = member && { entity: member.entity, hops: [...found.hops, ...member.hops] }
    }
    return found
  }

  member(owner: Entity, name: string): Resolution | undefined {
    const { byName, unresolved, isOpen } = this.exportsOf(owner)
    const link = byName.get(name)
    if (link) {
      const found = this.resolve(link.declarations, link.scope)
      return found && { entity: found.entity, hops: [...link.hops, ...found.hops] }
    }
    const isModule = owner.declarations[0]?.kind === 'module'
    // The default import of a CommonJS module is the module.
    if (isModule && name === 'default') return { entity: owner, hops: [] }
    if (isModule && unresolved.length === 0 && !isOpen) return undefined
    const { scope, isUnread, from = owner.declarations.length > 0 ? scope.path : undefined } = owner
    const dotted = isModule || !owner.name ? name : `${owner.name}.${name}`
    return { entity: { name: dotted, declarations: [], scope, from, isUnread }, hops: [] }
  }

  /** Its own names, and then those of its stars, nearest first. */
  exportsOf(root: Entity): Exports {
    const known = root.declarations.some((each) => each.exports ?? each.stars) ? this.#exports.get(root) : NO_EXPORTS
    if (known) return known
    const exports: Exports = { byName: new Map(), unresolved: [], isOpen: true }
    this.#exports.set(root, exports)
    const [queue, seen] = [[{ entity: root, hops: [] as readonly Hop[], hasDefault: true }], new Set([root])]
    let isOpen = false

    for (const { entity, hops, hasDefault } of queue) {
      for (const owner of entity.declarations) {
        const scope = scopeIn(owner, entity.scope)
        for (const [name, declarations] of owner.exports ?? []) {
          if (!exports.byName.has(name) && (hasDefault || name !== 'default'))
            exports.byName.set(name, { declarations, scope, hops })
        }
        for (const star of owner.stars ?? []) {
          const found = this.resolve([star], scope)
          isOpen ||= found?.entity.isUnread === true
          if (!found || !isListed(found.entity)) exports.unresolved.push(star.name)
          if (!found || seen.has(found.entity)) continue
          seen.add(found.entity)
          const further = [...hops, ...found.hops].slice(-MAX_HOPS)
          queue.push({ entity: found.entity, hops: further, hasDefault: hasDefault && star.kind === 'assignment' })
        }
      }
    }
    this.spend(exports.byName.size)
    exports.isOpen = isOpen
    return exports
  }

  #local(name: string, from: Scope): Resolution | undefined {
    for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
      const declarations = scope.owner?.locals?.get(name)
      if (declarations) return this.resolve(declarations, scope)
    }
    return { entity: { name, declarations: [], scope: from }, hops: [] }
  }

  #imported(from: string, scope: Scope): Entity {
    const path = this.modules.links.get(scope.path)?.get(from)
    return path ? this.module(path) : { name: '', declarations: [], scope, from }
  }
}

export function scopeIn(owner: Declaration, parent: Scope): Scope {
  return owner.locals ? { program: parent.program, path: parent.path, owner, parent } : parent
}

/** Whether the source shows all that follows its name and a dot. */
export function isListed({ declarations }: Entity): boolean {
  return (
    declarations.length > 0 &&
    !declarations.some(({ kind, target }) => target ?? ['variable', 'property'].includes(kind))
  )
}

export function placeOfEntity({ scope, declarations }: Entity): Place {
  return { path: scope.path, line: declarations[0]?.line ?? 1 }
}
