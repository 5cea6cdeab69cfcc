import { PassThrough, Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { parseArgsStringToArgv } from 'string-argv'
import { UsageError } from '../../core/errors.js'
import { anyOf, code } from '../../core/text.js'
import { addLabelsCommand } from '../cli/labels.js'
import { type AddCommand, runCommands } from '../cli/runner.js'
import { addSweepCommand } from '../cli/sweep.js'
import type { Environment } from '../environment.js'
import type { Outcome } from './outcome.js'

/** Those that work on a repository, by the words that come before its name. */
const COMMANDS: Readonly<Record<string, AddCommand>> = { sweep: addSweepCommand, 'labels sync': addLabelsCommand }

/** Runs a line of the command line on the workflow's own repository. No shell sees it. */
export async function runCommand(line: string, repo: string, env: Environment): Promise<Outcome> {
  const words = parseArgsStringToArgv(line.trim().replace(/^plimsoll\s+/, ''))
  const found = Object.entries(COMMANDS).find(([name]) => name.split(' ').every((word, at) => words[at] === word))
  if (!found) throw new UsageError(`the input \`command\` must start with ${anyOf(Object.keys(COMMANDS))}`)
  const name = found[0].split(' ')
  const flags = words.slice(name.length).filter((word, at) => at > 0 || word !== repo)

  const [stdout, stderr] = [new PassThrough(), new PassThrough()]
  const written = Promise.all([text(stdout), text(stderr)])
  const terminal = { env, stdin: Readable.from([]), stdout, stderr }
  const exitCode = await runCommands([found[1]], [...name, repo, ...flags, '--format', 'json'], terminal)
  for (const stream of [stdout, stderr]) stream.end()
  const [printed, complaints] = await written

  // --help prints text whatever the format.
  const result: unknown = printed.startsWith('{') ? JSON.parse(printed) : {}
  const problems =
    exitCode === 0 ? [] : (complaints.trim() || `${found[0]} found problems: see the summary`).split('\n')
  return { result, summary: `### ${code(line)}\n\n${printed.replace(/^/gm, '    ')}`, problems }
}
