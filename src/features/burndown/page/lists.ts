import { count } from '../../../core/text.js'
import type { Blocker, BreakingPull, ItemLink, ReportedItem, Tally } from '../report.js'
import { fullDate } from './dates.js'
import { type Html, html, link } from './html.js'

/** Shows the first few, and folds the rest away. */
export function itemList(rows: readonly Html[], shown: number): Html {
  if (rows.length === 0) return html`<p class="none">None.</p>`
  const cut = rows.length > shown + 1 ? shown : rows.length
  const rest = rows.slice(cut)
  return html`<ul>\n${rows.slice(0, cut)}</ul>${rest.length > 0 && html`<details><summary>${rest.length} more</summary><ul>\n${rest}</ul></details>`}`
}

export function blockerRow(blocker: Blocker, release: string): Html {
  const { milestone, backports, reopenedAt, linkedPulls } = blocker
  const pulls = linkedPulls.map(
    (pull) => html`<span>${link(pull.url, html`pull request ${referenceTo(pull, blocker)}`)} is ${pull.state}</span> `,
  )
  return row(blocker, [
    ...backports.flatMap(({ branch, state, pull }) => [
      badge(state === 'failed' ? 'bad' : 'warn', `Backport ${state}`),
      html`<span>${pull !== null && html`${link(pull.url, html`#${pull.number}`)} `}to <bdi>${branch}</bdi></span> `,
    ]),
    milestone !== null && milestone !== release && html`<span>in <bdi>${milestone}</bdi></span> `,
    reopenedAt !== null && badge('bad', `Reopened ${fullDate(reopenedAt)}`),
    blocker.owners.length === 0 ? badge('warn', 'No owner') : fact(blocker.owners.join(', ')),
    fact(blocker.ageDays === 0 ? 'opened today' : `${count(blocker.ageDays, 'day')} old`),
    fact(activityOf(blocker)),
    blocker.type === 'issue' && pulls.length === 0 && fact('no linked pull request'),
    ...pulls,
  ])
}

export function breakingRow(pull: BreakingPull): Html {
  return row(pull, [
    pull.mergedAt === null ? badge('warn', 'Open') : badge('bad', `Merged ${fullDate(pull.mergedAt)}`),
    fact(pull.author),
    !pull.inMilestone && fact('in no milestone'),
  ])
}

export function itemRow(item: ReportedItem): Html {
  return row(item, [item.owners.length > 0 && fact(item.owners.join(', ')), fact(activityOf(item))])
}

export function tallyTable(heading: string, tallies: readonly Tally[]): Html {
  if (tallies.length === 0) return html`<p class="none">None.</p>`
  const most = Math.max(1, ...tallies.map(({ open, closed }) => open + closed))
  const bar = (kind: string, amount: number): Html | false =>
    amount > 0 && html`<i class="${kind}" style="width:${((100 * amount) / most).toFixed(1)}%"></i>`
  const rows = tallies.map(
    ({ name, open, closed }) =>
      html`<tr><th scope="row">${name === null ? html`<em>No ${heading}</em>` : html`<bdi>${name}</bdi>`}<span class="bar">${bar('open', open)}${bar('closed', closed)}</span></th><td>${open}</td><td>${closed}</td></tr>\n`,
  )
  return html`<table class="tally"><thead><tr><th scope="col">Label</th><th scope="col"><i class="open"></i>Open</th><th scope="col"><i class="closed"></i>Closed</th></tr></thead><tbody>\n${rows}</tbody></table>`
}

function row({ url, number, title }: ItemLink, facts: readonly (Html | false)[]): Html {
  return html`<li>${link(url, html`<span class="number">#${number}</span> <bdi>${title}</bdi>`)}<p class="facts">${facts}</p></li>\n`
}

/** A number alone would be taken for this repository's. */
function referenceTo(pull: ItemLink, from: ItemLink): string {
  const repositoryOf = ({ url }: ItemLink): string => url.split('/').slice(-4, -2).join('/')
  return `${repositoryOf(pull) === repositoryOf(from) ? '' : repositoryOf(pull)}#${pull.number}`
}

function activityOf({ idleDays }: ReportedItem): string {
  return idleDays === 0 ? 'active today' : `idle for ${count(idleDays, 'day')}`
}

function fact(text: string): Html {
  return html`<span>${text}</span> `
}

function badge(tone: 'bad' | 'warn', text: string): Html {
  return html`<strong class="badge ${tone}">${text}</strong> `
}
