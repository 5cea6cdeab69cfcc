import { groupBy } from '../../../../core/grouping.js'
import type { Modules } from './load.js'
import { serialize } from './outline.js'
import type { Entity, Resolution } from './program.js'
import { referencesIn } from './summary.js'

/** The changed modules, and those whose exports need one of them on either side. */
function affectedPaths(sides: readonly Modules[], isChanged: (path: string) => boolean): Set<string> {
  const imports = sides.flatMap(({ links }) =>
    [...links].flatMap(([importer, targets]) => Array.from(targets.values(), (target) => ({ importer, target }))),
  )
  const byTarget = groupBy(imports, ({ target }) => target)
  const affected = new Set(sides.flatMap(({ byPath }) => [...byPath.keys()].filter(isChanged)))
  for (const path of affected) for (const { importer } of byTarget.get(path) ?? []) affected.add(importer)
  return affected
}

/** Tells which exports a change cannot affect. Those need no symbols, which take most of the time and memory. */
export class Affected {
  readonly #paths: ReadonlySet<string>
  /** For an entity of the base, its twin at the head, or null if it or anything that it names differs. */
  readonly #twins = new Map<Entity, Entity | null>()

  constructor(sides: readonly Modules[], isChanged: (path: string) => boolean) {
    this.#paths = affectedPaths(sides, isChanged)
  }

  /** Whether a module exports the same declaration on both sides, in the same way. */
  spares(name: string, base: Entity, head: Entity): boolean {
    const [was, is] = [base, head].map((module) => {
      const { program } = module.scope
      return program.exportsOf(module).byName.has(name) ? program.member(module, name) : undefined
    })
    const isTypeOnly = ({ hops }: Resolution): boolean => hops.some(({ declaration }) => declaration.isTypeOnly)
    if (!was?.entity.declarations.length || !is || isTypeOnly(was) !== isTypeOnly(is)) return false
    return this.#areTwins(was.entity, is.entity)
  }

  /** Whether they, and all that they lead to, are written alike. A wrong "no" costs only time. */
  #areTwins(base: Entity, head: Entity): boolean {
    const pairs = new Map([[base, head]])
    const isAlike = (was: Entity, is: Entity): boolean => {
      const [first] = was.declarations
      if (first && first === is.declarations[0] && !this.#paths.has(was.scope.path)) return true
      if (this.#twins.has(was)) return this.#twins.get(was) === is
      if (!first) return is.declarations.length === 0 && was.name === is.name && was.from === is.from
      if (was.declarations.some(({ locals }) => locals) || textOf(was) !== textOf(is)) return false
      return referencesIn(was.declarations).every((reference) => {
        const [a, b] = [was, is].map(({ scope }) => scope.program.lookUp(reference, scope)?.entity)
        if (!a || !b) return a === b
        return (pairs.get(a) ?? pairs.set(a, b).get(a)) === b
      })
    }
    for (const [was, is] of pairs) {
      if (isAlike(was, is)) continue
      // Giving up on all that were met keeps the work linear.
      for (const each of pairs.keys()) if (!this.#twins.has(each)) this.#twins.set(each, null)
      return false
    }
    for (const [was, is] of pairs) if (was.declarations.length > 0) this.#twins.set(was, is)
    return true
  }
}

function textOf({ declarations }: Entity): string {
  return declarations.map(serialize).join()
}
