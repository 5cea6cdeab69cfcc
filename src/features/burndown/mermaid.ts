import { DAY } from '../../core/clock.js'
import type { Burndown } from './report.js'

const MAX_STEPS = 60
/** Blue for the count and grey for the pace, both legible on a light page and a dark one. */
const THEME = '%%{init: {"themeVariables": {"xyChart": {"plotColorPalette": "#2f81f7, #8b949e"}}}}%%'

/**
 * A fenced chart that holds only numbers and dates, so nobody's text can break it. Its x-axis counts days, because
 * Mermaid would print every date on top of the next. Undefined when there is nothing to draw.
 */
export function mermaidChart({ series, dueOn }: Pick<Burndown, 'series' | 'dueOn'>): string | undefined {
  const [start] = series
  if (!start) return undefined
  const last = series.length - 1
  const step = Math.max(1, Math.ceil(last / MAX_STEPS))
  const steps = Math.max(1, Math.ceil(last / step))
  // Counted back from the last day, so that it is always drawn. Before the first, the milestone was empty.
  const days = Array.from({ length: steps + 1 }, (_, index) => last - (steps - index) * step)

  const peak = series.reduce((most, { open }) => Math.max(most, open), 0)
  const origin = dueOn === null ? 0 : (Date.parse(dueOn) - Date.parse(start.date)) / DAY
  const peakDay = series.findIndex(({ open }) => open === peak)
  const pace = (day: number): number => peak * Math.min(1, Math.max(0, (origin - day) / (origin - peakDay)))
  const hasPace = dueOn !== null && origin > peakDay
  const axis = dueOn === null ? `Days since ${start.date}` : `Days from the due date, ${dueOn}`
  return [
    '```mermaid',
    THEME,
    'xychart-beta',
    `  title "Open items${hasPace ? ', and in grey the pace that meets the due date' : ''}"`,
    `  x-axis "${axis}" ${last - steps * step - origin} --> ${last - origin}`,
    `  y-axis 0 --> ${Math.max(1, peak)}`,
    `  line [${days.map((day) => series[day]?.open ?? 0).join(', ')}]`,
    ...(hasPace ? [`  line [${days.map((day) => Number(pace(day).toFixed(2))).join(', ')}]`] : []),
    '```',
  ].join('\n')
}
