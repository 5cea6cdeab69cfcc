import type { Command } from 'commander'
import { type ActionOf, formatOption, repositoriesArgument } from '../terminal.js'

const EXAMPLES = `
Examples:
  plimsoll burndown acme/ship --milestone v1.13
  plimsoll burndown acme/ship --milestone v1.13 --fail-on-blockers
  plimsoll burndown acme/ship --milestone v1.13 --format html > v1.13.html`

export function addBurndownCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('burndown')
    .description('say whether a milestone can ship, and what is in the way')
    .addArgument(repositoriesArgument())
    .requiredOption('--milestone <title>', 'the milestone, open or closed')
    .option('--fail-on-blockers', 'exit 1 if a blocker is open, or its backport has not merged')
    .addOption(formatOption(['markdown', 'json', 'html']))
    .addHelpText('after', EXAMPLES)
    .action(actionOf(() => import('./run.js')))
}
