import { type Command, InvalidArgumentError, Option } from 'commander'
import { DAY } from '../../../core/clock.js'
import { type ActionOf, formatOption, repositoriesArgument } from '../terminal.js'

const EXAMPLES = `
Examples:
  plimsoll sweep acme/ship
  plimsoll sweep acme/ship --apply --limit 10
  plimsoll sweep 'acme/*' --apply
  plimsoll sweep acme/ship --explain 12
  plimsoll sweep acme/ship --as-of 2031-03-01`

export function addSweepCommand(program: Command, actionOf: ActionOf): void {
  const previewOnly = (flags: string, description: string, parse: (value: string) => unknown): Option =>
    new Option(flags, description).argParser(parse).conflicts('apply')
  program
    .command('sweep')
    .description('age idle issues and pull requests: stale, then rotten, then closed')
    .addArgument(repositoriesArgument())
    .option('--apply', 'comment, label and close; without it, only show what would be done')
    .option('--limit <n>', 'the most items to age, or 0 for all (default: lifecycle.limit)', wholeNumber)
    .addOption(
      previewOnly('--explain <number>', 'say why one item is or is not due', (value) =>
        wholeNumber(value.replace(/^#/, '')),
      ),
    )
    .addOption(previewOnly('--as-of <date>', 'preview the end of a later day (YYYY-MM-DD, UTC)', endOfDay))
    .addOption(formatOption())
    .addHelpText('after', EXAMPLES)
    .action(actionOf(() => import('./run.js')))
}

function wholeNumber(value: string): number {
  if (!/^\d{1,9}$/.test(value)) throw new InvalidArgumentError('It must be a whole number.')
  return Number(value)
}

function endOfDay(value: string): Date {
  const start = new Date(`${value}T00:00:00Z`)
  // 30 February would otherwise pass for a day in March.
  if (Number.isNaN(start.getTime()) || start.toISOString().slice(0, 10) !== value) {
    throw new InvalidArgumentError('It must be a date, as YYYY-MM-DD.')
  }
  const end = new Date(start.getTime() + DAY - 1)
  if (end.getTime() < Date.now())
    throw new InvalidArgumentError('It is in the past, and items are known only as they are now.')
  return end
}
