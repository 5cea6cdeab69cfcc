import { Argument, type Command, Option } from 'commander'
import type { Revisit } from '../../core/plan.js'
import type { ExecutorOptions } from '../../framework/executor.js'

export interface Output extends NodeJS.WritableStream {
  readonly isTTY?: boolean
  readonly columns?: number
}

/** What the Action adds, when a command runs as a workflow's step. */
export interface ActionHooks {
  /** Takes the result as Markdown, for people. What is printed is JSON, for later steps. */
  readonly summarize: (markdown: string) => void
  /** Runs a pull request that the command changed, for which the workflow gets no event. */
  readonly revisit: (revisit: Revisit) => Promise<void>
  /** Hears of each write, for the summary. */
  readonly onEffect: ExecutorOptions['onEffect']
}

/** What a command may touch of its process, so that tests can run one without spawning it. */
export interface Terminal {
  readonly env: Readonly<Record<string, string | undefined>>
  readonly stdin: NodeJS.ReadableStream
  /** Results. */
  readonly stdout: Output
  /** Progress and logs. */
  readonly stderr: Output
  readonly step?: ActionHooks
}

export const EXIT = {
  ok: 0,
  /** A negative answer, or work that partly failed. */
  no: 1,
  /** A usage error, a missing variable, or input that could not be read. */
  usage: 2,
} as const

export type ExitCode = (typeof EXIT)[keyof typeof EXIT]

/** A command's `run.ts`. After the terminal come its arguments and its flags. */
interface CommandModule<Args extends unknown[]> {
  readonly run: (terminal: Terminal, ...args: Args) => ExitCode | Promise<ExitCode>
}

/** Makes a command's action. Its module is loaded only when it runs, so that no command pays for another's. */
export type ActionOf = <Args extends unknown[]>(
  load: () => Promise<CommandModule<Args>>,
) => (...args: Args) => Promise<void>

export type AddCommand = (program: Command, actionOf: ActionOf) => void

/** Its message is the problems, a line each. The command line prints them and exits 1. */
export class InvalidConfigError extends Error {}

export function formatOption(formats: readonly string[] = ['text', 'json']): Option {
  return new Option('--format <format>', 'how to print the result').choices(formats).default(formats[0])
}

export function repositoriesArgument(): Argument {
  return new Argument('<repositories...>', "OWNER/REPO, or 'OWNER/*' for all but the archived ones and forks")
}
