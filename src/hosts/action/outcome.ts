export interface ActionResult {
  /** The JSON that the command line would print. */
  readonly result: unknown
  /** Markdown. */
  readonly summary: string
  /** Plain text, a line each. Any of them fails the step. */
  readonly problems: readonly string[]
}

/** A step's summary may hold 1 MiB, and a character up to three bytes. */
const MAX_SUMMARY_LENGTH = 300_000

/** Cuts between lines, since users' text in half a code span would be Markdown. */
export function cutToFit(summary: string): string {
  if (summary.length <= MAX_SUMMARY_LENGTH) return summary
  const kept = summary.slice(0, summary.lastIndexOf('\n', MAX_SUMMARY_LENGTH) + 1)
  return `${kept}\n**The rest is too long for a step's summary.**`
}
