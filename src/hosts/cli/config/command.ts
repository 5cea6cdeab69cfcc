import type { Command } from 'commander'
import type { ActionOf } from '../terminal.js'

const HELP = `
A config with "_extends" needs GITHUB_TOKEN, to read its parent.

Examples:
  plimsoll config check
  plimsoll config check --print
  plimsoll config check ../other/.github/plimsoll.yml`

export function addConfigCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('config')
    .description('work with the config file')
    .command('check')
    .description('validate a config')
    .argument('[file]', 'the file to validate (default: .github/plimsoll.yml or .yaml)')
    .option('--print', "print the config with its parents merged in, and each value's source")
    .addHelpText('after', HELP)
    .action(actionOf(() => import('./run.js')))
}
