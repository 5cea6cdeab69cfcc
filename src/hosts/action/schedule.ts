import { formatProblem } from '../../config/problems.js'
import type { BulkRepository } from '../../core/backlog.js'
import { DAY } from '../../core/clock.js'
import { code, count, table } from '../../core/text.js'
import { loadConfig } from '../../engine/config.js'
import { revisit } from '../../engine/dispatch.js'
import type { Host } from '../../engine/host.js'
import { type SweepReport, sweep } from '../../features/lifecycle/sweep.js'
import { asJson, errorLines } from '../../features/lifecycle/sweep-report.js'
import { findOutdatedChecks, isUrgent } from '../../features/recheck/outdated.js'
import type { Journal } from './journal.js'
import type { ActionResult } from './outcome.js'

/** Besides the urgent ones. It keeps a run within a workflow token's hourly budget, and the next run takes the rest. */
const MAX_RECHECKS = 50

/** By its minute and hour: anything but one number in each fires more than once a day. */
export function isAtMostDaily(cron: string): boolean {
  return /^\s*\d+\s+\d+\s/.test(cron)
}

/** A push of the config has no `cron`. */
export async function runSchedule(
  cron: string,
  host: Host & { readonly repository: BulkRepository },
  journal: Journal,
): Promise<ActionResult> {
  const { repository, clock, log } = host
  const checked = await recheck(host)
  const pulls = (): string =>
    `Looked at ${count(checked.length, 'pull request')} with no current verdict.\n\n${journal.summary}`

  const loaded = await loadConfig(repository.reader)
  if (!loaded.isValid) return { result: { checked }, summary: pulls(), problems: loaded.problems.map(formatProblem) }
  if (!isAtMostDaily(cron)) return { result: { checked }, summary: pulls(), problems: journal.problems }

  const apply = loaded.config.lifecycle.enabled
  const report = await sweep(repository, {
    loadConfig: () => loadConfig(repository.reader),
    apply,
    isScheduled: apply,
    clock,
    log,
    onEffect: journal.note,
  })
  return {
    result: JSON.parse(asJson(report)) as unknown,
    summary: `${sweepSummary(report)}\n\n### Pull requests and writes\n\n${pulls()}`,
    problems: [...journal.problems, ...errorLines(report)],
  }
}

/** Resolves with the pull requests that were run again. */
async function recheck(host: Host & { readonly repository: BulkRepository }): Promise<number[]> {
  const { repository, self, clock } = host
  const outdated = await findOutdatedChecks(repository, await loadConfig(repository.reader), {
    self,
    updatedSince: clock.now() - DAY,
  })
  const checked: number[] = []
  for (const next of [
    ...outdated.filter(isUrgent),
    ...outdated.filter((each) => !isUrgent(each)).slice(0, MAX_RECHECKS),
  ]) {
    if (next.urgency !== 'must-fail' && !(await repository.hasRateLimitToSpare())) break
    await revisit(next, host)
    checked.push(next.number)
  }
  return checked
}

function sweepSummary({ applied, scanned, deferred, actions }: SweepReport): string {
  const rows = actions.map(({ number, action, title, reason }) => [`#${number}`, action, code(title, 80), code(reason)])
  return [
    applied
      ? '### Sweep'
      : '### Sweep: a preview\n\nNothing was changed. Set `lifecycle.enabled: true` to carry this out.',
    `Of ${count(scanned, 'open item')}, ${actions.length} ${applied ? 'changed' : 'would change'}, and ${deferred} more must wait their turn.`,
    ...(rows.length > 0 ? [table(['Item', 'Step', 'Title', 'Why'], rows)] : []),
  ].join('\n\n')
}
