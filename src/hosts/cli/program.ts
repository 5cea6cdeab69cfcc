import { Command, CommanderError } from 'commander'
import { GitHubError, UsageError } from '../../core/errors.js'
import { oneLine } from '../../core/text.js'
import { addCheckCommand } from './check.js'
import { addConfigCommand } from './config.js'
import { addDeliveriesCommand } from './deliveries.js'
import { addLabelsCommand } from './labels.js'
import { withRemedy } from './remedy.js'
import { addServeCommand } from './serve.js'
import { addSkewCommand } from './skew.js'
import { addSweepCommand } from './sweep.js'
import { type CliContext, EXIT, type ExitCode, type Terminal } from './terminal.js'

/** Each imports its heavy parts when it runs, so that no command pays for another's. */
const COMMANDS: readonly ((program: Command, context: CliContext) => void)[] = [
  addServeCommand,
  addCheckCommand,
  addSkewCommand,
  addSweepCommand,
  addLabelsCommand,
  addConfigCommand,
  addDeliveriesCommand,
]

export async function runCli(args: readonly string[], terminal: Terminal): Promise<ExitCode> {
  let exitCode: ExitCode = EXIT.ok
  const program = new Command('plimsoll')
    .description('Release triage for GitHub: slash commands, lifecycle sweeps and compatibility warnings.')
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
    })
  for (const add of COMMANDS) add(program, { terminal, setExitCode: (code) => (exitCode = code) })

  try {
    await program.parseAsync(args, { from: 'user' })
    return exitCode
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage
    if (!(error instanceof UsageError || error instanceof GitHubError)) throw error
    const message = error instanceof GitHubError ? withRemedy(error, terminal.env) : error.message
    terminal.stderr.write(`error: ${oneLine(message)}\n`)
    return EXIT.usage
  }
}
