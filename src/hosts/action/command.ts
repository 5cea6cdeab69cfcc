import { PassThrough, Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { parseArgsStringToArgv } from 'string-argv'
import { UsageError } from '../../core/errors.js'
import { anyOf, code } from '../../core/text.js'
import { revisit } from '../../engine/dispatch.js'
import type { Host } from '../../framework/host.js'
import { addBurndownCommand } from '../cli/burndown/command.js'
import { addLabelsCommand } from '../cli/labels/command.js'
import { addNotesCommand } from '../cli/notes/command.js'
import { addReleaseCommand } from '../cli/release/command.js'
import { addRolloverCommand } from '../cli/rollover/command.js'
import { runCommands } from '../cli/runner.js'
import { addSweepCommand } from '../cli/sweep/command.js'
import { type ActionHooks, type AddCommand, EXIT } from '../cli/terminal.js'
import { addTriageCommand } from '../cli/triage/command.js'
import type { Environment } from '../shared/environment.js'
import { connect } from './connect.js'
import type { ActionResult, Journal } from './journal.js'

/** Those that work on a repository, by the words that come before its name. */
const COMMANDS: Readonly<Record<string, AddCommand>> = {
  sweep: addSweepCommand,
  'labels sync': addLabelsCommand,
  triage: addTriageCommand,
  burndown: addBurndownCommand,
  notes: addNotesCommand,
  release: addReleaseCommand,
  rollover: addRolloverCommand,
}

const refuseLocalFlags: AddCommand = (program) =>
  void program.hook('preAction', (_program, command) => {
    if (command.getOptionValue('C') !== undefined)
      throw new UsageError("the Action takes no -C: it reads the workflow's own repository from GitHub")
    const [repositories] = command.processedArgs as unknown[]
    if (Array.isArray(repositories) && repositories.length > 1)
      throw new UsageError(
        `the Action works only on the workflow's own repository, so it takes no "${repositories[1]}"`,
      )
    if (command.getOptionValue('format') !== 'json')
      throw new UsageError("the Action takes no --format: its `result` is JSON, and the step's summary is Markdown")
  })

/** Runs a line of the command line on the workflow's own repository. No shell sees it. */
export async function runCommand(
  line: string,
  repo: string,
  env: Environment,
  journal: Journal,
): Promise<ActionResult> {
  const words = parseArgsStringToArgv(line.trim().replace(/^plimsoll\s+/, ''))
  const found = Object.entries(COMMANDS).find(([name]) => name.split(' ').every((word, at) => words[at] === word))
  if (!found) throw new UsageError(`the input \`command\` must start with ${anyOf(Object.keys(COMMANDS))}`)
  const name = found[0].split(' ')
  const flags = words.slice(name.length).filter((word, at) => at > 0 || word.toLowerCase() !== repo.toLowerCase())

  let report: string | undefined
  let host: Host | undefined
  const step: ActionHooks = {
    summarize: (markdown) => void (report = markdown),
    onEffect: journal.note,
    // Not as bulk work: a gate that must fail cannot wait its turn.
    revisit: async (what) => revisit(what, (host ??= (await connect(repo, env, journal)).forEvent())),
  }
  const [stdout, stderr] = [new PassThrough(), new PassThrough()]
  const written = Promise.all([text(stdout), text(stderr)])
  const terminal = { env, stdin: Readable.from([]), stdout, stderr, step }
  const args = [...name, repo, '--format', 'json', ...flags]
  const exitCode = await runCommands([refuseLocalFlags, found[1]], args, terminal)
  for (const stream of [stdout, stderr]) stream.end()
  const [printed, complaints] = await written

  // --help prints text whatever the format.
  const result: unknown = printed.startsWith('{') ? JSON.parse(printed) : {}
  const problems =
    exitCode === EXIT.ok ? [] : (complaints.trim() || `${found[0]} found problems: see the summary`).split('\n')
  const parts = [report ?? `### ${code(line)}\n\n${verbatim(printed)}`, journal.writes, verbatim(complaints)]
  // The rule ends a list, which would otherwise take indented text for its own Markdown.
  return { result, summary: parts.filter(Boolean).join('\n\n---\n\n'), problems: [...problems, ...journal.problems] }
}

function verbatim(output: string): string {
  return output.trimEnd().replace(/^(?=.)/gm, '    ')
}
