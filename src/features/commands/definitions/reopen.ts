import { nounFor } from '../../../core/item.js'
import { ROTTEN, STALE } from '../../../core/labels.js'
import { defineCommand, noFacts } from '../command.js'

export const reopen = defineCommand({
  name: 'reopen',
  usage: ['/reopen'],
  summary: 'Reopens the item, and takes `lifecycle/stale` and `lifecycle/rotten` off.',
  examples: ['/reopen'],
  audience: ['author', 'triage'],
  exception: {
    who: 'anyone if it was closed while stale or rotten',
    applies: ({ item, config }) => config.labelNames.has(item.labels, STALE, ROTTEN),
  },
  needsFreshItem: true,
  gather: noFacts,
  decide({ args, item }) {
    if (args) return { problem: 'It takes nothing after it.' }
    if (item.state === 'merged') return { problem: 'A merged pull request cannot be reopened.' }
    if (item.state === 'open') return { answer: `This ${nounFor(item)} is already open.` }
    return {
      effects: [{ kind: 'reopen' }, { kind: 'labels', add: [], remove: [STALE, ROTTEN] }],
      answer: `Reopened this ${nounFor(item)}.`,
    }
  },
})
