import { type Command, Option } from 'commander'
import type { ActionOf } from '../terminal.js'

const HELP = `
With OWNER/REPO, the notes come from the merged pull requests. With -C, they come from the commit messages, and
no token is needed. Exits 1 if the notes were printed but the upgrade risks could not be worked out.

Examples:
  plimsoll notes acme/ship --from v1.12.0 --to main
  plimsoll notes -C . --from v1.12.3 --to v1.13.0 --format json`

export function addNotesCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('notes')
    .description('write the release notes for a range of commits')
    .argument('[repository]', 'OWNER/REPO')
    .option('-C <dir>', 'read a clone, which may be bare, instead of GitHub')
    .requiredOption('--from <rev>', 'the last release, which is left out')
    .requiredOption('--to <rev>', 'the new release')
    .addOption(new Option('--format <format>', 'how to print').choices(['markdown', 'json']).default('markdown'))
    .addHelpText('after', HELP)
    .action(actionOf(() => import('./run.js')))
}
