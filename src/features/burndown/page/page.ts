import type { RepositoryFailure } from '../../../core/errors.js'
import { anyOf, count } from '../../../core/text.js'
import { fullDate } from '../../../framework/page/dates.js'
import { documentOf } from '../../../framework/page/document.js'
import { type Html, html, link } from '../../../framework/page/html.js'
import { card, figure, lacking, listCard } from '../../../framework/page/parts.js'
import { type Blocker, type Burndown, blockersByCause, daysLeft, readinessOf } from '../report.js'
import { chart } from './chart.js'
import { blockerRow, breakingRow, itemRow, tallyTable } from './lists.js'

/** How many rows a list shows before it folds. */
const SHOWN = { unmet: 20, chores: 5 }

export function burndownPage(report: Burndown): string {
  const { repository, milestone, generatedAt } = report
  return documentOf({
    title: `${milestone} of ${repository}: ${readinessOf(report).headline}`,
    subject: repository,
    heading: link(report.milestoneUrl, html`<bdi>${milestone}</bdi>`),
    generatedAt,
    content: sections(report),
  })
}

interface Several {
  readonly subject: string
  readonly milestone: string
  readonly reports: readonly Burndown[]
  readonly failed: readonly RepositoryFailure[]
  readonly generatedAt: string
}

/** Each repository's verdict, and then its report. */
export function burndownsPage({ subject, milestone, reports, failed, generatedAt }: Several): string {
  const verdicts = reports.map((report) => {
    const { status, headline, detail } = readinessOf(report)
    return html`<li><a href="#${report.repository}"><span class="number">${report.repository}</span></a><p class="facts"><strong class="badge ${status}">${headline}</strong> ${detail}</p></li>\n`
  })
  const each = reports.map(
    (report) =>
      html`<h2 class="part" id="${report.repository}">${link(report.milestoneUrl, html`${report.repository}`)}</h2>\n${sections(report)}`,
  )
  return documentOf({
    title: `${milestone} of ${subject}`,
    subject,
    heading: html`<bdi>${milestone}</bdi>`,
    generatedAt,
    content: html`${lacking(failed)}${listCard('Repositories', verdicts, Infinity)}${each}`,
  })
}

function sections(report: Burndown): Html {
  const { status, headline, detail } = readinessOf(report)
  return html`<section class="verdict ${status}"><h2>${headline}</h2><p>${detail}</p>${missingLabels(report)}</section>
${figures(report)}
${card('Open items by day', chart(report))}
${unmet(report)}
${report.open > 0 && chores(report)}
${report.open + report.closed > 0 && tallies(report)}`
}

function missingLabels({ hasBlockerLabel, blockerLabels }: Burndown): Html | false {
  const names = anyOf(blockerLabels.map((label) => `“${label}”`))
  return !hasBlockerLabel && blockerLabels.length > 0 && html`<p>No label is called ${names}.</p>`
}

function figures(report: Burndown): Html {
  const { open, closed, blockers, unscheduled } = report
  const [total, blocking] = [open + closed, blockers.length + unscheduled.length]
  // Rounded down, so that 100% means all.
  const done = total === 0 ? '–' : `${Math.floor((100 * closed) / total)}%`
  return html`<dl>
${[
  figure('Blockers', blocking, blockersNote(report), blocking > 0),
  figure('Open', open, `of ${count(total, 'item')}`),
  figure('Done', done, `${closed} closed`),
  deadline(report),
]}</dl>`
}

function blockersNote(report: Burndown): string {
  const { backporting } = blockersByCause(report)
  if (!report.hasBlockerLabel) return 'no such label'
  if (backporting.length > 0) return `${backporting.length} to backport`
  return report.unscheduled.length > 0 ? `${report.unscheduled.length} in no milestone` : 'open'
}

function deadline(report: Burndown): Html {
  const date = report.dueOn === null ? undefined : fullDate(report.dueOn)
  const left = daysLeft(report)
  if (report.milestoneState === 'closed') return figure('Milestone', 'Closed', date ? `due ${date}` : 'no due date')
  if (!date || left === undefined) return figure('Due', '–', 'no due date')
  if (left < 0) return figure('Overdue by', count(-left, 'day'), date, true)
  return left === 0 ? figure('Due', 'Today', date) : figure('Due in', count(left, 'day'), date)
}

function unmet({ milestone, blockers, unscheduled, breaking }: Burndown): Html {
  const row = (blocker: Blocker): Html => blockerRow(blocker, milestone)
  return html`${[
    listCard('Blockers', blockers.map(row), SHOWN.unmet),
    unscheduled.length > 0 && listCard('Blockers in no milestone', unscheduled.map(row), SHOWN.unmet),
    listCard('Unaccepted breaking changes', breaking.map(breakingRow), SHOWN.unmet),
  ]}`
}

function chores({ unassigned, untriaged, quiet, quietAfterDays }: Burndown): Html {
  return html`<div class="columns">${[
    listCard('Unassigned', unassigned.map(itemRow), SHOWN.chores),
    listCard('Untriaged', untriaged.map(itemRow), SHOWN.chores),
    listCard(`Quiet for ${count(quietAfterDays, 'day')}`, quiet.map(itemRow), SHOWN.chores),
  ]}</div>`
}

function tallies({ byPriority, bySig }: Burndown): Html {
  return html`<div class="columns">${[
    card('By priority', tallyTable('priority', byPriority)),
    bySig.length > 0 && card('By SIG', tallyTable('SIG', bySig)),
  ]}</div>`
}
