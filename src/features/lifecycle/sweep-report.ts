import Table from 'cli-table3'
import { formatProblem } from '../../config/problems.js'
import { allOf, count, oneLine, shorten } from '../../core/text.js'
import type { SweepAction } from './decide.js'
import type { Explanation } from './explain.js'
import { dayOf } from './reasons.js'
import type { SweepReport, SweptItem } from './sweep.js'

const TITLE_WIDTH = 40

export const INVALID_CONFIG = 'The sweep stopped, because the config is invalid.'

const OUTCOMES: readonly (readonly [SweepAction, string])[] = [
  ['stale', 'marked stale'],
  ['rotten', 'marked rotten'],
  ['remind', 'reminded'],
  ['close', 'closed'],
  ['revive', 'revived'],
]

export function asJson({ applied, scanned, deferred, actions }: SweepReport): object {
  const listed = actions.map(({ number, action, reason }) => ({ number, action, reason }))
  return { applied, scanned, deferred, actions: listed }
}

export function asText(report: SweepReport, asOf?: Date): string {
  const { applied, scanned, deferred, actions, failures, stoppedBy } = report
  if (stoppedBy === 'archived') return 'The repository is archived, so there is nothing to sweep.'

  const totals = OUTCOMES.flatMap(([action, outcome]) => {
    const amount = actions.filter((item) => item.action === action).length
    return amount > 0 ? [`${amount} ${applied ? '' : 'would be '}${outcome}`] : []
  })
  if (failures.length > 0) totals.push(`${failures.length} failed`)
  const lines = [`${count(scanned, 'open item')}: ${allOf(totals) || (stoppedBy ? 'none changed' : 'none is due')}.`]
  if (asOf) lines.push(`That is as of ${dayOf(asOf.getTime())}, if nothing happens and no sweep runs before then.`)
  if (deferred > 0)
    lines.push(stoppedBy ? `${deferred} more were put off.` : `The limit put off ${deferred} more. --limit 0 lifts it.`)
  if (actions.length === 0) return lines.join('\n')
  if (!applied && !asOf) lines.push('This was a preview. Add --apply to carry it out.')
  return `${table(actions)}\n\n${lines.join('\n')}`
}

/** What went wrong, a line each. */
export function errorLines({ failures, listingError, stoppedBy }: SweepReport): string[] {
  const failed = failures.map(({ number, message }) => oneLine(`#${number} failed: ${message}`))
  if (listingError)
    failed.push(oneLine(`Some open items could not be listed, and were left out: ${listingError.message}`))
  if (stoppedBy === 'rate-limit') {
    return [
      ...failed,
      "The sweep stopped, to leave the last fifth of GitHub's rate limit to others. Run it again in an hour.",
    ]
  }
  if (typeof stoppedBy !== 'object') return failed
  return [...failed, ...stoppedBy.problems.map(formatProblem), INVALID_CONFIG]
}

export function explanationAsJson({ number, decision: { action, reason, dueAt } }: Explanation): object {
  const due = dueAt ? new Date(dueAt).toISOString() : null
  return { number, action: action ?? null, reason, dueAt: due }
}

export function explanationAsText({ number, title, decision }: Explanation): string {
  const outcomeOf = (action: SweepAction): string | undefined => OUTCOMES.find(([known]) => known === action)?.[1]
  const lines = [`#${number} ${title}`]
  if (decision.action) {
    lines.push(`Due to be ${outcomeOf(decision.action)}: ${decision.reason}.`)
  } else {
    lines.push(`Not due: ${decision.reason}.`)
    const { next, dueAt } = decision
    lines.push(
      next && dueAt !== undefined
        ? `If nothing happens, it will be ${outcomeOf(next)} on ${dayOf(dueAt)}.`
        : 'No sweep will age it while that holds.',
    )
  }
  return lines.map(oneLine).join('\n')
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
