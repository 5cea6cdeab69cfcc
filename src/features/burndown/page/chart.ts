import { area, line } from 'd3-shape'
import { count } from '../../../core/text.js'
import { countAxis, dayAxis, percent, type Scales, scalesFor } from '../../../framework/page/axes.js'
import { fullDate } from '../../../framework/page/dates.js'
import { type Html, html } from '../../../framework/page/html.js'
import { type Burndown, type DayCount, daysLeft } from '../report.js'

const LEGEND = html`<span class="legend" aria-hidden="true"><span class="key">Open items</span><span class="key needed">Pace needed</span></span>`

const timeOf = ({ date }: DayCount): number => Date.parse(date)

export function chart(report: Burndown): Html {
  const { series, dueOn } = report
  const [first, last] = [series[0], series.at(-1)]
  if (!first || !last)
    return html`<p class="none">Nothing has been in this milestone yet, so there is nothing to draw.</p>`

  const peak = series.reduce((most, day) => (day.open > most.open ? day : most))
  const due = dueOn === null ? undefined : Date.parse(dueOn)
  const scales = scalesFor({ first: timeOf(first), last: timeOf(last) }, due, peak.open)
  const story = [
    first !== last && `From ${first.open} on ${fullDate(first.date)} to ${last.open} on ${fullDate(last.date)}.`,
    first === last && `${last.open} on ${fullDate(last.date)}, the only day so far.`,
    peak !== first && peak !== last && `The peak was ${peak.open}, on ${fullDate(peak.date)}.`,
    paceOf(report),
  ].filter(Boolean)
  const left = daysLeft(report) ?? 0
  const hasPace = due !== undefined && left > 0 && last.open > 0 && scales.x(due) <= 100
  const storyId = `story-${report.repository}`
  const layers = [
    countAxis(scales),
    dayAxis(scales),
    due !== undefined && dueMark(due, left < 0, scales),
    curve(series, scales),
    hasPace && paceLine(last, due, scales),
    lastPoint(last, scales),
  ]

  return html`<figure>
<div class="plot"><svg role="img" aria-label="Open items by day" aria-describedby="${storyId}">
${layers}
</svg></div>
<figcaption><span class="story" id="${storyId}">${story.join(' ')}</span>
${hasPace && LEGEND}</figcaption>
</figure>
${asTable(series)}`
}

function paceOf(report: Burndown): string | false {
  const { open, dueOn } = report
  if (dueOn === null) return 'There is no due date.'
  const left = daysLeft(report) ?? 0
  if (left <= 0 || open === 0) return false
  const rounded = (value: number): number => Number(value.toFixed(value < 10 ? 1 : 0))
  const rate =
    open >= left
      ? `${count(rounded(open / left), 'item')} a day`
      : `one item every ${count(rounded(left / open), 'day')}`
  return `To finish by ${fullDate(dueOn)}, close ${rate}.`
}

/** A path takes no percentages, so it is drawn in a square that stretches. */
function curve(series: readonly DayCount[], { x, y }: Scales): Html {
  const points = series.map((day): [number, number] => [x(timeOf(day)), y(day.open)])
  const fill = area()
    .y0(100)
    .y1(([, top]) => top)
  return html`<svg aria-hidden="true" viewBox="0 0 100 100" preserveAspectRatio="none"><path class="fill" d="${fill(points) ?? ''}"/><path class="curve" d="${line()(points) ?? ''}"/></svg>\n`
}

function dueMark(due: number, isOverdue: boolean, { x }: Scales): Html {
  const at = Math.min(Math.max(x(due), 0), 100)
  const isOnAxis = at === x(due)
  const date = `${isOverdue ? 'Was due' : 'Due'} ${fullDate(due)}`
  const label = isOnAxis ? date : at === 0 ? `← ${date}` : `${date} →`
  const anchor = at < 25 ? 'start' : at > 75 ? 'end' : 'middle'
  return html`<g class="${isOverdue ? 'due late' : 'due'}">${[
    isOverdue && html`<rect x="${percent(at)}" width="${percent(100 - at)}" height="100%"/>`,
    isOnAxis && html`<line x1="${percent(at)}" x2="${percent(at)}" y1="-6" y2="100%"/>`,
    html`<text x="${percent(at)}" y="-14" text-anchor="${anchor}">${label}</text>`,
  ]}</g>\n`
}

function paceLine(last: DayCount, due: number, { x, y }: Scales): Html {
  return html`<line class="pace" x1="${percent(x(timeOf(last)))}" y1="${percent(y(last.open))}" x2="${percent(x(due))}" y2="100%"/>\n`
}

function lastPoint(last: DayCount, { x, y }: Scales): Html {
  const [left, top] = [percent(x(timeOf(last))), percent(y(last.open))]
  return html`<circle cx="${left}" cy="${top}" r="5"/><text class="now" x="${left}" y="${top}" dx="6" dy="-8">${last.open}</text>`
}

function asTable(series: readonly DayCount[]): Html {
  const changes = series.filter(({ open }, at) => open !== series[at - 1]?.open)
  return html`<details><summary>The numbers, for each day that changed</summary>
<table class="days"><thead><tr><th scope="col">Day</th><th scope="col">Open</th></tr></thead><tbody>
${changes.map(({ date, open }) => html`<tr><th scope="row">${fullDate(date)}</th><td>${open}</td></tr>\n`)}</tbody></table></details>`
}
