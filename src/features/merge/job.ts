import { sameLogin } from '../../core/actor.js'
import { DAY, MINUTE } from '../../core/clock.js'
import { MERGING } from '../../core/merge.js'
import type { Job, JobContext } from '../../framework/job.js'
import { isUnfinished } from './handler.js'
import { type QueuedPull, readQueue } from './queue.js'

/** Ready and not yet queued, perhaps ready, or queued though it must not be. */
function needsLook({ github, blocker }: QueuedPull): boolean {
  return github?.queueEntry ? blocker?.dequeues === true : !blocker || (blocker.isBrief === true && !blocker.dequeues)
}

/** A server hears of its own merge by webhook. A workflow that dies just after one does not. */
async function unfinishedMerges({ repository, self, clock }: JobContext): Promise<number[]> {
  return (await repository.reader.merges.mergedPulls())
    .filter((pull) => sameLogin(pull.mergedBy, self) && clock.now() - pull.mergedAt < DAY && isUnfinished(pull, self))
    .map(({ number }) => number)
}

/** Catches what no event told of. It only picks the pull requests: each is judged in a run of its own. */
export const mergeJob: Job = {
  name: 'merge',
  every: ({ merge }) => merge.enabled && 10 * MINUTE,
  restartsOn: () => ['config'],
  async run(context) {
    const { repository, revisit, queue, clock, signal } = context
    const unfinished = queue ? [] : await unfinishedMerges(context)
    const due = (await readQueue(repository.reader.merges, context, clock)).filter(needsLook)
    for (const number of [...unfinished, ...due.map(({ pull }) => pull.number)]) {
      signal?.throwIfAborted()
      if (!(await repository.hasRateLimitToSpare())) return { isIncomplete: true }
      await revisit({ number, check: MERGING })
    }
    return {}
  },
}
