import { hasGate } from '../../config/schema.js'
import { MERGE_GATE } from '../../core/check.js'
import { DAY, HOUR, MINUTE } from '../../core/clock.js'
import { REPO_CHANGES } from '../../core/event.js'
import { fullName } from '../../core/item.js'
import { count } from '../../core/text.js'
import type { Job, JobContext, RevisitQueue } from '../../framework/job.js'
import { dependsOnPeople, findOutdatedChecks, isUrgent, type Recheck } from './outdated.js'

/** Besides the urgent ones. It keeps a run within a workflow token's hourly budget, and the next run takes the rest. */
const MAX_INLINE_RECHECKS = 50

/** Runs each pull request whose checks are out of date. */
export const recheckJob: Job = {
  name: 'recheck',
  every: () => HOUR,
  restartsOn: (config) =>
    hasGate(config) || dependsOnPeople(config)
      ? REPO_CHANGES.filter((changed) => changed !== 'releases')
      : ['config', 'tags'],
  runsWithoutConfig: true,
  storedAs: { lock: 'gates' },
  async run(context) {
    const { repository, loadConfig, clock, queue } = context
    // A host with no queue misses events too.
    const updatedSince = queue ? undefined : clock.now() - DAY
    const outdated = await findOutdatedChecks(repository, await loadConfig(), { ...context, updatedSince })
    if (!queue) {
      const checked = await runInline(outdated, context)
      return {
        result: { checked },
        summary: `Looked at ${count(checked.length, 'pull request')} with no current verdict.`,
      }
    }
    if (outdated.length > 0) await enqueue(outdated, queue, context)
    return {}
  },
}

/** Resolves with the pull requests that were run. */
async function runInline(outdated: readonly Recheck[], { repository, revisit }: JobContext): Promise<number[]> {
  const checked: number[] = []
  for (const next of outdated.slice(0, outdated.filter(isUrgent).length + MAX_INLINE_RECHECKS)) {
    if (next.urgency !== 'must-fail' && !(await repository.hasRateLimitToSpare())) break
    await revisit(next)
    checked.push(next.number)
  }
  return checked
}

async function enqueue(outdated: readonly Recheck[], queue: RevisitQueue, context: JobContext): Promise<void> {
  const { repository, revisit, clock, signal, log } = context
  const { writesPerMinute } = queue
  log.info({ repo: fullName(repository.repo), pulls: outdated.length }, 'rechecking pull requests')
  const setAside = await queue.setAside()
  for (const [index, next] of outdated.entries()) {
    if (!isUrgent(next)) queue.yieldTurn()
    while (next.urgency !== 'must-fail' && !(await repository.hasRateLimitToSpare())) {
      queue.yieldTurn()
      await clock.sleep(MINUTE, signal)
    }
    if (!isUrgent(next)) await repository.reserveWrites(1)
    // No faster than they can be written, or they would take up every worker while they wait.
    else if (writesPerMinute > 0 && index >= writesPerMinute / 2) await clock.sleep(MINUTE / writesPerMinute, signal)
    signal?.throwIfAborted()
    // Its files may be what kept killing the process, and the gate does not parse them.
    await revisit({ number: next.number, check: setAside.includes(next.number) ? MERGE_GATE : next.check })
  }
}
