import type { Command } from 'commander'
import type { ActionOf } from '../terminal.js'

const HELP = `
Reads local files only, and carries over actions/stale and actions/labeler. Exits 1 if it kept a file that was there.

Examples:
  plimsoll init
  plimsoll init -C ../operator --force`

export function addInitCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('init')
    .description('write a config and a workflow that fit a repository')
    .option('-C <dir>', "the top of the repository's work tree", '.')
    .option('--force', 'overwrite the config and the workflow')
    .addHelpText('after', HELP)
    .action(actionOf(() => import('./run.js')))
}
