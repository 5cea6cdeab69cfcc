import { nounFor } from '../../core/item.js'
import { ROTTEN, STALE } from '../../core/labels.js'
import type { CloseReason } from '../../core/plan.js'
import { defineCommand, noFacts } from '../../framework/commands/command.js'

const REASONS = new Map<string, CloseReason>([
  ['', 'completed'],
  ['completed', 'completed'],
  ['not-planned', 'not_planned'],
  ['duplicate', 'duplicate'],
])

const WORDING = { completed: 'as completed', not_planned: 'as not planned', duplicate: 'as a duplicate' }

export const close = defineCommand({
  name: 'close',
  usage: ['/close [not-planned|duplicate]'],
  summary:
    'Closes the item with that reason, or else as completed. If you may close it only because it is stale, the reason is not planned.',
  examples: ['/close', '/close not-planned'],
  audience: ['author', 'triage'],
  aspect: 'state',
  exception: {
    who: 'anyone if it is stale or rotten',
    applies: ({ item, config }) => config.labelNames.has(item.labels, STALE, ROTTEN),
  },
  needsFreshItem: true,
  gather: noFacts,
  decide({ args, item, isException }) {
    // "/close once the fix ships" must not close anything.
    const asked = REASONS.get(args.toLowerCase().replace(/[ _]/, '-'))
    if (!asked) return { problem: 'It takes `not-planned`, `duplicate` or nothing after it.' }
    if (item.state !== 'open') return { answer: `This ${nounFor(item)} is already ${item.state}.` }

    const reason = isException ? 'not_planned' : asked
    return {
      effects: [{ kind: 'close', reason }],
      answer: item.isPull ? 'Closed this pull request.' : `Closed this issue ${WORDING[reason]}.`,
    }
  },
})
