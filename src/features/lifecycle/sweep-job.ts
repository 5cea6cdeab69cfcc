import { fullName } from '../../core/item.js'
import { code, count, table } from '../../core/text.js'
import type { Job } from '../../framework/job.js'
import { type SweepReport, sweep } from './sweep.js'

export const sweepJob: Job = {
  name: 'sweep',
  every: ({ lifecycle }) => lifecycle.enabled && lifecycle.every,
  hasPreview: true,
  storedAs: { lastRun: 'swept' },
  async run(context) {
    const { repository, config, log } = context
    const { enabled } = config.lifecycle
    const report = await sweep(repository, { ...context, apply: enabled, isScheduled: enabled })
    const { scanned, deferred, failures, stoppedBy, listingError } = report
    const actions = report.actions.map(({ number, action }) => ({ number, action }))
    const fields = { repo: fullName(repository.repo), scanned, deferred, actions, failures, stoppedBy }
    log[failures.length > 0 ? 'warn' : 'info'](fields, listingError ? 'swept in part' : 'swept')
    if (listingError && enabled) throw listingError
    // Its library for tables would otherwise slow the start of every command.
    const { asJson, errorLines } = await import('./sweep-report.js')
    return {
      isIncomplete: stoppedBy !== undefined,
      result: asJson(report),
      summary: asMarkdown(report),
      problems: errorLines(report),
    }
  },
}

function asMarkdown({ applied, scanned, deferred, actions }: SweepReport): string {
  const rows = actions.map(({ number, action, title, reason }) => [`#${number}`, action, code(title, 80), code(reason)])
  return [
    applied
      ? '### Sweep'
      : '### Sweep: a preview\n\nNothing was changed. Set `lifecycle.enabled: true` to carry this out.',
    `Of ${count(scanned, 'open item')}, ${actions.length} ${applied ? 'changed' : 'would change'}, and ${deferred} more must wait their turn.`,
    ...(rows.length > 0 ? [table(['Item', 'Step', 'Title', 'Why'], rows)] : []),
  ].join('\n\n')
}
