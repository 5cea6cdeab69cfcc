import { type Command, Option } from 'commander'
import { REPORT_FORMATS } from '../../../features/compatibility/reports/registry.js'
import type { ActionOf } from '../terminal.js'

const HELP = `
Only commits are read, so commit first. Exits 1 for a breaking finding or an invalid config, and with
"enforce" for a skipped file too.

Examples:
  plimsoll check
  plimsoll check --base origin/release-0.6 --branch release-0.6
  plimsoll check -C ../kops --base v1.29.0 --head v1.30.0 --format markdown`

export function addCheckCommand(program: Command, actionOf: ActionOf): void {
  program
    .command('check')
    .description('say which users a change would break')
    .option('-C <dir>', 'the repository, which may be bare', '.')
    .option('--base <rev>', "compare with the merge base of this and the head (default: the remote's default branch)")
    .option('--head <rev>', 'the commit to judge', 'HEAD')
    .option('--branch <name>', "use this branch's settings from compatibility.branches")
    .option('--config <file>', "the config (default: that of the remote's default branch, else the base's)")
    .addOption(new Option('--format <format>', 'how to print').choices(Object.keys(REPORT_FORMATS)).default('text'))
    .addHelpText('after', HELP)
    .action(actionOf(() => import('./run.js')))
}
