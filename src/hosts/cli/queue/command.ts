import type { Command } from 'commander'
import { type ActionOf, formatOption } from '../terminal.js'

const EXAMPLES = `
Examples:
  plimsoll queue acme/ship
  plimsoll queue acme/ship --format json`

export function addQueueCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('queue')
    .description('list the open pull requests in the order that they would merge, and what each waits for')
    .argument('<repository>', 'OWNER/REPO')
    .addOption(formatOption())
    .addHelpText('after', EXAMPLES)
    .action(actionOf(() => import('./run.js')))
}
