import Table from 'cli-table3'
import { formatProblem } from '../../config/problems.js'
import { allOf, count, oneLine, shorten } from '../../core/text.js'
import type { SweepReport, SweptItem } from '../../engine/sweep.js'
import type { Action } from '../../features/lifecycle/decide.js'

const TITLE_WIDTH = 40

const OUTCOMES: readonly (readonly [Action, string])[] = [
  ['stale', 'marked stale'],
  ['rotten', 'marked rotten'],
  ['close', 'closed'],
  ['revive', 'revived'],
]

export function asJson({ applied, scanned, deferred, actions }: SweepReport): string {
  const listed = actions.map(({ number, action, reason }) => ({ number, action, reason }))
  return JSON.stringify({ applied, scanned, deferred, actions: listed }, null, 2)
}

export function asText(report: SweepReport): string {
  const { applied, scanned, deferred, actions, failures, stoppedBy } = report
  if (stoppedBy === 'archived') return 'The repository is archived, so there is nothing to sweep.'

  const totals = OUTCOMES.flatMap(([action, outcome]) => {
    const amount = actions.filter((item) => item.action === action).length
    return amount > 0 ? [`${amount} ${applied ? '' : 'would be '}${outcome}`] : []
  })
  if (failures.length > 0) totals.push(`${failures.length} failed`)
  const lines = [`${count(scanned, 'open item')}: ${allOf(totals) || (stoppedBy ? 'none changed' : 'none is due')}.`]
  if (deferred > 0) lines.push(`The limit put off ${deferred} more. --limit 0 lifts it.`)
  if (actions.length === 0) return lines.join('\n')
  if (!applied) lines.push('This was a preview. Add --apply to carry it out.')
  return `${table(actions)}\n\n${lines.join('\n')}`
}

/** What went wrong, a line each. */
export function troubles({ failures, stoppedBy }: SweepReport): string[] {
  const failed = failures.map(({ number, message }) => oneLine(`#${number} failed: ${message}`))
  if (typeof stoppedBy !== 'object') return failed
  return [...failed, ...stoppedBy.problems.map(formatProblem), 'The sweep stopped, because the config is invalid.']
}

const BORDERS = ['top', 'bottom', 'left', 'right', 'mid'].flatMap((side) =>
  ['', '-mid', '-left', '-right'].map((part) => [side + part, ''] as const),
)

function table(actions: readonly SweptItem[]): string {
  const rows = new Table({
    head: ['ITEM', 'STEP', 'TITLE', 'WHY'],
    chars: { ...Object.fromEntries(BORDERS), middle: '  ' },
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 0 },
  })
  for (const { number, action, title, reason } of actions) {
    rows.push([`#${number}`, action, shorten(oneLine(title), TITLE_WIDTH), oneLine(reason)])
  }
  return rows.toString().replace(/ +$/gm, '')
}
