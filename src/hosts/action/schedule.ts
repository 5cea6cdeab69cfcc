import { formatProblem } from '../../config/problems.js'
import type { BulkRepository } from '../../core/backlog.js'
import { code, count, table } from '../../core/text.js'
import { loadConfig } from '../../engine/config.js'
import type { Host } from '../../engine/host.js'
import { type SweepReport, sweep } from '../../engine/sweep.js'
import { checkUncheckedPulls } from '../../engine/unchecked-pulls.js'
import { asJson, troubles } from '../cli/sweep-report.js'
import type { Journal } from './journal.js'
import type { Outcome } from './outcome.js'

/** By its minute and hour: anything but one number in each fires more than once a day. */
export function isAtMostDaily(cron: string): boolean {
  return /^\s*\d+\s+\d+\s/.test(cron)
}

/** A push of the config has no `cron`. */
export async function runSchedule(
  cron: string,
  host: Host & { readonly repository: BulkRepository },
  journal: Journal,
): Promise<Outcome> {
  const { repository, clock, log } = host
  const checked = await checkUncheckedPulls(host, { isConfigNew: cron === '' })
  const pulls = [`Looked at ${count(checked.length, 'pull request')} with no current verdict.`, journal.summary].join(
    '\n\n',
  )

  const loaded = await loadConfig(repository.reader)
  if (!loaded.isValid) return { result: { checked }, summary: pulls, problems: loaded.problems.map(formatProblem) }
  if (!isAtMostDaily(cron)) return { result: { checked }, summary: pulls, problems: journal.problems }

  const apply = loaded.config.lifecycle.enabled
  const report = await sweep(repository, { apply, isScheduled: apply, clock, log })
  return {
    result: JSON.parse(asJson(report)) as unknown,
    summary: `${sweepSummary(report)}\n\n### Pull requests\n\n${pulls}`,
    problems: [...journal.problems, ...troubles(report)],
  }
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
