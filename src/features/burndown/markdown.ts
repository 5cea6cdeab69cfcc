import { anyOf, code, count, table } from '../../core/text.js'
import { mermaidChart } from './mermaid.js'
import {
  type Blocker,
  type Burndown,
  blockersByCause,
  type ItemLink,
  type ReportedItem,
  readinessOf,
  type Tally,
  unnamedObstacles,
} from './report.js'

const MAX_TITLE_LENGTH = 100

export interface TableOptions {
  /** Where an item's number links to, if anywhere. */
  readonly href: (item: ItemLink) => string | undefined
  readonly maxRows: number
}

export interface ReportSection {
  readonly name: string
  /** With its heading. */
  readonly markdown: string
  /** Whether it is a list of loose ends, which a short report can do without. */
  readonly isMinor?: boolean
}

export function burndownAsMarkdown(report: Burndown, maxRows = Infinity): string {
  const sections = sectionsOf(report, { href: ({ url }) => url, maxRows })
  return [leadOf(report), ...sections.map(({ markdown }) => markdown), `As of ${timeOf(report)}.`].join('\n\n')
}

export function leadOf(report: Burndown): string {
  const { headline, detail } = readinessOf(report)
  const labels = report.hasBlockerLabel ? [] : report.blockerLabels.map((label) => code(label))
  const sought = labels.length > 0 ? `\n\nNo label is called ${anyOf(labels)}.` : ''
  return `## ${code(report.milestone)}: ${headline}\n\n${detail}${sought}`
}

export function timeOf({ generatedAt }: Burndown): string {
  return `${generatedAt.slice(0, 16).replace('T', ' ')} UTC`
}

/** Those that have something to say. */
export function sectionsOf(report: Burndown, { href, maxRows }: TableOptions): ReportSection[] {
  const { blockers, unscheduled, breaking } = report
  const { own, leftBehind, backporting } = blockersByCause(report)

  function reference(item: ItemLink): string {
    const repository = new URL(item.url).pathname.split('/').slice(-4, -2).join('/')
    const name = `${repository.toLowerCase() === report.repository.toLowerCase() ? '' : repository}#${item.number}`
    const url = href(item)
    return url === undefined ? code(name) : `[${name.replaceAll('_', '\\_')}](${url})`
  }
  const named = (item: ItemLink): string => `${reference(item)} ${code(item.title, MAX_TITLE_LENGTH)}`
  const itemRow = (item: ReportedItem): string[] => [
    named(item),
    item.owners.map((login) => code(login)).join(', ') || 'nobody',
    count(item.ageDays, 'day'),
    item.idleDays === 0 ? 'in the last day' : `${count(item.idleDays, 'day')} ago`,
  ]
  const blockerRow = (item: Blocker): string[] => [
    ...itemRow(item),
    item.linkedPulls.map((pull) => `${reference(pull)} ${pull.state}`).join(', ') || 'none',
  ]
  const backportRow = (item: Blocker): string[] => [
    ...itemRow(item),
    item.backports
      .map(({ branch, state, pull }) => `${pull ? `${reference(pull)} to ` : ''}${code(branch)}: ${state}`)
      .join(', '),
  ]

  function list<Row>(
    name: string,
    heading: string[],
    rows: readonly Row[],
    cells: (row: Row) => string[],
  ): ReportSection[] {
    if (rows.length === 0) return []
    const rest = rows.length > maxRows ? `\n\nAnd ${rows.length - maxRows} more.` : ''
    return [{ name, markdown: `### ${name}\n\n${table(heading, rows.slice(0, maxRows).map(cells))}${rest}` }]
  }
  const counted: typeof list = (name, heading, rows, cells) => list(`${name} (${rows.length})`, heading, rows, cells)
  const columns = ['Item', 'Owner', 'Age', 'Last activity']
  const looseEnds = (name: string, items: readonly ReportedItem[]): ReportSection[] =>
    counted(name, columns, items, itemRow).map((section) => ({ ...section, isMinor: true }))
  const tallies = (noun: string, rows: readonly Tally[]): ReportSection[] =>
    list(
      `By ${noun}`,
      [noun.replace(/^./, (letter) => letter.toUpperCase()), 'Open', 'Closed'],
      rows.some(({ name }) => name !== null) ? rows : [],
      ({ name, open, closed }) => [name === null ? 'none' : code(name), String(open), String(closed)],
    )

  const reopened = [...blockers, ...unscheduled].flatMap((item) =>
    item.reopenedAt === null ? [] : [{ item, date: item.reopenedAt.slice(0, 10) }],
  )
  const waiting = [...blockers, ...unscheduled].flatMap((item) => {
    const obstacles = [...item.blockedBy.map(named), ...unnamedObstacles(item)]
    return obstacles.length > 0 ? [[named(item), obstacles.join(', ')]] : []
  })
  const chart = mermaidChart(report)
  return [
    ...counted('Open blockers', [...columns, 'Linked PRs'], own, blockerRow),
    ...counted('Blockers awaiting a backport', [...columns, 'Backports'], backporting, backportRow),
    ...counted('Blockers left in other milestones', [...columns, 'Linked PRs', 'Milestone'], leftBehind, (item) => [
      ...blockerRow(item),
      code(item.milestone ?? ''),
    ]),
    ...counted('Reopened blockers', ['Item', 'Reopened'], reopened, ({ item, date }) => [named(item), date]),
    ...counted('Blockers in no milestone', [...columns, 'Linked PRs'], unscheduled, blockerRow),
    ...counted('Blockers that wait for other issues', ['Item', 'Blocked by'], waiting, (row) => row),
    ...counted('Unaccepted breaking changes', ['Pull request', 'Author', 'State'], breaking, (pull) => [
      named(pull),
      code(pull.author),
      pull.mergedAt === null
        ? 'open'
        : `merged on ${pull.mergedAt.slice(0, 10)}${pull.inMilestone ? '' : ', with no milestone'}`,
    ]),
    ...looseEnds('Unassigned', report.unassigned),
    ...looseEnds('Untriaged', report.untriaged),
    ...looseEnds(`Quiet for ${report.quietAfterDays} days`, report.quiet),
    ...tallies('priority', report.byPriority),
    ...tallies('SIG', report.bySig),
    ...(chart ? [{ name: 'Open items by day', markdown: `### Open items by day\n\n${chart}` }] : []),
  ]
}
