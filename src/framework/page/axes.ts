import { type ScaleLinear, type ScaleTime, scaleLinear, scaleUtc } from 'd3-scale'
import { DAY } from '../../core/clock.js'
import { dayAndMonth, monthAndYear } from './dates.js'
import { type Html, html } from './html.js'

/** Each scale gives a percentage of the plot, so the chart fits any width and its text keeps its size. */
export interface Scales {
  readonly x: ScaleTime<number, number>
  readonly y: ScaleLinear<number, number>
}

const MIN_SPAN = 6 * DAY
/** A due date this far from the data may be left off the axis, where it would squeeze the data to a sliver. */
const FAR = 90 * DAY
const TICKS = { x: 7, y: 4 }
/** How many dates fit under the chart on a phone. */
const ON_A_PHONE = 4

export function scalesFor(days: { first: number; last: number }, due: number | undefined, peak: number): Scales {
  const { first, last } = days
  const reach = Math.max(FAR, 4 * (last - first))
  const shown = due !== undefined && due > first - reach && due < last + reach ? [first, last, due] : [first, last]
  const end = Math.max(...shown)
  const start = Math.min(...shown, end - MIN_SPAN)
  return {
    x: scaleUtc([start, end], [0, 100]),
    // The headroom is for the count above the last point.
    y: scaleLinear([0, Math.max(peak * 1.12, TICKS.y)], [100, 0]).nice(TICKS.y),
  }
}

export function percent(value: number): string {
  return `${Number(value.toFixed(2))}%`
}

export function countAxis({ y }: Scales): Html[] {
  return y
    .ticks(TICKS.y)
    .filter(Number.isInteger)
    .map((open) => {
      const at = percent(y(open))
      return html`<line class="${open === 0 ? 'base' : 'grid'}" x2="100%" y1="${at}" y2="${at}"/>
<text x="-8" y="${at}" dy=".35em" text-anchor="end">${open}</text>`
    })
}

export function dayAxis({ x }: Scales): Html[] {
  const days = x.ticks(TICKS.x).filter((date) => date.getTime() % DAY === 0)
  const format = formatFor(days)
  const every = Math.ceil(days.length / (format === monthAndYear ? ON_A_PHONE - 1 : ON_A_PHONE))
  return days.map(
    (date, at) =>
      html`<text class="${at % every === 0 ? 'day' : 'day minor'}" x="${percent(x(date))}" y="100%" dy="20">${format(date)}</text>`,
  )
}

function formatFor(days: readonly Date[]): (date: Date) => string {
  if (days.some((date) => date.getUTCDate() !== 1)) return dayAndMonth
  return days.some((date) => date.getUTCMonth() !== 0) ? monthAndYear : (date) => String(date.getUTCFullYear())
}
