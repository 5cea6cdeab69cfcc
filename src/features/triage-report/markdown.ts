import { DAY } from '../../core/clock.js'
import { failuresByCause } from '../../core/errors.js'
import { allOf, code, count, table } from '../../core/text.js'
import {
  duration,
  type Entry,
  GUESSED_TEAM,
  HEADING_KEYS,
  HEADINGS,
  type Heading,
  headlineOf,
  type TriageReport,
} from './report.js'

const MAX_TITLE_LENGTH = 100
const MAX_NAMES = 5

export interface MarkdownOptions {
  /** Where an item's number links to, if anywhere. */
  readonly href?: (entry: Entry) => string | undefined
  readonly maxRows?: number
  /** For text that is read on later days: a wait is given by its start, which does not go out of date. */
  readonly isLasting?: boolean
}

function names(all: readonly string[]): string {
  const more = all.length > MAX_NAMES ? ` and ${all.length - MAX_NAMES} more` : ''
  const shown = all.slice(0, MAX_NAMES).map((name) => code(name, 60))
  return shown.join(', ') + more || 'nobody'
}

const LAST_COLUMN: Readonly<Record<Heading, readonly [string, (entry: Entry) => readonly string[]]>> = {
  blockers: ['Assignees', ({ assignees }) => assignees],
  unanswered: ['Author', ({ author }) => [author]],
  answered: ['Author', ({ author }) => [author]],
  awaitingReview: ['Reviewers', ({ reviewers = [] }) => reviewers],
  untriaged: ['Missing', ({ missing = [] }) => missing],
}

export function triageAsMarkdown(report: TriageReport, options: MarkdownOptions = {}): string {
  const { repositories, labels, failed, teamGuessed, generatedAt } = report
  const { href = ({ url }) => url, maxRows = Infinity, isLasting = false } = options
  const isOne = repositories.length === 1 && failed.length === 0

  function section(heading: Heading): string | false {
    const [entries, [column, namesOf]] = [report[heading], LAST_COLUMN[heading]]
    const rows = entries.slice(0, maxRows).map((entry) => {
      const [name, url] = [`${isOne ? '' : entry.repository}#${entry.number}`, href(entry)]
      const reference = url === undefined ? code(name) : `[${name.replaceAll('_', '\\_')}](${url})`
      const wait = isLasting ? entry.waitingSince.slice(0, 10) : count(entry.waitingDays, 'day')
      return [`${reference} ${code(entry.title, MAX_TITLE_LENGTH)}`, wait, names(namesOf(entry))]
    })
    const rest = entries.length > maxRows ? `\n\nAnd ${entries.length - maxRows} more.` : ''
    const columns = ['Item', isLasting ? 'Waiting since' : 'Waiting', column]
    return entries.length > 0 && `### ${HEADINGS[heading]} (${entries.length})\n\n${table(columns, rows)}${rest}`
  }

  const subject = isOne ? code(repositories[0] ?? '') : count(repositories.length, 'repository', 'repositories')
  return [
    `## ${subject}: ${headlineOf(report)}`,
    labels.length > 0 && `Only items with ${allOf(labels.map((label) => code(label)))}.`,
    ...failuresByCause(failed).map(
      ([cause, lacking]) =>
        `**This report lacks** ${lacking.map((name) => code(name)).join(', ')}: ${code(cause, 500)}`,
    ),
    teamGuessed.length > 0 && `${isOne ? '' : `In ${names(teamGuessed)}: `}${GUESSED_TEAM}`,
    ...HEADING_KEYS.map(section),
    ...trendOf(report),
    !isLasting && `As of ${generatedAt.slice(0, 16).replace('T', ' ')} UTC.`,
  ]
    .filter(Boolean)
    .join('\n\n')
}

function trendOf({ metrics, generatedAt }: TriageReport): (string | false)[] {
  const { since, opened, closed, weeks, firstReply } = metrics
  const { medianHours, p90Hours, waiting } = firstReply
  const days = (Date.parse(generatedAt.slice(0, 10)) - Date.parse(since)) / DAY
  const rows = weeks
    .filter((week) => week.opened + week.closed > 0)
    .map((week) => [week.start, String(week.opened), String(week.closed)])
  const replies =
    medianHours === null || p90Hours === null
      ? 'Nobody waited for a first reply.'
      : `Time to a first reply: the median is ${duration(medianHours)}, and the 90th percentile ${duration(p90Hours)}. That covers ${count(firstReply.count, 'item')}, with ${waiting} still waiting.`
  return [
    `### ${days === 0 ? 'Today' : `The last ${count(days, 'day')}`}`,
    `${opened} opened, and ${closed} closed. ${replies}`,
    rows.length > 0 && table(['Week of', 'Opened', 'Closed'], rows),
  ]
}
