import type { Command } from 'commander'
import { type ActionOf, formatOption } from '../terminal.js'

const EXAMPLES = `
Reads the server's DATABASE_URL (file:data/plimsoll.db), and needs no credentials for GitHub.

Examples:
  plimsoll deliveries
  plimsoll deliveries --retry 72d3162e-cc78-11e3-81ab-4c9367dc0958`

export function addDeliveriesCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('deliveries')
    .description('list or retry the events that a server set aside')
    .option('--retry <id>', 'put that delivery back in the queue')
    .addOption(formatOption())
    .addHelpText('after', EXAMPLES)
    .action(actionOf(() => import('./run.js')))
}
