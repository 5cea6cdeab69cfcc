import { involves } from '../../core/event.js'
import type { Plan } from '../../core/plan.js'
import type { RunContext } from '../../framework/context.js'
import { defineHandler, isOnPull } from '../../framework/feature.js'

async function gather({ event, config, reader: { ranges } }: RunContext): Promise<Plan | undefined> {
  if (!config.release?.draft || !event.head) return undefined
  if (!involves(event, 'closed') || event.item.state !== 'merged') return undefined
  // Each merge has a run of its own in a workflow, so all but the latest stand back.
  const head = await ranges.resolve(`refs/heads/${event.head.trunk}`)
  const [tip] = head ? await ranges.commits([head]) : []
  const mergedLast = tip?.pulls.filter(({ mergeCommit }) => mergeCommit === head) ?? []
  const isOvertaken = mergedLast.length > 0 && mergedLast.every(({ number }) => number !== event.item.number)
  return isOvertaken ? undefined : [{ kind: 'restart-jobs', changed: 'merges' }]
}

/** A draft belongs to no one pull request, so a merge only starts the job that keeps it. */
export const draftAfterMerge = defineHandler({
  name: 'draft release',
  on: ['closed'],
  when: isOnPull,
  gather,
  decide: (plan) => plan,
})
