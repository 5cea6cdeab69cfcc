import type { Command } from 'commander'
import { type ActionOf, formatOption } from '../terminal.js'

const HELP = `
Release blockers stay where they are, and are named. If a run is cut short, run it again.

Examples:
  plimsoll rollover acme/ship --from v1.13 --to v1.14
  plimsoll rollover acme/ship --from v1.13 --to v1.14 --apply`

export function addRolloverCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('rollover')
    .description("move a milestone's open issues and pull requests to the next")
    .argument('<repository>', 'OWNER/REPO')
    .requiredOption('--from <milestone>', 'the milestone to empty, open or closed')
    .requiredOption('--to <milestone>', 'an open milestone')
    .option('--include-blockers', 'move the release blockers too')
    .option('--apply', 'move them; without it, only show what would be moved')
    .addOption(formatOption())
    .addHelpText('after', HELP)
    .action(actionOf(() => import('./run.js')))
}
