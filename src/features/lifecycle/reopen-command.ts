import { nounFor } from '../../core/item.js'
import { ROTTEN, STALE } from '../../core/labels.js'
import { defineCommand } from '../../framework/commands/command.js'
import type { CommandInput, RunContext } from '../../framework/context.js'
import { isAllowed } from '../../framework/permissions.js'
import { recordOf } from './steps.js'
import { waitingOf } from './waiting.js'

export const reopen = defineCommand({
  name: 'reopen',
  usage: ['/reopen'],
  summary: 'Reopens the item, and takes `lifecycle/stale` and `lifecycle/rotten` off.',
  examples: ['/reopen'],
  audience: ['author', 'triage'],
  aspect: 'state',
  exception: {
    who: 'anyone if it was closed while stale or rotten, or by a sweep for want of an answer',
    applies: (input) => isMarked(input) || waitingOf(input.item, input.config) !== undefined,
  },
  needsFreshItem: true,
  gather: async (input, context) => !input.isException || isMarked(input) || wasClosedWaiting(context),
  decide({ args, item }, isPermitted) {
    if (args) return { problem: 'It takes nothing after it.' }
    if (item.state === 'merged') return { problem: 'A merged pull request cannot be reopened.' }
    if (item.state === 'open') return { answer: `This ${nounFor(item)} is already open.` }
    if (!isPermitted) return { problem: 'No sweep closed it, so ask its author or a maintainer to reopen it.' }
    return {
      effects: [{ kind: 'reopen' }, { kind: 'labels', add: [], remove: [STALE, ROTTEN] }],
      answer: `Reopened this ${nounFor(item)}.`,
    }
  },
})

function isMarked({ item, config }: CommandInput): boolean {
  return config.labelNames.has(item.labels, STALE, ROTTEN)
}

/** The waiting label does not say so itself: maintainers close such items too. */
async function wasClosedWaiting(context: RunContext): Promise<boolean> {
  const timeline = await context.reader.timelineSince(context.event.item.number, 0)
  const untilClosed = timeline.slice(0, timeline.findLastIndex(({ kind }) => kind === 'closed') + 1)
  // A notice from before a reopening says nothing about the close that followed.
  for (const entry of untilClosed.slice(untilClosed.findLastIndex(({ kind }) => kind === 'reopened') + 1)) {
    const isNotice = entry.kind === 'post' && recordOf(entry.body)?.step === 'closeWaiting'
    if (isNotice && (entry.actor.isBot || (await isAllowed(entry.actor, ['triage'], context)))) return true
  }
  return false
}
