import type { HistoryEvent, OpenItem } from '../../src/core/backlog.js'
import { DAY } from '../../src/core/clock.js'
import { parseConfig } from '../../src/engine/config.js'
import { withRecord } from '../../src/features/lifecycle/steps.js'

export const STALE = 'lifecycle/stale'
export const ROTTEN = 'lifecycle/rotten'
export const APP = 'plimsoll[bot]'
export const HEAD = 'a1'

/** Days count from the item's opening, on 1 January 2026. */
export const onDay = (day: number) => Date.UTC(2026, 0, 1) + Math.round(day * DAY)

const actor = (login: string) => ({ login, isBot: login.endsWith('[bot]') })
export const did = (day: number, login: string, kind: string, details = {}) =>
  ({ kind, actor: actor(login), at: onDay(day), ...details }) as HistoryEvent
export const said = (day: number, login: string, body = 'Any news?') => did(day, login, 'comment', { body })
export const labeled = (day: number, login: string, label: string) => did(day, login, 'labeled', { label })
export const unlabeled = (day: number, login: string, label: string) => did(day, login, 'unlabeled', { label })
export const warned = (day: number, login: string, step: any, head?: string) =>
  said(day, login, withRecord(step, head, 'Quiet.'))

/** An open item whose labels are those that its history leaves on. */
export function openItem(history: readonly HistoryEvent[], details: Partial<OpenItem> = {}): OpenItem {
  const labels = new Set<string>()
  for (const event of history) if ('label' in event) labels[event.kind === 'labeled' ? 'add' : 'delete'](event.label)
  return {
    number: 1,
    isPull: details.head !== undefined,
    title: 'The winch jams',
    author: actor('rita'),
    createdAt: onDay(0),
    updatedAt: history.at(-1)?.at ?? onDay(0),
    fixes: [],
    labels: [...labels],
    isLocked: false,
    isDraft: false,
    isDashboard: false,
    isAssigned: false,
    milestone: undefined,
    head: undefined,
    history,
    isHistoryWhole: true,
    ...details,
  }
}

export function configOf(yaml = '') {
  const result = parseConfig('plimsoll.yml', yaml)
  if (!result.isValid) throw new Error(JSON.stringify(result.problems))
  return result.config
}
