import { type Command, Option } from 'commander'
import type { CliContext } from '../terminal.js'
import type { BurndownFlags } from './run.js'

const EXAMPLES = `
Examples:
  plimsoll burndown acme/ship --milestone v1.13
  plimsoll burndown acme/ship --milestone v1.13 --fail-on-blockers
  plimsoll burndown acme/ship --milestone v1.13 --format html > v1.13.html`

export function addBurndownCommand(program: Command, { terminal, setExitCode }: CliContext): void {
  program
    .command('burndown')
    .description('say whether a milestone can ship, and what is in the way')
    .argument('<repository>', 'OWNER/REPO')
    .requiredOption('--milestone <title>', 'the milestone, open or closed')
    .option('--fail-on-blockers', 'exit 1 if a blocker is open, or its backport has not merged')
    .addOption(
      new Option('--format <format>', 'how to print the result')
        .choices(['markdown', 'json', 'html'])
        .default('markdown'),
    )
    .addHelpText('after', EXAMPLES)
    .action(async (name: string, flags: BurndownFlags) => {
      const { runBurndown } = await import('./run.js')
      setExitCode(await runBurndown(name, flags, terminal))
    })
}
