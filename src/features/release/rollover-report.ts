import { formatProblem } from '../../config/problems.js'
import { allOf, code, count, oneLine, printableJson, shorten, table } from '../../core/text.js'
import type { RolloverItem, RolloverReport } from './rollover.js'

const TITLE_WIDTH = 72
const REASONS = { closed: 'closed meanwhile', left: 'left meanwhile' } as const

export function asJson({ applied, from, to, moved, blockers, skipped, failed, deferred }: RolloverReport): string {
  return printableJson({ applied, from, to, moved, blockers, skipped, failed, deferred }).trimEnd()
}

export function asText(report: RolloverReport): string {
  const rows = rowsOf(report)
  const widest = (cells: readonly string[]): number => cells.reduce((most, { length }) => Math.max(most, length), 0)
  const numberWidth = widest(rows.map(({ number }) => String(number)))
  const outcomeWidth = widest(rows.map(({ outcome }) => outcome))
  const lines = rows.map(
    ({ number, outcome, title }) =>
      `#${String(number).padEnd(numberWidth)}  ${outcome.padEnd(outcomeWidth)}  ${shorten(oneLine(title), TITLE_WIDTH)}`,
  )
  const totals = sentencesOf(report, (title) => `"${oneLine(title)}"`)
  return [lines.join('\n'), totals.join('\n')].filter(Boolean).join('\n\n')
}

export function asMarkdown(report: RolloverReport): string {
  // A summary that is too long is cut at its end, so what needs a person goes first.
  const rows = rowsOf(report).map(({ number, outcome, title }) => [`#${number}`, outcome, code(title, TITLE_WIDTH)])
  const ordered = [...rows.slice(report.moved.length), ...rows.slice(0, report.moved.length)]
  return [
    report.applied ? '### Rollover' : '### Rollover: a preview',
    ...sentencesOf(report, code),
    ...(rows.length > 0 ? [table(['Item', 'Outcome', 'Title'], ordered)] : []),
  ].join('\n\n')
}

/** What went wrong, a line each. */
export function errorLines({ failed, stoppedBy }: RolloverReport): string[] {
  const lines = failed.map(({ number, error }) => oneLine(`#${number} failed: ${error}`))
  if (stoppedBy === 'rate-limit') {
    lines.push(
      "The rollover stopped, to leave the last fifth of GitHub's rate limit to others. Run it again in an hour.",
    )
  } else if (stoppedBy) {
    lines.push(...stoppedBy.problems.map(formatProblem), 'The rollover stopped, because the config is invalid.')
  }
  return lines
}

function rowsOf({ applied, moved, skipped, failed, blockers }: RolloverReport): (RolloverItem & { outcome: string })[] {
  return [
    ...moved.map((entry) => ({ ...entry, outcome: applied ? 'moved' : 'would move' })),
    ...skipped.map((entry) => ({ ...entry, outcome: REASONS[entry.reason] })),
    ...failed.map((entry) => ({ ...entry, outcome: 'failed' })),
    ...blockers.map((entry) => ({ ...entry, outcome: 'blocker' })),
  ]
}

function sentencesOf(report: RolloverReport, quote: (title: string) => string): string[] {
  const { applied, moved, blockers, skipped, failed, deferred } = report
  const [from, to] = [quote(report.from), quote(report.to)]
  if (rowsOf(report).length + deferred === 0) return [`${from} has no open items.`]

  const rest = [
    skipped.length > 0 && `${skipped.length} changed in the meantime`,
    failed.length > 0 && `${failed.length} failed`,
    deferred > 0 && `${deferred} ${deferred === 1 ? 'was' : 'were'} put off`,
  ].filter((part) => part !== false)
  const moves = `${applied ? 'Moved' : 'Would move'} ${count(moved.length, 'item')} from ${from} to ${to}`
  return [
    rest.length > 0 ? `${moves}; ${allOf(rest)}.` : `${moves}.`,
    blockers.length > 0 &&
      `${count(blockers.length, 'blocker stays', 'blockers stay')} in ${from}. --include-blockers moves blockers too.`,
    !applied && moved.length > 0 && 'This was a preview. Add --apply to carry it out.',
  ].filter((sentence) => sentence !== false)
}
