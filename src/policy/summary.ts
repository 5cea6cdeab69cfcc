import { allOf, code, count } from '../core/text.js'
import type { Report } from './report.js'

/** "1 breaking change and 2 notices." */
export function tally({ findings, skipped }: Report): string {
  const breaking = findings.filter(({ severity }) => severity === 'breaking').length
  const amounts = [
    [breaking, 'breaking change'],
    [findings.length - breaking, 'notice'],
    [skipped.length, 'skipped file'],
  ] as const
  const parts = amounts.filter(([amount]) => amount > 0).map(([amount, noun]) => count(amount, noun))
  return parts.length > 0 ? `${allOf(parts)}.` : 'Nothing found.'
}

/** What was looked at, so that "nothing found" is never taken for more than it is. */
export function coverage({ examined }: Report): string {
  if (examined.length === 0) return 'No rule applied to the changed files.'
  return `Examined ${allOf(examined.map(({ rule, files }) => `${count(files, 'file')} for ${code(rule)}`))}.`
}
