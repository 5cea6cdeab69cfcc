import { type Command, InvalidArgumentError } from 'commander'
import { type ActionOf, formatOption } from '../terminal.js'

const HELP = `
Chooses the version from what the code did and what its authors said. It never tags or publishes.
Exits 1 while something blocks the release, or if --version is smaller than the changes ask for.

Examples:
  plimsoll release acme/ship
  plimsoll release acme/ship --pre rc --apply
  plimsoll release -C . --package cli --format json`

export function addReleaseCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('release')
    .description('say what would ship now, as which version, and whether it may')
    .argument('[repository]', 'OWNER/REPO')
    .option('-C <dir>', 'read a clone, which may be bare, instead of GitHub')
    .option('--from <rev>', 'the last release (default: found from the tags)')
    .option('--to <rev>', 'what to release (default: the default branch, or HEAD in a clone)')
    .option('--package <name>', 'one of release.packages')
    .option('--pre <id>', 'make it the next pre-release of that name, such as rc', prereleaseName)
    .option('--version <version>', 'the version that you want')
    .option('--config <file>', "a config to use instead of the repository's")
    .option('--apply', 'create or update the draft release on GitHub')
    .addOption(formatOption(['markdown', 'json']))
    .addHelpText('after', HELP)
    .action(actionOf(() => import('./run.js')))
}

function prereleaseName(value: string): string {
  if (!/^[a-z]{1,30}$/i.test(value)) throw new InvalidArgumentError('It must be letters alone, such as rc or beta.')
  return value
}
