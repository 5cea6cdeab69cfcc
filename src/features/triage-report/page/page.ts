import { allOf, count } from '../../../core/text.js'
import { documentOf } from '../../../framework/page/document.js'
import { type Html, html } from '../../../framework/page/html.js'
import { badge, card, fact, figure, lacking, listCard, row } from '../../../framework/page/parts.js'
import {
  type Entry,
  GUESSED_TEAM,
  HEADING_KEYS,
  HEADINGS,
  type Heading,
  headlineOf,
  type TriageReport,
} from '../report.js'
import { filterScript, filters, LISTS_ID } from './filters.js'
import { replyChart, weeklyChart } from './trend.js'

/** How many rows a list shows before it folds. */
const SHOWN = 10

const STYLE = `
[hidden] { display: none !important }
main > dl { grid-template-columns: repeat(5, 1fr) }
.trend, #${LISTS_ID} { display: grid; gap: inherit; grid-template-columns: minmax(0, 1fr) }
.trend { grid-template-columns: minmax(0, 3fr) minmax(0, 2fr) }
.plot { height: 19rem; padding: 1rem 1.25rem 2rem 2.5rem }
.minor { display: none }
rect.open { fill: var(--accent) }
rect.closed { fill: var(--closed) }
.legend i { display: inline-block; width: .55rem; height: .55rem; margin-right: .3rem; border-radius: 2px }
.pair { grid-template-columns: 1fr 1fr; margin-bottom: .5rem }
.pair > div { padding: 0; border: 0 }
.filters, .filters label { display: flex; flex-wrap: wrap; align-items: center; gap: .5rem 1.5rem }
.filters label { gap: .25rem .5rem; max-width: 100%; font-weight: 600 }
select { max-width: min(100%, 18rem); padding: .4rem .5rem; border: 1px solid var(--soft); border-radius: .5rem; background: var(--card); color: inherit; font: inherit; font-weight: 400 }
output { color: var(--soft); font-size: .875rem }
.label { padding: 0 .45rem; border: 1px solid var(--rule); border-radius: 1rem; font-size: .8125rem }
.facts span:has(+ .label)::after { display: none }
@media (max-width: 58rem) {
  .trend { grid-template-columns: minmax(0, 1fr) }
  .plot { height: 14rem }
}
@media (max-width: 44rem) {
  main > dl { grid-template-columns: repeat(2, 1fr) }
  main > dl > :first-child { grid-column: span 2 }
}
`

export function triagePage(report: TriageReport): string {
  const { repositories, labels, metrics, teamGuessed, generatedAt } = report
  const isOne = repositories.length === 1
  const covered = isOne ? repositories.join() : count(repositories.length, 'repository', 'repositories')
  const subject = labels.length > 0 ? `${covered}, with ${allOf(labels.map((label) => `“${label}”`))}` : covered
  const lists = HEADING_KEYS.map((heading) => {
    const rows = report[heading].map((entry) => entryRow(entry, heading, isOne))
    return listCard(HEADINGS[heading], rows, SHOWN)
  })
  return documentOf({
    title: `Triage of ${subject}: ${headlineOf(report)}`,
    subject: `Triage of ${subject}`,
    heading: headlineOf(report),
    generatedAt,
    style: STYLE,
    script: filterScript(SHOWN),
    content: html`${lacking(report.failed)}
${teamGuessed.length > 0 && html`<p class="verdict at-risk">In ${teamGuessed.join(', ')}: ${GUESSED_TEAM}</p>`}
<dl>${HEADING_KEYS.map((heading) => total(heading, report[heading]))}</dl>
<div class="trend">${[
      card('Opened and closed by week', weeklyChart(metrics)),
      card('Time to a first reply', replyChart(metrics.firstReply)),
    ]}</div>
${filters(HEADING_KEYS.flatMap((heading) => report[heading]))}
<div id="${LISTS_ID}">${lists}</div>`,
  })
}

function total(heading: Heading, entries: readonly Entry[]): Html {
  const days = entries[0]?.waitingDays
  const note = days === undefined ? 'none waiting' : days === 0 ? 'all under a day' : `for up to ${count(days, 'day')}`
  return figure(HEADINGS[heading], entries.length, note, heading === 'blockers' && entries.length > 0)
}

function entryRow(entry: Entry, heading: Heading, isOne: boolean): Html {
  const { waitingDays, assignees, reviewers, missing } = entry
  return row(entry, [
    heading === 'blockers' && assignees.length === 0 && badge('warn', 'No assignee'),
    reviewers?.length === 0 && badge('warn', 'No reviewer'),
    !isOne && html`<span class="repository">${entry.repository}</span> `,
    fact(waitingDays === 0 ? 'waiting under a day' : `waiting ${count(waitingDays, 'day')}`),
    fact(`${entry.type === 'pull' ? 'pull request' : 'issue'} by ${entry.author}`),
    heading === 'blockers' && assignees.length > 0 && fact(`assigned to ${assignees.join(', ')}`),
    reviewers !== undefined && reviewers.length > 0 && fact(`review by ${reviewers.join(', ')}`),
    missing !== undefined && fact(`needs ${allOf(missing)}`),
    ...entry.labels.map((label) => html`<bdi class="label">${label}</bdi> `),
  ])
}
