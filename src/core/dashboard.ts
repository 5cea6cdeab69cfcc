import type { Item } from './item.js'
import { markerOf } from './marker.js'

export const DASHBOARD = 'dashboard'

export function hasDashboardMarker(body: string): boolean {
  return markerOf(body)?.kind === DASHBOARD
}

/** Whether it is the issue that holds the triage report. Anyone can type its marker, but only as a person. */
export function isDashboard({ author, body }: Pick<Item, 'author' | 'body'>): boolean {
  return author.isBot && hasDashboardMarker(body)
}
