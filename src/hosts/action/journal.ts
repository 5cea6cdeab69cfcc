import type { GitHubError } from '../../core/errors.js'
import type { Log } from '../../core/log.js'
import type { ItemRef } from '../../core/repository.js'
import { code } from '../../core/text.js'
import type { Applied } from '../../framework/executor.js'
import type { JobReport } from '../../framework/job.js'
import { describe } from './describe.js'

/** For a fork's pull request, or Dependabot's, these events get a token that cannot write. */
const READ_ONLY_FOR_FORKS = ['pull_request', 'pull_request_review', 'pull_request_review_comment']

export interface ActionResult {
  /** The JSON that the command line would print. */
  readonly result: unknown
  /** Markdown. */
  readonly summary: string
  /** Plain text, a line each. Any of them fails the step. */
  readonly problems: readonly string[]
}

/** What a run did and failed to do, for the step's summary and its log. */
export class Journal {
  result: unknown = {}
  readonly problems: string[] = []
  readonly #lines: string[] = []
  readonly #reports: string[] = []

  constructor(private readonly eventName: string) {}

  /** A failed write is heard of through `note`, so only a feature's failure is taken from here. */
  readonly log: Log = {
    info() {},
    warn() {},
    error: (fields, message) => void this.problems.push(`${message}: ${Object.values(fields).join(': ')}`),
  }

  readonly note = (effect: Applied, { number }: ItemRef, error?: GitHubError): void => {
    if (error) {
      // The pull request's next push has its own run.
      if (error.status !== 409) this.problems.push(this.#explain(error))
      return
    }
    const line = describe(effect)
    if (line) this.#lines.push(`- #${number}: ${line}`)
    if (effect.kind !== 'check') return
    this.#reports.push(`#### ${effect.run.name} on #${number}\n\n${effect.run.summary}`)
    this.result = effect.run.result ?? this.result
  }

  add({ summary, problems = [] }: JobReport): void {
    if (summary) this.#reports.push(summary)
    this.problems.push(...problems)
  }

  /** A line for each write, without the checks' reports. */
  get writes(): string {
    const failures = [...new Set(this.problems)].map((problem) => `- Failed: ${code(problem, 500)}`)
    return [...this.#lines, ...failures].join('\n')
  }

  get summary(): string {
    return [this.writes, ...this.#reports].filter(Boolean).join('\n\n')
  }

  #explain({ status, message, isTransient }: GitHubError): string {
    if (status !== 403 || isTransient || /locked|archived/i.test(message)) return message
    const fix = READ_ONLY_FOR_FORKS.includes(this.eventName)
      ? `${this.eventName} gets a read-only token on a fork's pull request: use pull_request_target, and write commands in ordinary comments`
      : 'the token is read-only: give the workflow write permission for issues, pull-requests, checks and statuses'
    return `GitHub refused a write, because ${fix}`
  }
}

/** A step's summary may hold 1 MiB, and a character up to three bytes. */
const MAX_SUMMARY_LENGTH = 300_000

/** Cuts between lines, since users' text in half a code span would be Markdown. */
export function cutToFit(summary: string): string {
  if (summary.length <= MAX_SUMMARY_LENGTH) return summary
  const kept = summary.slice(0, summary.lastIndexOf('\n', MAX_SUMMARY_LENGTH) + 1)
  return `${kept}\n**The rest is too long for a step's summary.**`
}
