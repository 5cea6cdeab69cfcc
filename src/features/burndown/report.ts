import { DAY } from '../../core/clock.js'
import { allOf, count } from '../../core/text.js'

// This is the JSON that `plimsoll burndown` prints, so a field is never renamed or removed. A time is ISO 8601 in UTC,
// and a date is a UTC `YYYY-MM-DD`. Titles, logins and the names of labels are users' text.

export interface ItemLink {
  readonly number: number
  readonly type: 'issue' | 'pull'
  readonly title: string
  readonly url: string
  readonly state: 'open' | 'closed' | 'merged'
}

export interface ReportedItem extends ItemLink {
  readonly author: string
  /** The assignees; for a pull request that has none, its author, unless that is a bot. */
  readonly owners: readonly string[]
  readonly createdAt: string
  /** A person's, never a bot's; the item's opening when there has been none since. */
  readonly lastActivityAt: string
  /** Whole days, up to `generatedAt`. */
  readonly ageDays: number
  readonly idleDays: number
}

export interface Backport {
  readonly branch: string
  /** `promised` until the fix merges. `failed` once it has, if no backport is open and the branch lacks it. */
  readonly state: 'open' | 'failed' | 'promised'
  /** The open one, or one that was closed or reverted. */
  readonly pull: ItemLink | null
}

export interface Blocker extends ReportedItem {
  /** The title of the one that it is in. */
  readonly milestone: string | null
  /** Those to the release's branches that have not merged. */
  readonly backports: readonly Backport[]
  /** The last time, or null if it never was. */
  readonly reopenedAt: string | null
  /** The pull requests that close it when they merge. They may be another repository's. */
  readonly linkedPulls: readonly ItemLink[]
  /** The open issues that block it. They may be another repository's too. */
  readonly blockedBy: readonly ItemLink[]
  /** How many more block it from private repositories, and so are not named. */
  readonly blockedByPrivate: number
  readonly openSubIssues: number
}

export interface BreakingPull extends ItemLink {
  readonly author: string
  readonly mergedAt: string | null
  /** False for one that merged with no milestone, into a branch that this release is cut from. */
  readonly inMilestone: boolean
}

export interface Tally {
  /** Without its prefix, such as `backlog` or `storage`. Null counts the items that have no such label. */
  readonly name: string | null
  readonly open: number
  readonly closed: number
}

export interface DayCount {
  readonly date: string
  /** At the end of that day; for today, now. */
  readonly open: number
}

export interface Burndown {
  /** `OWNER/REPO`. */
  readonly repository: string
  /** Its title. */
  readonly milestone: string
  readonly milestoneUrl: string
  readonly milestoneState: 'open' | 'closed'
  /** A date. */
  readonly dueOn: string | null
  readonly generatedAt: string
  /** Counts of the issues and pull requests in the milestone. */
  readonly open: number
  readonly closed: number
  /** The labels that make a blocker, and whether the repository has any of them. */
  readonly blockerLabels: readonly string[]
  readonly hasBlockerLabel: boolean
  /** Those open in this milestone or in an earlier or closed one, and those that await a backport. Longest idle first. */
  readonly blockers: readonly Blocker[]
  /** The open blockers in no milestone at all. */
  readonly unscheduled: readonly Blocker[]
  /** Pull requests, open or merged, with breaking findings that nobody has accepted. */
  readonly breaking: readonly BreakingPull[]
  /** Open items with no owner. */
  readonly unassigned: readonly ReportedItem[]
  /** Open items that wait for triage. */
  readonly untriaged: readonly ReportedItem[]
  /** Open items that no person has touched for `quietAfterDays`. */
  readonly quiet: readonly ReportedItem[]
  readonly quietAfterDays: number
  /** Most urgent first. */
  readonly byPriority: readonly Tally[]
  /** Most open items first. An item counts for each of its SIGs. */
  readonly bySig: readonly Tally[]
  /** A point for every day, oldest first, of which the last equals `open`. Empty if nothing was ever in the milestone. */
  readonly series: readonly DayCount[]
}

export interface Readiness {
  readonly status: 'blocked' | 'at-risk' | 'clear'
  /** Plain text, with none of the users' in it: "Not ready to ship". */
  readonly headline: string
  /** Whole sentences, also plain. */
  readonly detail: string
}

const NO_LABEL =
  'This repository has none of the labels in release.blockers, so no blocker could be found. Create one, or list your own there.'

export function isBlocked({ blockers, unscheduled }: Burndown): boolean {
  return blockers.length + unscheduled.length > 0
}

/** What a blocker waits for besides `blockedBy`, in plain words. */
export function unnamedObstacles({ blockedByPrivate, openSubIssues }: Blocker): string[] {
  return [
    ...(blockedByPrivate > 0 ? [count(blockedByPrivate, 'private issue')] : []),
    ...(openSubIssues > 0 ? [count(openSubIssues, 'open sub-issue')] : []),
  ]
}

/** `blockers`, by why each counts. None is in two of the lists. */
export function blockersByCause({
  blockers,
  milestone,
}: Burndown): Record<'own' | 'leftBehind' | 'backporting', Blocker[]> {
  const rest = blockers.filter(({ backports }) => backports.length === 0)
  return {
    own: rest.filter((blocker) => blocker.milestone === milestone),
    leftBehind: rest.filter((blocker) => blocker.milestone !== milestone),
    backporting: blockers.filter(({ backports }) => backports.length > 0),
  }
}

export function readinessOf(report: Burndown): Readiness {
  const { unscheduled, breaking, hasBlockerLabel } = report
  const { own, leftBehind, backporting } = blockersByCause(report)
  const unmet = [
    own.length > 0 && count(own.length, 'open blocker'),
    backporting.length > 0 && `${count(backporting.length, 'blocker')} awaiting a backport`,
    leftBehind.length > 0 && `${count(leftBehind.length, 'blocker')} left in an earlier or closed milestone`,
    unscheduled.length > 0 && `${count(unscheduled.length, 'blocker')} in no milestone`,
    breaking.length > 0 && `${count(breaking.length, 'breaking change')} that nobody has accepted`,
  ].filter((part) => part !== false)
  const detail = [
    !hasBlockerLabel && NO_LABEL,
    unmet.length > 0 && `In the way: ${allOf(unmet)}.`,
    progressOf(report),
    deadlineOf(report),
  ]
    .filter(Boolean)
    .join(' ')
  if (isBlocked(report)) return { status: 'blocked', headline: 'Not ready to ship', detail }
  if (!hasBlockerLabel) return { status: 'at-risk', headline: 'No blocker label exists', detail }
  if (breaking.length > 0) return { status: 'at-risk', headline: 'No blockers, but at risk', detail }
  return { status: 'clear', headline: 'Nothing blocks the release', detail }
}

function progressOf({ open, closed }: Burndown): string {
  if (open + closed === 0) return 'The milestone is empty.'
  return `${open} of ${count(open + closed, 'item')} ${open === 1 ? 'is' : 'are'} open.`
}

/** Negative once it is overdue. Undefined for a milestone that has no due date, or is closed. */
export function daysLeft({ dueOn, generatedAt, milestoneState }: Burndown): number | undefined {
  if (dueOn === null || milestoneState === 'closed') return undefined
  return (Date.parse(dueOn) - Date.parse(generatedAt.slice(0, 10))) / DAY
}

function deadlineOf(report: Burndown): string | undefined {
  const { dueOn, milestoneState } = report
  if (milestoneState === 'closed') return 'The milestone is closed.'
  const days = daysLeft(report)
  if (days === undefined) return undefined
  if (days === 0) return 'It is due today.'
  return days > 0
    ? `It is due in ${count(days, 'day')}, on ${dueOn}.`
    : `It was due ${count(-days, 'day')} ago, on ${dueOn}.`
}
