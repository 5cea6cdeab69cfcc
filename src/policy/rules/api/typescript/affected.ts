import { groupBy } from '../../../grouping.js'
import type { Modules } from './load.js'
import type { Entity, Resolution } from './program.js'

/** The changed modules, and those whose exports need one of them on either side. */
export function affectedPaths(sides: readonly Modules[], isChanged: (path: string) => boolean): Set<string> {
  const imports = sides.flatMap(({ links }) =>
    [...links].flatMap(([importer, targets]) => Array.from(targets.values(), (target) => ({ importer, target }))),
  )
  const byTarget = groupBy(imports, ({ target }) => target)
  const affected = new Set(sides.flatMap(({ byPath }) => [...byPath.keys()].filter(isChanged)))
  for (const path of affected) for (const { importer } of byTarget.get(path) ?? []) affected.add(importer)
  return affected
}

/** Whether a module exports the very same declaration on both sides, in the same way. */
export function isUnaffected(name: string, base: Entity, head: Entity, affected: ReadonlySet<string>): boolean {
  const [was, is] = [base, head].map((module) => {
    const { program } = module.scope
    return program.exportsOf(module).byName.has(name) ? program.member(module, name) : undefined
  })
  const first = was?.entity.declarations[0]
  if (!was || !is || !first || first !== is.entity.declarations[0]) return false
  const isTypeOnly = ({ hops }: Resolution): boolean => hops.some(({ declaration }) => declaration.isTypeOnly)
  return !affected.has(was.entity.scope.path) && isTypeOnly(was) === isTypeOnly(is)
}
