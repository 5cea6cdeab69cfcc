import { nounFor } from '../../core/item.js'
import { defineCommand, noFacts } from '../../framework/commands/command.js'

export const burndown = defineCommand({
  name: 'burndown',
  usage: ['/burndown'],
  summary: "Reports what is in the way of this item's milestone, in one comment that it edits from then on.",
  examples: ['/burndown'],
  audience: ['triage'],
  needsFreshItem: true,
  gather: noFacts,
  decide({ args, item }) {
    if (args) return { problem: `It takes nothing after it, and reports on this ${nounFor(item)}'s own milestone.` }
    if (item.milestone !== undefined) return { request: { kind: 'burndown', milestone: item.milestone } }
    return { problem: `This ${nounFor(item)} is in no milestone. Put it in one first, with \`/milestone TITLE\`.` }
  },
})
