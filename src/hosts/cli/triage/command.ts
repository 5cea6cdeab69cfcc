import { type Command, InvalidArgumentError } from 'commander'
import { DAY } from '../../../core/clock.js'
import { type ActionOf, formatOption, repositoriesArgument } from '../terminal.js'

const MAX_DAYS = 3650

const EXAMPLES = `
Examples:
  plimsoll triage acme/ship
  plimsoll triage acme/ship acme/dock --label sig/node --since 30d
  plimsoll triage 'acme/*' --format html > triage.html`

export function addTriageCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('triage')
    .description('list what waits for the team, and say whether it is keeping up')
    .addArgument(repositoriesArgument())
    .option('--label <name>', 'only items with this label; repeat it to require several', addLabel)
    .option('--since <when>', 'the start of the trend: YYYY-MM-DD, or days ago as in 30d (default: 90d)', startOfTrend)
    .addOption(formatOption(['markdown', 'json', 'html']))
    .addHelpText('after', EXAMPLES)
    .action(actionOf(() => import('./run.js')))
}

function addLabel(value: string, earlier: readonly string[] = []): string[] {
  if (!value.trim()) throw new InvalidArgumentError('It must name a label.')
  return [...earlier, value.trim()]
}

function startOfTrend(given: string): Date {
  const value = given.trim()
  const days = /^(\d{1,9}) ?d?$/i.exec(value)?.[1]
  const start = days === undefined ? Date.parse(`${value}T00:00:00Z`) : Date.now() - Number(days) * DAY
  // 30 February would otherwise pass for a day in March.
  if (days === undefined && (Number.isNaN(start) || new Date(start).toISOString().slice(0, 10) !== value))
    throw new InvalidArgumentError('It must be a date, as YYYY-MM-DD, or a number of days, as in 30d.')
  if (start > Date.now()) throw new InvalidArgumentError('It is in the future.')
  if (start < Date.now() - (MAX_DAYS + 1) * DAY) throw new InvalidArgumentError(`It is over ${MAX_DAYS} days ago.`)
  return new Date(start)
}
