import { failuresByCause, type RepositoryFailure } from '../../core/errors.js'
import { count } from '../../core/text.js'
import { type Html, html, link } from './html.js'

export function card(heading: Html | string, content: Html): Html {
  return html`<section class="card"><h2>${heading}</h2>\n${content}</section>\n`
}

/** One of the large numbers in a `dl`. */
export function figure(name: Html | string, value: string | number, note: string, isBad = false): Html {
  return html`<div><dt>${name}</dt><dd class="${isBad ? 'value bad' : 'value'}">${value}</dd><dd>${note}</dd></div>\n`
}

export function listCard(heading: string, rows: readonly Html[], shown: number): Html {
  return card(html`${heading} <span class="count">${rows.length}</span>`, itemList(rows, shown))
}

/** Shows the first few, and folds the rest away. */
function itemList(rows: readonly Html[], shown: number): Html {
  if (rows.length === 0) return html`<p class="none">None.</p>`
  const cut = rows.length > shown + 1 ? shown : rows.length
  const rest = rows.slice(cut)
  return html`<ul>\n${rows.slice(0, cut)}</ul>${rest.length > 0 && html`<details><summary>${rest.length} more</summary><ul>\n${rest}</ul></details>`}`
}

export function row(
  { url, number, title }: { readonly url: string; readonly number: number; readonly title: string },
  facts: readonly (Html | false)[],
): Html {
  return html`<li>${link(url, html`<span class="number">#${number}</span> <bdi>${title}</bdi>`)}<p class="facts">${facts}</p></li>\n`
}

export function fact(text: string): Html {
  return html`<span>${text}</span> `
}

export function badge(tone: 'bad' | 'warn', text: string): Html {
  return html`<strong class="badge ${tone}">${text}</strong> `
}

interface Bar {
  readonly name: Html | string
  readonly open: number
  readonly closed: number
}

/** A table of two counts a row, with a bar under each row's name. */
export function barTable([name, open, closed]: readonly [string, string, string], bars: readonly Bar[]): Html {
  const most = Math.max(1, ...bars.map((each) => each.open + each.closed))
  const bar = (kind: string, amount: number): Html | false =>
    amount > 0 && html`<i class="${kind}" style="width:${((100 * amount) / most).toFixed(1)}%"></i>`
  const rows = bars.map(
    (each) =>
      html`<tr><th scope="row">${each.name}<span class="bar">${bar('open', each.open)}${bar('closed', each.closed)}</span></th><td>${each.open}</td><td>${each.closed}</td></tr>\n`,
  )
  return html`<table class="tally"><thead><tr><th scope="col">${name}</th><th scope="col"><i class="open"></i>${open}</th><th scope="col"><i class="closed"></i>${closed}</th></tr></thead><tbody>\n${rows}</tbody></table>`
}

/** Says which repositories a report lacks, and why. */
export function lacking(failed: readonly RepositoryFailure[]): Html | false {
  if (failed.length === 0) return false
  const causes = failuresByCause(failed).map(([cause, names]) => html`<p><b>${names.join(', ')}</b>: ${cause}</p>\n`)
  return html`<section class="verdict at-risk"><h2>This report lacks ${count(failed.length, 'repository', 'repositories')}</h2>\n${causes}</section>\n`
}
