import type { RepositoryFailure } from '../../core/errors.js'
import { count } from '../../core/text.js'

// This is the JSON that `plimsoll triage` prints, so a field is never renamed or removed. A time is ISO 8601 in UTC,
// and a date is a UTC `YYYY-MM-DD`. Titles, logins and the names of labels are users' text.

export interface Entry {
  /** `OWNER/REPO`. */
  readonly repository: string
  readonly number: number
  readonly type: 'issue' | 'pull'
  readonly title: string
  readonly url: string
  readonly author: string
  readonly labels: readonly string[]
  readonly assignees: readonly string[]
  readonly waitingSince: string
  /** Whole days, up to `generatedAt`. */
  readonly waitingDays: number
  /** Under `awaitingReview`: whose turn it is, as logins or `ORG/TEAM`. Empty if nobody has been asked. */
  readonly reviewers?: readonly string[]
  /** Under `untriaged`: the prefixes of which it has no label. */
  readonly missing?: readonly string[]
}

export interface Week {
  /** Its Monday. The first week counts only from `since`. */
  readonly start: string
  readonly opened: number
  readonly closed: number
}

export interface WaitGroup {
  /** Null for the longest waits. */
  readonly underHours: number | null
  readonly ended: number
  readonly waiting: number
}

export interface FirstReply {
  /** The waits that ended in the period, and those that go on. */
  readonly count: number
  readonly waiting: number
  /** Null when there is no wait to measure. */
  readonly medianHours: number | null
  readonly p90Hours: number | null
  readonly groups: readonly WaitGroup[]
}

export interface Metrics {
  /** A date. */
  readonly since: string
  readonly opened: number
  readonly closed: number
  readonly weeks: readonly Week[]
  readonly firstReply: FirstReply
}

/** In the order in which an item is tried against them. */
export const HEADINGS = {
  blockers: 'Release blockers',
  unanswered: 'Unanswered',
  answered: 'Author answered',
  awaitingReview: 'Awaiting review',
  untriaged: 'Untriaged',
} as const
export type Heading = keyof typeof HEADINGS
export const HEADING_KEYS = Object.keys(HEADINGS) as Heading[]

/** Each list has the longest wait first. */
export interface TriageReport extends Readonly<Record<Heading, readonly Entry[]>> {
  readonly generatedAt: string
  /** Those that the report covers. */
  readonly repositories: readonly string[]
  /** The labels that it was narrowed to. */
  readonly labels: readonly string[]
  readonly metrics: Metrics
  /** Those that it lacks. */
  readonly failed: readonly RepositoryFailure[]
  /** Those in which the token may not list the team, so that it was taken from GitHub's badges. */
  readonly teamGuessed: readonly string[]
}

export const GUESSED_TEAM =
  'This token may not list everyone who can triage, so whoever GitHub shows as an owner, member or collaborator stood in for them.'

export function totalOf(report: TriageReport): number {
  return HEADING_KEYS.reduce((sum, key) => sum + report[key].length, 0)
}

export function headlineOf(report: TriageReport): string {
  const total = totalOf(report)
  if (total > 0) return `${count(total, 'item')} ${total === 1 ? 'waits' : 'wait'} for the team`
  // No all-clear for what was not read.
  return report.failed.length > 0 ? 'The report is incomplete' : 'Nothing waits for the team'
}

export function duration(hours: number): string {
  const minutes = Math.round(hours * 60)
  if (minutes < 60) return count(minutes, 'minute')
  return hours < 47.5 ? count(Math.round(hours), 'hour') : count(Math.round(hours / 24), 'day')
}
