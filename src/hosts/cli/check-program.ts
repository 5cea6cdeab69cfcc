import { addCheckCommand } from './check/command.js'
import { runCommands } from './runner.js'
import type { ExitCode, Terminal } from './terminal.js'

/** `check` by itself. `scripts/finish-build.ts` bundles it, since Node takes longer over its modules than over a change. */
export function runCli(args: readonly string[], terminal: Terminal): Promise<ExitCode> {
  return runCommands([addCheckCommand], args, terminal)
}
