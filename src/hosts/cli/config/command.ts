import type { Command } from 'commander'
import type { ActionOf } from '../terminal.js'

export function addConfigCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('config')
    .description('work with the config file')
    .command('check')
    .description('validate a config')
    .argument('[file]', 'the file to validate (default: .github/plimsoll.yml or .yaml)')
    .addHelpText('after', '\nExamples:\n  plimsoll config check\n  plimsoll config check ../other/.github/plimsoll.yml')
    .action(actionOf(() => import('./run.js')))
}
