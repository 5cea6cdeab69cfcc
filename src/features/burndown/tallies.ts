import type { LabelNames } from '../../core/label-names.js'
import { standardLabels } from '../../core/labels.js'
import type { DescribedItem } from '../../core/milestone-items.js'
import type { Tally } from './report.js'

type Counted = Pick<DescribedItem, 'labels' | 'state'>

const PRIORITIES = standardLabels('priority/')

/** An item with several priorities counts once, under the most urgent. */
export function byPriority(items: readonly Counted[], names: LabelNames): Tally[] {
  const rank = (key: string): number => (PRIORITIES.includes(key) ? PRIORITIES.indexOf(key) : PRIORITIES.length)
  const byUrgency = (a: string, b: string): number => rank(a) - rank(b) || a.localeCompare(b, 'en')
  const { labelled, rest } = tally(items, 'priority/', names, (keys) => keys.sort(byUrgency).slice(0, 1))
  return [...labelled.sort(([a], [b]) => byUrgency(a, b)).map(([, counts]) => counts), ...rest]
}

export function bySig(items: readonly Counted[], names: LabelNames): Tally[] {
  const { labelled, rest } = tally(items, 'sig/', names, (keys) => keys)
  labelled.sort(([a, ofA], [b, ofB]) => ofB.open - ofA.open || a.localeCompare(b, 'en'))
  return [...labelled.map(([, counts]) => counts), ...rest]
}

function tally(
  items: readonly Counted[],
  prefix: string,
  names: LabelNames,
  choose: (keys: string[]) => string[],
): { labelled: [key: string, counts: Tally][]; rest: Tally[] } {
  const tallies = new Map<string | null, Tally>()
  const nameOf = (key: string): string => {
    const label = names.spelling(key)
    return label.toLowerCase().startsWith(prefix) ? label.slice(prefix.length) : label
  }
  for (const { labels, state } of items) {
    const keys = choose([...new Set(labels.map((label) => names.key(label)))].filter((key) => key.startsWith(prefix)))
    for (const key of keys.length > 0 ? keys : [null]) {
      const counts = tallies.get(key) ?? { name: key && nameOf(key), open: 0, closed: 0 }
      const column = state === 'open' ? 'open' : 'closed'
      tallies.set(key, { ...counts, [column]: counts[column] + 1 })
    }
  }
  const rest = tallies.get(null)
  return {
    labelled: [...tallies].flatMap(([key, counts]): [string, Tally][] => (key === null ? [] : [[key, counts]])),
    rest: rest ? [rest] : [],
  }
}
