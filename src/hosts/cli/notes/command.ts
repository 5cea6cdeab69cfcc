import { type Command, Option } from 'commander'
import type { ActionOf } from '../terminal.js'

const HELP = `
With OWNER/REPO, the notes come from the merged pull requests. With -C, they come from the commit messages, and
no token is needed. Exits 1 if the notes were printed but the upgrade risks could not be worked out.

Examples:
  plimsoll notes acme/ship
  plimsoll notes acme/ship --to v1.13.0 --path 'cli/**'
  plimsoll notes -C . --from v1.12.3 --to v1.13.0 --format json`

const appended = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value]

export function addNotesCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('notes')
    .description('write the release notes for a range of commits')
    .argument('[repository]', 'OWNER/REPO')
    .option('-C <dir>', 'read a clone, which may be bare, instead of GitHub')
    .option('--from <rev>', 'the last release, which is left out (default: the one before --to)')
    .option('--to <rev>', 'the new release', 'HEAD')
    .option('--path <glob>', 'only the changes that touch these files; may be repeated', appended)
    .option('--branch <name>', "use this branch's settings from compatibility.branches (default: that of --to)")
    .option('--config <file>', "the config (default: the default branch's)")
    .addOption(new Option('--format <format>', 'how to print').choices(['markdown', 'json']).default('markdown'))
    .addHelpText('after', HELP)
    .action(actionOf(() => import('./run.js')))
}
