import { type Command, InvalidArgumentError, Option } from 'commander'
import { systemClock } from '../../core/clock.js'
import type { Log } from '../../core/log.js'
import { type CliContext, EXIT } from './terminal.js'

interface Flags {
  readonly apply?: true
  readonly limit?: number
  readonly format: 'text' | 'json'
}

const EXAMPLES = `
Examples:
  plimsoll sweep acme/ship
  plimsoll sweep acme/ship --apply --limit 10`

/** The report names every failure, so the log would only say it twice. */
const SILENT: Log = { info() {}, warn() {}, error() {} }

export function addSweepCommand(program: Command, { terminal, setExitCode }: CliContext): void {
  program
    .command('sweep')
    .description('age idle issues and pull requests: stale, then rotten, then closed')
    .argument('<repository>', 'OWNER/REPO')
    .option('--apply', 'comment, label and close; without it, only show what would be done')
    .option('--limit <n>', 'the most items to age, or 0 for all (default: lifecycle.limit)', wholeNumber)
    .addOption(new Option('--format <format>', 'how to print the result').choices(['text', 'json']).default('text'))
    .addHelpText('after', EXAMPLES)
    .action(async (name: string, { apply, limit, format }: Flags) => {
      const { openRepository } = await import('./repository.js')
      const { sweep } = await import('../../engine/sweep.js')
      const { asJson, asText, troubles } = await import('./sweep-report.js')

      const repository = openRepository(name, terminal.env)
      const report = await sweep(repository, { apply: apply ?? false, limit, clock: systemClock, log: SILENT })
      const isConfigInvalid = typeof report.stoppedBy === 'object'
      if (!isConfigInvalid || report.scanned > 0) {
        terminal.stdout.write(`${format === 'json' ? asJson(report) : asText(report)}\n`)
      }
      for (const line of troubles(report)) terminal.stderr.write(`${line}\n`)
      setExitCode(isConfigInvalid || report.failures.length > 0 ? EXIT.no : EXIT.ok)
    })
}

function wholeNumber(value: string): number {
  if (!/^\d{1,9}$/.test(value)) throw new InvalidArgumentError('It must be a whole number.')
  return Number(value)
}
