import { scaleLinear, scaleUtc } from 'd3-scale'
import { DAY } from '../../../core/clock.js'
import { count } from '../../../core/text.js'
import { countAxis, dayAxis, percent, type Scales } from '../../../framework/page/axes.js'
import { fullDate } from '../../../framework/page/dates.js'
import { type Html, html } from '../../../framework/page/html.js'
import { barTable, figure } from '../../../framework/page/parts.js'
import { duration, type FirstReply, type Metrics } from '../report.js'

const WEEK = 7 * DAY
/** Of a week's width. */
const BAR = 0.38

export function weeklyChart({ weeks, since, opened, closed }: Metrics): Html {
  const starts = weeks.map(({ start }) => Date.parse(start))
  const peak = Math.max(4, ...weeks.flatMap((week) => [week.opened, week.closed]))
  const scales: Scales = {
    x: scaleUtc([Math.min(...starts), Math.max(...starts) + WEEK], [0, 100]),
    y: scaleLinear([0, peak], [100, 0]).nice(4),
  }
  const bar = (kind: string, from: number, amount: number): Html | false =>
    amount > 0 &&
    html`<rect class="${kind}" x="${percent(scales.x(from))}" y="${percent(scales.y(amount))}" width="${percent((100 * BAR) / weeks.length)}" height="${percent(100 - scales.y(amount))}"/>`
  const bars = weeks.map((week) => {
    const middle = Date.parse(week.start) + WEEK / 2
    return [bar('open', middle - BAR * WEEK, week.opened), bar('closed', middle, week.closed)]
  })
  const change = Math.abs(opened - closed)
  const balance = change === 0 ? 'is as long as it was' : `${opened > closed ? 'grew' : 'shrank'} by ${change}`
  return html`<figure>
<div class="plot"><svg role="img" aria-label="Items opened and closed by week" aria-describedby="story">
${[countAxis(scales), dayAxis(scales), bars]}
</svg></div>
<figcaption><span class="story" id="story">Since ${fullDate(since)}, ${opened} opened and ${closed} closed, so the backlog ${balance}.</span>
<span class="legend" aria-hidden="true"><span><i class="open"></i>Opened</span><span><i class="closed"></i>Closed</span></span></figcaption>
</figure>
<details><summary>The numbers, for each week</summary>
<table class="days"><thead><tr><th scope="col">Week of</th><th scope="col">Opened</th><th scope="col">Closed</th></tr></thead><tbody>
${weeks.map((week) => html`<tr><th scope="row">${fullDate(week.start)}</th><td>${week.opened}</td><td>${week.closed}</td></tr>\n`)}</tbody></table></details>`
}

function rangeOf(fromHours: number | null, toHours: number | null): string {
  if (fromHours === null || toHours === null)
    return `${toHours ? 'Under' : 'Over'} ${duration(fromHours ?? toHours ?? 0)}`
  return toHours > 24 ? `${fromHours / 24} to ${toHours / 24} days` : `${fromHours} to ${toHours} hours`
}

export function replyChart({ groups, medianHours, p90Hours, waiting, count: total }: FirstReply): Html {
  if (medianHours === null || p90Hours === null) return html`<p class="none">Nobody waited for a first reply.</p>`
  const bars = groups.map((group, at) => ({
    name: rangeOf(groups[at - 1]?.underHours ?? null, group.underHours),
    open: group.waiting,
    closed: group.ended,
  }))
  return html`<dl class="pair">${[
    figure('Median', duration(medianHours), `of ${count(total, 'item')}`),
    figure('90th percentile', duration(p90Hours), `with ${waiting} still waiting`),
  ]}</dl>
${barTable(['Wait', 'Waiting', 'Ended'], bars)}`
}
