// An invented release, for the page's picture and its tests.
import { DAY } from '../src/core/clock.js'
import type { Blocker, Burndown, DayCount } from '../src/features/burndown/report.js'

const NOW = Date.parse('2026-11-24T16:00:00Z')
const HOME = 'https://github.example/acme/ship'

const timeAgo = (days: number): string => new Date(NOW - days * DAY).toISOString()
export const dateIn = (days: number): string => timeAgo(-days).slice(0, 10)

/** A count for each day, of which the last is today's. */
export function seriesOf(counts: readonly number[]): DayCount[] {
  return counts.map((open, at) => ({ date: dateIn(at + 1 - counts.length), open }))
}

export function itemOf(number: number, title: string, owners: string[] = [], ageDays = 20, idleDays = 0): Blocker {
  const times = { createdAt: timeAgo(ageDays), lastActivityAt: timeAgo(idleDays), ageDays, idleDays }
  const link = { number, title, type: 'issue', state: 'open', url: `${HOME}/issues/${number}` } as const
  return {
    ...link,
    ...times,
    author: 'rita',
    owners,
    milestone: 'v1.13',
    backports: [],
    reopenedAt: null,
    linkedPulls: [],
    blockedBy: [],
    blockedByPrivate: 0,
    openSubIssues: 0,
  }
}

function pullOf(number: number, title: string, state: 'open' | 'merged') {
  return { number, title, state, type: 'pull', url: `${HOME}/pull/${number}` } as const
}

const downgrade = itemOf(431, 'A downgrade to v1.12 loses volume attachments', [], 6, 4)
const metrics = itemOf(377, 'Document the new storage metrics', [], 34, 22)

export const SAMPLE: Burndown = {
  repository: 'acme/ship',
  milestone: 'v1.13',
  milestoneUrl: `${HOME}/milestone/13`,
  milestoneState: 'open',
  dueOn: dateIn(9),
  generatedAt: timeAgo(0),
  open: 14,
  closed: 47,
  blockerLabels: ['priority/critical-urgent', 'release-blocker'],
  hasBlockerLabel: true,
  blockers: [
    downgrade,
    {
      ...itemOf(412, 'Upgrade jobs fail: no CSI version that both releases speak', ['maya'], 12, 1),
      reopenedAt: timeAgo(3),
      linkedPulls: [pullOf(436, 'Serve CSI 0.3 beside 1.0', 'open')],
    },
  ],
  unscheduled: [{ ...itemOf(440, 'The scheduler panics on an empty node list', ['omar'], 1), milestone: null }],
  breaking: [
    {
      ...pullOf(398, 'Remove the --legacy-mounts flag', 'merged'),
      author: 'tom',
      mergedAt: timeAgo(8),
      inMilestone: true,
    },
  ],
  unassigned: [metrics, downgrade],
  untriaged: [itemOf(438, 'Slow start with 500 volumes', ['tom'], 2, 2)],
  quiet: [metrics, itemOf(365, 'Retry a failed image pull', ['omar'], 41, 17)],
  quietAfterDays: 14,
  byPriority: [
    { name: 'critical-urgent', open: 2, closed: 6 },
    { name: 'important-soon', open: 7, closed: 24 },
    { name: 'backlog', open: 4, closed: 14 },
    { name: null, open: 1, closed: 3 },
  ],
  bySig: [
    { name: 'storage', open: 7, closed: 15 },
    { name: 'node', open: 4, closed: 19 },
    { name: 'scheduling', open: 2, closed: 8 },
    { name: null, open: 1, closed: 5 },
  ],
  series: seriesOf([
    12, 19, 26, 31, 31, 31, 35, 38, 41, 40, 42, 42, 42, 41, 39, 40, 37, 36, 36, 36, 33, 31, 32, 29, 27, 27, 27, 24, 22,
    25, 23, 20, 20, 20, 18, 17, 15, 14,
  ]),
}
