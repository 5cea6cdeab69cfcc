export interface Outcome {
  /** The JSON that the command line would print. */
  readonly result: unknown
  /** Markdown. */
  readonly summary: string
  /** Plain text, a line each. Any of them fails the step. */
  readonly problems: readonly string[]
}
