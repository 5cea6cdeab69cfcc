import { type Html, html } from '../../../framework/page/html.js'
import type { Entry } from '../report.js'

/** The lists of the page. Only these are filtered. */
export const LISTS_ID = 'lists'

export function filters(entries: readonly Entry[]): Html {
  const choices = (values: readonly string[]): Html[] =>
    [...new Set(values)]
      .sort((a, b) => a.localeCompare(b, 'en'))
      .map((value) => html`<option value="${value}">${value}</option>`)
  const repositories = choices(entries.map(({ repository }) => repository))
  const labels = choices(entries.flatMap((entry) => entry.labels))
  // The script shows it, since it does nothing without one.
  return html`<form class="card filters" aria-label="Filter the lists" hidden>
${repositories.length > 1 && html`<label>Repository <select name="repository"><option value="">All</option>${repositories}</select></label>`}
${labels.length > 0 && html`<label>Label <select name="label"><option value="">All</option>${labels}</select></label>`}
<output></output>
</form>`
}

/** Deals each list's matching rows out again, so that none stays folded away behind rows that are gone. */
export const filterScript = (shown: number): string => `
const form = document.querySelector('form')
const textsOf = (row, name) => [...row.querySelectorAll('.' + name)].map((part) => part.textContent)
const lists = [...document.querySelectorAll('#${LISTS_ID} .card:has(li)')].map((card) => ({ card, rows: [...card.querySelectorAll('li')] }))
function fill(list, rows) {
  list.replaceChildren()
  for (const row of rows) list.append(row)
}
function filter() {
  const wanted = [...new FormData(form)].filter(([, value]) => value)
  let [matching, total] = [0, 0]
  for (const { card, rows } of lists) {
    const found = rows.filter((row) => wanted.every(([name, value]) => textsOf(row, name).includes(value)))
    const [first, rest] = card.querySelectorAll('ul')
    const cut = found.length > ${shown + 1} ? ${shown} : found.length
    fill(first, found.slice(0, cut))
    if (rest) {
      fill(rest, found.slice(cut))
      rest.parentElement.hidden = cut === found.length
      rest.previousElementSibling.textContent = found.length - cut + ' more'
    }
    card.querySelector('.count').textContent = found.length
    matching += found.length
    total += rows.length
  }
  form.querySelector('output').value = wanted.length > 0 ? 'Showing ' + matching + ' of ' + total : ''
}
form.hidden = !form.querySelector('select')
form.addEventListener('change', filter)
// A browser restores the choices when someone comes back from an item.
addEventListener('pageshow', filter)
`
