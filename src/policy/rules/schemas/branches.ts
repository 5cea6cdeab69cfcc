import { textOf } from '../../formats/schema/located.js'
import { Schema } from '../../formats/schema/schema.js'

export interface BranchPairing {
  readonly pairs: (readonly [Schema, Schema])[]
  readonly lost: Schema[]
  readonly gained: Schema[]
}

/** Branches have no names, so these tell which is which, from the surest sign to the weakest. */
const SIGNS: readonly ((branch: Schema) => string | undefined)[] = [
  (branch) => branch.referenceName,
  (branch) => `${shapeOf(branch)} ${tagsOf(branch)} ${[...branch.required().keys()].sort().join()}`,
  (branch) => textOf(branch.first('title')),
  (branch) => tagsOf(branch) || undefined,
  shapeOf,
]

export function pairBranches(base: readonly Schema[], head: readonly Schema[]): BranchPairing {
  const pairs: BranchPairing['pairs'] = []
  const [lost, gained] = [new Set(base), new Set(head)]
  const pairBy = (sign: (branch: Schema) => string | undefined, fits?: (was: Schema, is: Schema) => boolean): void => {
    const waiting = new Map<string | undefined, Schema[]>()
    for (const branch of [...gained].reverse()) {
      const value = sign(branch)
      if (value !== undefined && !waiting.get(value)?.push(branch)) waiting.set(value, [branch])
    }
    for (const branch of lost) {
      const candidates = waiting.get(sign(branch))
      const match = candidates?.at(-1)
      if (!match || fits?.(branch, match) === false) continue
      candidates?.pop()
      pairs.push([branch, match])
      lost.delete(branch)
      gained.delete(match)
    }
  }
  for (const sign of SIGNS) pairBy(sign)
  // What is left was edited, unless it is one named schema in place of another.
  const family = (branch: Schema): string => branch.types()?.join().replace('integer', 'number') ?? ''
  pairBy(family, (was, is) => was.referenceName === undefined || is.referenceName === undefined)
  return { pairs, lost: [...lost], gained: [...gained] }
}

/** What a message calls a branch. */
export function branchName(branch: Schema): string {
  return branch.referenceName ?? textOf(branch.first('title')) ?? shapeOf(branch)
}

function shapeOf(branch: Schema): string {
  const items = branch.nested('items', '')
  const contents = branch.allowedValues() ?? [...branch.properties().keys()]
  const held = items ? [items.referenceName ?? items.types()?.join('|') ?? 'any'] : contents.sort()
  return `${branch.types()?.join('|') ?? 'any'}${held.length > 0 ? ` (${held.join(', ')})` : ''}`
}

/** The properties with one allowed value, by which a reader tells the branches apart. */
function tagsOf(branch: Schema): string {
  const tags = Array.from(branch.properties(), ([name, sources]) => ({
    name,
    values: new Schema(sources, branch.context).allowedValues(),
  }))
  return tags
    .flatMap(({ name, values }) => (values?.length === 1 ? [`${name}=${values[0]}`] : []))
    .sort()
    .join()
}
