import type { Export } from '../model.js'
import { type Entity, isListed, type Program } from './program.js'
import type { Shape } from './shapes.js'
import type { ApiType } from './types.js'

/** What a foreign base class most likely has too: Object, Error, EventEmitter, a stream, a component. */
const INHERITED =
  /^(name|message|stack|cause|on|once|off|emit|(add|remove)\w*Listeners?|read|write|end|pipe|destroy|render|props|state|component[A-Z]\w+|\w+Callback|children|className|style|id)$/
/** Bases whose members are known. */
const BUILT_IN = new Map(Object.entries({ Array, Error, Map, Promise, Set }))

const lastListed = new WeakMap<Program, { owner: Owner; members: ReadonlyMap<string, Export<ApiType>> }>()

/** A symbol's members, and where it may get others. A class, since an object literal with a getter takes far more room. */
export class Owner {
  #members: ReadonlyMap<string, Export<ApiType>> | undefined

  constructor(
    private readonly entity: Entity,
    private readonly shape: Shape | undefined,
    private readonly list: (() => [string, Export<ApiType>][]) | undefined,
  ) {}

  get members(): ReadonlyMap<string, Export<ApiType>> | undefined {
    if (!this.list) return undefined
    if (!this.shape) return (this.#members ??= new Map(this.list()))
    // A library's types have far more members than it has anything else, so only the last one's are kept.
    const { program } = this.entity.scope
    const last = lastListed.get(program)
    const members = last?.owner === this ? last.members : new Map(this.list())
    lastListed.set(program, { owner: this, members })
    return members
  }

  get unresolved(): string[] {
    const { entity, shape } = this
    const sources = [...entity.scope.program.exportsOf(entity).unresolved, ...(shape?.unresolved ?? [])]
    return [...sources.filter((name) => !BUILT_IN.has(name)), ...(isListed(entity) ? [] : [entity.name])]
  }

  mayHave(name: string): boolean {
    const { entity, shape } = this
    const exports = entity.scope.program.exportsOf(entity)
    // A loop may list the names that it defines.
    if (exports.isOpen || exports.unresolved.some((code) => code.includes(`'${name}'`) || code.includes(`"${name}"`)))
      return true
    if (!shape) return false
    const mayGive = (base: string): boolean => {
      const known = BUILT_IN.get(base)
      return (
        INHERITED.test(name) ||
        (known !== undefined && (name.startsWith('[') || name in known.prototype || name in known))
      )
    }
    return shape.isOpen || /^(toString|valueOf)$/.test(name) || shape.unresolved.some(mayGive)
  }
}
