import { nounFor } from '../../core/item.js'
import { ROTTEN, STALE } from '../../core/labels.js'
import { defineCommand, type Request } from '../../framework/commands/command.js'
import type { Situation } from '../../framework/feature.js'
import { isAmong } from '../../framework/permissions.js'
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
    applies: (request) => isMarked(request) || waitingOf(request.item, request.config) !== undefined,
  },
  needsFreshItem: true,
  gather: async (request, situation) => !request.isException || isMarked(request) || wasClosedWaiting(situation),
  decide({ args, item }, isAllowed) {
    if (args) return { problem: 'It takes nothing after it.' }
    if (item.state === 'merged') return { problem: 'A merged pull request cannot be reopened.' }
    if (item.state === 'open') return { answer: `This ${nounFor(item)} is already open.` }
    if (!isAllowed) return { problem: 'No sweep closed it, so ask its author or a maintainer to reopen it.' }
    return {
      effects: [{ kind: 'reopen' }, { kind: 'labels', add: [], remove: [STALE, ROTTEN] }],
      answer: `Reopened this ${nounFor(item)}.`,
    }
  },
})

function isMarked({ item, config }: Request): boolean {
  return config.labelNames.has(item.labels, STALE, ROTTEN)
}

/** The waiting label does not say so itself: maintainers close such items too. */
async function wasClosedWaiting(situation: Situation): Promise<boolean> {
  const timeline = await situation.reader.timelineSince(situation.event.item.number, 0)
  const untilClosed = timeline.slice(0, timeline.findLastIndex(({ kind }) => kind === 'closed') + 1)
  // A notice from before a reopening says nothing about the close that followed.
  for (const happening of untilClosed.slice(untilClosed.findLastIndex(({ kind }) => kind === 'reopened') + 1)) {
    const isNotice = happening.kind === 'post' && recordOf(happening.body)?.step === 'closeWaiting'
    if (isNotice && (happening.actor.isBot || (await isAmong(happening.actor, ['triage'], situation)))) return true
  }
  return false
}
