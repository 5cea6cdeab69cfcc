import { DAY, HOUR } from '../../core/clock.js'
import type { RepositoryFailure } from '../../core/errors.js'
import type { Scope, TriageFacts } from './gather.js'
import type { ReplyWait } from './replies.js'
import type { Entry, FirstReply, Heading, Metrics, TriageReport } from './report.js'

const WEEK = 7 * DAY
/** The epoch began on a Thursday. */
const A_MONDAY = 4 * DAY
const GROUP_LIMITS = [1, 24, 3 * 24, 7 * 24, 30 * 24, Infinity]

export function compileTriage(
  all: readonly TriageFacts[],
  failed: readonly RepositoryFailure[],
  scope: Scope,
): TriageReport {
  const entries = all.flatMap((facts) => facts.entries)
  const under = (wanted: Heading): Entry[] =>
    entries.flatMap(({ heading, entry }) => (heading === wanted ? [entry] : [])).sort(byLongestWait)
  return {
    generatedAt: new Date(scope.now).toISOString(),
    repositories: all.map(({ repository }) => repository),
    labels: scope.labels,
    blockers: under('blockers'),
    unanswered: under('unanswered'),
    answered: under('answered'),
    awaitingReview: under('awaitingReview'),
    untriaged: under('untriaged'),
    metrics: metricsOf(all, scope),
    failed,
    teamGuessed: all.filter(({ isTeamGuessed }) => isTeamGuessed).map(({ repository }) => repository),
  }
}

function byLongestWait(a: Entry, b: Entry): number {
  const compare = (x: string, y: string): number => Number(x > y) - Number(x < y)
  return compare(a.waitingSince, b.waitingSince) || compare(a.repository, b.repository) || a.number - b.number
}

const dateOf = (time: number): string => new Date(time).toISOString().slice(0, 10)

function metricsOf(all: readonly TriageFacts[], { since, now }: Scope): Metrics {
  const first = Math.floor((since - A_MONDAY) / WEEK) * WEEK + A_MONDAY
  const weeks = Array.from({ length: Math.floor((now - first) / WEEK) + 1 }, (_, at) => ({
    start: dateOf(first + at * WEEK),
    opened: 0,
    closed: 0,
  }))
  function tally(key: 'opened' | 'closed', times: readonly number[]): number {
    for (const time of times) {
      // What happened while the report was being made goes in the last week.
      const week = weeks[Math.min(Math.floor((time - first) / WEEK), weeks.length - 1)]
      if (week) week[key]++
    }
    return times.length
  }
  const [openedAt, closedAt] = [all.flatMap((facts) => facts.openedAt), all.flatMap((facts) => facts.closedAt)]
  const waits = all.flatMap((facts) => facts.waits)
  return {
    since: dateOf(since),
    opened: tally('opened', openedAt),
    closed: tally('closed', closedAt),
    weeks,
    firstReply: firstReplyOf(waits, now),
  }
}

/** A wait that goes on counts for as long as it has lasted, which is no less than any reply so far would have made it. */
export function firstReplyOf(waits: readonly ReplyWait[], now: number): FirstReply {
  const lengths = waits
    .map(({ from, to }) => ({ hours: Math.max(0, (to ?? now) - from) / HOUR, isOver: to !== undefined }))
    .sort((a, b) => a.hours - b.hours)
  // By nearest rank, so always a wait that someone had.
  const percentile = (percent: number): number | null => {
    const found = lengths[Math.ceil((lengths.length * percent) / 100) - 1]
    return found ? Number(found.hours.toFixed(2)) : null
  }
  const groups = GROUP_LIMITS.map((limit, at) => {
    const within = lengths.filter(({ hours }) => hours < limit && hours >= (GROUP_LIMITS[at - 1] ?? 0))
    const ended = within.filter(({ isOver }) => isOver).length
    return { underHours: limit === Infinity ? null : limit, ended, waiting: within.length - ended }
  })
  const waiting = groups.reduce((sum, group) => sum + group.waiting, 0)
  return { count: lengths.length, waiting, medianHours: percentile(50), p90Hours: percentile(90), groups }
}
