// A made-up organisation's triage report, for the picture in the docs and for tests.
import { DAY, HOUR } from '../src/core/clock.js'
import { compileTriage } from '../src/features/triage-report/compile.js'
import { scopeOf, type TriageFacts } from '../src/features/triage-report/gather.js'
import type { Entry, Heading } from '../src/features/triage-report/report.js'

const NOW = Date.UTC(2026, 10, 27, 9)
export const SCOPE = scopeOf(NOW)

export function entryOf(name: string, title: string, days: number, details: Partial<Entry> = {}): Entry {
  const [repository = '', number] = `acme/${name}`.split('#')
  return {
    repository,
    number: Number(number),
    type: details.reviewers ? 'pull' : 'issue',
    title,
    url: `https://github.com/${repository}/issues/${number}`,
    author: 'ana',
    labels: [],
    assignees: [],
    waitingSince: new Date(NOW - days * DAY).toISOString(),
    waitingDays: days,
    ...details,
  }
}

const BLOCKER = ['kind/bug', 'priority/critical-urgent']
const ENTRIES: Record<Heading, Entry[]> = {
  blockers: [
    entryOf('ship#412', 'Volumes fail to mount after the upgrade', 6, { labels: BLOCKER, assignees: ['maya'] }),
    entryOf('dock#88', 'Certificates are not renewed', 2, { labels: BLOCKER, author: 'sam' }),
  ],
  unanswered: [
    entryOf('dock#71', 'The chart ignores nodeSelector', 34, { author: 'rita' }),
    entryOf('ship#398', 'Support IPv6-only networks', 12, { labels: ['area/network'], author: 'sam' }),
    entryOf('site#25', 'The install page names an old flag', 4),
    entryOf('ship#419', 'Logs repeat after a restart', 0, { author: 'rita' }),
  ],
  answered: [entryOf('ship#377', 'Slow start on large clusters', 9, { labels: ['triage/needs-information'] })],
  awaitingReview: [
    entryOf('ship#405', 'Retry a failed mount', 8, { labels: ['area/storage'], reviewers: ['maya', 'acme/storage'] }),
    entryOf('site#27', 'Describe the new defaults', 3, { author: 'tom', reviewers: [] }),
  ],
  untriaged: [entryOf('dock#84', 'Drop the old dashboard', 15, { author: 'tom', missing: ['kind', 'priority'] })],
}

/** Uneven, and the same on every run. */
const spread = (amount: number, step: number): number[] =>
  Array.from({ length: amount }, (_, at) => NOW - ((at * at * step) % 89.9) * DAY)

export function factsOf(repository: string, details: Partial<TriageFacts> = {}): TriageFacts {
  return { repository, entries: [], openedAt: [], closedAt: [], waits: [], items: 0, isTeamGuessed: false, ...details }
}

const ship = factsOf('acme/ship', {
  entries: Object.entries(ENTRIES).flatMap(([heading, all]) =>
    all.map((entry) => ({ heading: heading as Heading, entry })),
  ),
  openedAt: spread(164, 7.31),
  closedAt: spread(151, 3.77),
  waits: [
    ...spread(96, 7.31).map((from, at) => ({ from, to: from + 0.4 * 1.068 ** at * HOUR })),
    ...ENTRIES.unanswered.map(({ waitingSince }) => ({ from: Date.parse(waitingSince) - 5 * HOUR, to: undefined })),
  ],
})

export const SAMPLE = compileTriage([factsOf('acme/dock'), ship, factsOf('acme/site')], [], SCOPE)
