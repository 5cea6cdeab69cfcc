import fc from 'fast-check'
import type { Item } from '../../sandbox/item.js'
import type { RepositorySeed } from '../../sandbox/repository.js'

const LABELS = ['kind/bug', 'kind/feature', 'area/storage', 'area/network', 'sig/node']
const PRIORITIES = ['critical-urgent', 'important-soon', 'backlog']
const MILESTONES = ['v1.13', 'v1.14']

export const REPOSITORY: RepositorySeed = {
  roles: { maya: 'triage', omar: 'write' },
  labels: [...LABELS, ...PRIORITIES.map((name) => `priority/${name}`)],
  milestones: MILESTONES,
}

export interface Line {
  /** An index into the items. */
  readonly item: number
  readonly by: string
  readonly text: string
  /** Nobody types `/reopen` under an issue that they see open, so such a line waits for this state. */
  readonly seeing?: Item['state']
  readonly isRefused?: true
}

/** What people type, the same for the same seed. */
export function writeScript(seed: number, commands: number, items: number): Line[] {
  const draw = fc.record({
    item: fc.nat(items - 1),
    by: fc.constantFrom('maya', 'omar'),
    kind: fc.constantFrom('add', 'add', 'remove', 'priority', 'milestone', 'state', 'refused'),
    label: fc.constantFrom(...LABELS.map((name) => name.replace('/', ' '))),
    priority: fc.constantFrom(...PRIORITIES),
    milestone: fc.constantFrom(...MILESTONES, 'clear'),
    close: fc.constantFrom('/close', '/close not-planned'),
  })
  const closed = new Set<number>()
  return fc
    .sample(draw, { seed, numRuns: commands, unbiased: true })
    .map(({ item, by, kind, ...drawn }, index): Line => {
      if (kind === 'add') return { item, by, text: `/${drawn.label}` }
      if (kind === 'remove') return { item, by, text: `/remove-${drawn.label}` }
      if (kind === 'priority') return { item, by, text: `/priority ${drawn.priority}` }
      if (kind === 'milestone') return { item, by, text: `/milestone ${drawn.milestone}` }
      // A new stranger each time, since replies to any one of them are capped.
      if (kind === 'refused')
        return { item, by: `visitor-${index}`, text: `/priority ${drawn.priority}`, isRefused: true }
      if (closed.delete(item)) return { item, by, text: '/reopen', seeing: 'closed' }
      closed.add(item)
      return { item, by, text: drawn.close, seeing: 'open' }
    })
}

/** Types up to `count` lines, each item's in order, and returns the rest. */
export function typeSome(lines: readonly Line[], items: readonly Item[], count: number): Line[] {
  const waiting = new Set<number>()
  let typed = 0
  return lines.filter(({ item, by, text, seeing }) => {
    const issue = items[item]
    if (!issue || typed === count || waiting.has(item) || (seeing && seeing !== issue.state)) {
      waiting.add(item)
      return true
    }
    issue.comment(by, text)
    typed++
    return false
  })
}

/** Numbers from 0 up to 1, the same for the same seed. */
export function dice(seed: number): () => number {
  const rolls = fc.sample(fc.nat(9999), { seed, numRuns: 100_000, unbiased: true })
  let next = 0
  return () => (rolls[next++ % rolls.length] ?? 0) / 10_000
}
