import type { Item } from '../sandbox/item.js'
import { BOT } from '../sandbox/model.js'
import type { Figure } from './figure.js'
import { existingIssue, withWarmServer } from './rig.js'

interface Case {
  readonly name: string
  readonly budget: number
  readonly labels?: string[]
  readonly act: (issue: Item) => unknown
  /** A count means nothing unless the command worked. */
  readonly worked?: (issue: Item) => unknown
}

const says = (body: string) => (issue: Item) => issue.comment('maya', body)
const hasOnly = (labels: string) => (issue: Item) => issue.labelNames.join(' ') === labels

const CASES: readonly Case[] = [
  { name: '/priority', budget: 1, act: says('/priority backlog'), worked: hasOnly('priority/backlog') },
  {
    name: '/priority, displacing another',
    budget: 2,
    labels: ['priority/backlog'],
    act: says('/priority important-soon'),
    worked: hasOnly('priority/important-soon'),
  },
  {
    name: 'Three label commands in one comment',
    budget: 1,
    act: says('/kind bug\n/area storage\n/sig node'),
    worked: hasOnly('area/storage kind/bug sig/node'),
  },
  { name: '/milestone', budget: 2, act: says('/milestone v1.13'), worked: (issue) => issue.milestone },
  { name: '/close', budget: 3, act: says('/close'), worked: (issue) => issue.state === 'closed' },
  { name: 'An ordinary comment', budget: 0, act: says('I see this too.') },
  {
    name: 'The echo of our own label and comment',
    budget: 0,
    act: (issue) => [issue.addLabel(BOT, 'kind/bug'), issue.comment(BOT, 'Closed.')],
  },
]

/** Every API request that one act causes, those caused by the echoes of its writes included. */
export function requests(): Promise<Figure[]> {
  return withWarmServer(async (rig) => {
    const figures: Figure[] = []
    for (const { name, budget, labels, act, worked = () => true } of CASES) {
      const issue = existingIssue(rig, labels)
      const before = rig.sandbox.requests.length
      act(issue)
      await rig.sandbox.until(() => worked(issue))
      await rig.settled()
      figures.push({ name, value: rig.sandbox.requests.length - before, unit: 'requests', budget })
    }
    return figures
  })
}
