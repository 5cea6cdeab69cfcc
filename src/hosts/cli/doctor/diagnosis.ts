import { GitHubError } from '../../../core/errors.js'

export type Subject =
  | 'credentials'
  | 'installation'
  | 'permissions'
  | 'events'
  | 'webhook'
  | 'deliveries'
  | 'repository'
  | 'config'
  | 'labels'
  | 'milestones'
  | 'release'
  | 'owners'
  | 'gate'
  | 'merge'
  | 'workflow'

export interface Diagnosis {
  readonly check: Subject
  readonly status: 'ok' | 'skipped' | 'warning' | 'problem'
  readonly message: string
  readonly fix?: string
}

export function ok(check: Subject, message: string): Diagnosis {
  return { check, status: 'ok', message }
}

export function skipped(check: Subject, message: string): Diagnosis {
  return { check, status: 'skipped', message }
}

/** Plimsoll works, but something deserves a look. */
export function warning(check: Subject, message: string, fix: string): Diagnosis {
  return { check, status: 'warning', message, fix }
}

export function problem(check: Subject, message: string, fix: string): Diagnosis {
  return { check, status: 'problem', message, fix }
}

/** For `.catch`: a refusal is a finding, and the other checks go on. An outage says nothing about the setup. */
export function asProblem(check: Subject, fix: string, statuses = [401, 403, 404]): (error: unknown) => Diagnosis[] {
  return (error) => {
    if (!(error instanceof GitHubError) || error.isTransient || !statuses.includes(error.status)) throw error
    return [problem(check, error.message, fix)]
  }
}
