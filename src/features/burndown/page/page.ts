import { anyOf, count } from '../../../core/text.js'
import { type Blocker, type Burndown, blockersByCause, daysLeft, readinessOf } from '../report.js'
import { chart } from './chart.js'
import { fullDate } from './dates.js'
import { Html, html, link } from './html.js'
import { blockerRow, breakingRow, itemList, itemRow, tallyTable } from './lists.js'
import { STYLE } from './style.js'

/** How many rows a list shows before it folds. */
const SHOWN = { unmet: 20, chores: 5 }

/** One file that asks for nothing else and runs nothing, which its policy also forbids. */
export function burndownPage(report: Burndown): string {
  const { repository, milestone, generatedAt } = report
  const { status, headline, detail } = readinessOf(report)
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>${milestone} of ${repository}: ${headline}</title>
<style>${new Html(STYLE)}</style>
</head>
<body>
<header>
<h1><span>${repository}</span> ${link(report.milestoneUrl, html`<bdi>${milestone}</bdi>`)}</h1>
<p>As of <time datetime="${generatedAt}">${fullDate(generatedAt)}, ${generatedAt.slice(11, 16)} UTC</time></p>
</header>
<main>
<section class="verdict ${status}"><h2>${headline}</h2><p>${detail}</p>${missingLabels(report)}</section>
${figures(report)}
${card('Open items by day', chart(report))}
${unmet(report)}
${report.open > 0 && chores(report)}
${report.open + report.closed > 0 && tallies(report)}
</main>
<footer>Made by Plimsoll. Days are in UTC.</footer>
</body>
</html>
`.markup.trimEnd()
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

function figure(name: string, value: string | number, note: string, isBad = false): Html {
  return html`<div><dt>${name}</dt><dd class="${isBad ? 'value bad' : 'value'}">${value}</dd><dd>${note}</dd></div>\n`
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

function listCard(heading: string, rows: readonly Html[], shown: number): Html {
  return card(html`${heading} <span class="count">${rows.length}</span>`, itemList(rows, shown))
}

function card(heading: Html | string, content: Html): Html {
  return html`<section class="card"><h2>${heading}</h2>\n${content}</section>\n`
}
