import type { Command } from 'commander'
import { formatOption } from '../format-option.js'
import type { CliContext } from '../terminal.js'
import type { LabelsFlags } from './run.js'

const HELP = `
No label is ever changed or deleted.

Examples:
  plimsoll labels sync acme/ship
  plimsoll labels sync acme/ship --apply`

export function addLabelsCommand(program: Command, { terminal, setExitCode }: CliContext): void {
  program
    .command('labels')
    .description("work with a repository's labels")
    .addHelpText('after', HELP)
    .command('sync')
    .description('create the labels that the config needs')
    .argument('<repository>', 'OWNER/REPO')
    .option('--apply', 'create them; without it, only show which are missing')
    .addOption(formatOption())
    .addHelpText('after', HELP)
    .action(async (name: string, flags: LabelsFlags) => {
      const { runLabelsSync } = await import('./run.js')
      setExitCode(await runLabelsSync(name, flags, terminal))
    })
}
