import { Writable } from 'node:stream'
import { Command, CommanderError } from 'commander'
import { GitHubError, UsageError } from '../../core/errors.js'
import { inertInLogs, jsonInertInLogs, oneLine } from '../../core/text.js'
import { withRemedy } from '../shared/remedy.js'
import {
  type ActionOf,
  type AddCommand,
  EXIT,
  type ExitCode,
  InvalidConfigError,
  type Output,
  type Terminal,
} from './terminal.js'

/** The Action gives its own short list, which keeps the server out of its bundle. */
export async function runCommands(
  commands: readonly AddCommand[],
  args: readonly string[],
  unfiltered: Terminal,
): Promise<ExitCode> {
  let format: unknown
  const terminal = inertTerminal(unfiltered, () => format === 'json' || format === 'sarif')
  let exitCode: ExitCode = EXIT.ok
  const program = new Command('plimsoll')
    .description('Release triage for GitHub: slash commands, lifecycle sweeps and compatibility warnings.')
    .exitOverride()
    .hook('preAction', (_program, command) => void (format = command.getOptionValue('format')))
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
    })
  const actionOf: ActionOf =
    (load) =>
    async (...args) => {
      exitCode = await (await load()).run(terminal, ...args)
    }
  for (const add of commands) add(program, actionOf)

  try {
    await program.parseAsync(args, { from: 'user' })
    return exitCode
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.ok : EXIT.usage
    if (error instanceof InvalidConfigError) {
      terminal.stderr.write(`${error.message}\n`)
      return EXIT.no
    }
    if (!(error instanceof UsageError || error instanceof GitHubError)) throw error
    const message = error instanceof GitHubError ? withRemedy(error, terminal.env) : error.message
    terminal.stderr.write(`error: ${oneLine(message)}\n`)
    return EXIT.usage
  }
}

/** A terminal on which nothing that a command prints can be obeyed by a workflow's runner. Commands write whole lines. */
function inertTerminal(terminal: Terminal, printsJson: () => boolean): Terminal {
  const { env, stdout, stderr, step } = terminal
  return {
    env,
    step,
    // Node opens it on first use.
    get stdin() {
      return terminal.stdin
    },
    stdout: filtered(stdout, (text) => (printsJson() ? jsonInertInLogs(text) : inertInLogs(text))),
    stderr: filtered(stderr, inertInLogs),
  }
}

function filtered(output: Output, filter: (text: string) => string): Output {
  const stream = new Writable({
    decodeStrings: false,
    write(chunk: string | Buffer, _encoding, done) {
      output.write(filter(chunk.toString()))
      done()
    },
  })
  return Object.assign(stream, { isTTY: output.isTTY, columns: output.columns })
}
