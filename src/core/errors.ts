import { groupBy } from './grouping.js'

/** The user's mistake or unreadable input. The command line prints the message alone and exits 2. */
export class UsageError extends Error {
  override readonly name = 'UsageError'
}

/** A request that GitHub refused or never answered. */
export class GitHubError extends Error {
  override readonly name = 'GitHubError'

  constructor(
    message: string,
    /** 0 when nothing answered. */
    readonly status: number,
    /** Set for a rate limit: how long GitHub asks us to wait. */
    readonly retryAfterMs?: number,
  ) {
    super(message)
  }

  /** Whether the same request may succeed later. */
  get isTransient(): boolean {
    return this.status === 0 || this.status >= 500 || this.retryAfterMs !== undefined
  }
}

/** A write that was not sent, because the item has changed since it was read, or may have. */
export class OutdatedError extends GitHubError {
  constructor(message = 'GitHub held the write up for too long after the item was read') {
    super(message, 409)
  }
}

/** Bulk work stopped, since what is left of the hourly budget is needed for commands. */
export class RateLimitLow extends GitHubError {
  constructor() {
    super("only the last fifth of GitHub's rate limit is left, and others need it: try again in an hour", 429)
  }
}

/**
 * GitHub cannot serve a request now, and the whole event will be tried again. It is no `GitHubError`, so that nothing
 * on the way up reports it to a user as a failure.
 */
export class Postponed extends Error {
  override readonly name = 'Postponed'

  constructor(readonly reason: GitHubError) {
    super(reason.message)
  }
}

/** For `.catch`: turns GitHub's refusal into a value, and lets a postponement or a fault of ours through. */
export function ifRefused<Value>(value: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof GitHubError) return value
    throw error
  }
}

/** Like `ifRefused`, but an outage is let through too, since it says nothing of the answer. */
export function ifDenied<Value>(value: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof GitHubError && !error.isTransient) return value
    throw error
  }
}

/** Like `ifRefused`, for these statuses alone. */
export function ifStatus<Value>(statuses: readonly number[], value: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof GitHubError && statuses.includes(error.status)) return value
    throw error
  }
}

export function ifNotFound<Value>(value: Value): (error: unknown) => Value {
  return ifStatus([404], value)
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** For `.catch`: GitHub's refusal as a value, to be reported. */
export function asGitHubFailure(error: unknown): GitHubError {
  if (error instanceof GitHubError) return error
  throw error
}

/** Why a run over several repositories has no result for one. */
export interface RepositoryFailure {
  /** `OWNER/REPO`, or `OWNER/*` if they could not be listed. */
  readonly repository: string
  readonly message: string
}

/** Each message once, with its repositories: a low rate limit fails hundreds alike. */
export function failuresByCause(failed: readonly RepositoryFailure[]): [message: string, repositories: string[]][] {
  const causes = groupBy(failed, ({ message }) => message)
  return Array.from(causes, ([message, alike]) => [message, alike.map(({ repository }) => repository)])
}
