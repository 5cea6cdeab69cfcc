export interface Output extends NodeJS.WritableStream {
  readonly isTTY?: boolean
  readonly columns?: number
}

/** What a command may touch of its process, so that tests can run one without spawning it. */
export interface Terminal {
  readonly env: Readonly<Record<string, string | undefined>>
  readonly stdin: NodeJS.ReadableStream
  /** Results. */
  readonly stdout: Output
  /** Progress and logs. */
  readonly stderr: Output
}

export const EXIT = {
  ok: 0,
  /** A negative answer, or work that partly failed. */
  no: 1,
  /** A usage error, a missing variable, or input that could not be read. */
  usage: 2,
} as const

export type ExitCode = (typeof EXIT)[keyof typeof EXIT]

/** Given to each command as it registers. */
export interface CliContext {
  readonly terminal: Terminal
  readonly setExitCode: (code: ExitCode) => void
}
