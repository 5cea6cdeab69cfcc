import { type Group, groupBy } from '../../../core/grouping.js'
import type { Flag, FlagPool } from './flag-pool.js'

/** A flag that the base defined and the head does not, with the new flag that has its variable or help, if any. */
export interface Removal {
  readonly copies: Group<Flag>
  readonly successor: Flag | undefined
}

/** Every flag library answers this by itself. */
const BUILT_IN = 'help'
/** Comparing every removed name with every computed one would take quadratic time. */
const MAX_COMPUTED = 200

export function removals(base: FlagPool, head: FlagPool): Removal[] {
  const arrivals = [...head.defined].flatMap(([name, copies]) =>
    copies.length > (base.defined.get(name)?.length ?? 0) ? copies : [],
  )
  const byTrait = groupBy(
    arrivals.flatMap((flag) => flag.traits.map((trait) => ({ trait, flag }))),
    ({ trait }) => trait,
  )
  const unseen = arrivals.filter(({ kind }) => kind !== 'literal').slice(0, MAX_COMPUTED)
  const spellings = new Set(arrivals.map(({ name }) => essence(name)))

  return [...base.defined].flatMap(([name, copies]): Removal[] => {
    const [flag] = copies
    if (flag.kind === 'computed' || head.defined.has(name) || !/^[^\s=]+$/.test(name)) return []
    if (name === BUILT_IN || head.mentionsOf(name) > base.mentionsOf(name)) return []
    const successor = flag.traits.map((trait) => byTrait.get(trait)?.[0].flag).find((found) => found !== undefined)
    if (flag.kind === 'constant' && (successor || spellings.has(essence(name)))) return []
    if (successor && successor.kind !== 'literal') return []
    return unseen.some((other) => maySpell(other, name)) ? [] : [{ copies, successor }]
  })
}

function maySpell({ kind, name: written }: Flag, name: string): boolean {
  if (kind === 'constant') return essence(written) === essence(name)
  const known = written.split('*')
  return (
    /\w/.test(written) &&
    name.startsWith(known[0] ?? '') &&
    name.endsWith(known.at(-1) ?? '') &&
    known.every((part) => name.includes(part))
  )
}

/** What `log-level`, `flagLogLevel` and `names.LogLevelFlagName` have in common. */
function essence(name: string): string {
  return name
    .replace(/^\w+\.(?=[A-Z])/, '')
    .toLowerCase()
    .replace(/flag(name)?|[^a-z\d]/g, '')
}
