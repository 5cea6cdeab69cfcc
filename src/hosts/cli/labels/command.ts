import type { Command } from 'commander'
import { type ActionOf, formatOption, repositoriesArgument } from '../terminal.js'

const HELP = `
No label is ever changed or deleted.

Examples:
  plimsoll labels sync acme/ship
  plimsoll labels sync acme/ship --apply`

export function addLabelsCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('labels')
    .description("work with a repository's labels")
    .addHelpText('after', HELP)
    .command('sync')
    .description('create the labels that the config needs')
    .addArgument(repositoriesArgument())
    .option('--apply', 'create them; without it, only show which are missing')
    .addOption(formatOption())
    .addHelpText('after', HELP)
    .action(actionOf(() => import('./run.js')))
}
