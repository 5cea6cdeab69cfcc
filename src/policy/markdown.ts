import { code } from '../core/text.js'
import type { Finding, Report, Skipped } from './report.js'
import { coverage, tally } from './summary.js'

export interface MarkdownOptions {
  /** The most bytes of UTF-8 to return. */
  readonly limit: number
  /** The address of a line. The path in it must be percent-encoded. */
  readonly linkTo?: (path: string, line: number) => string
}

const HEADINGS = { breaking: '### Breaking', notice: '### Notices', skipped: '### Skipped' }

/** Whole entries are left out to meet the limit, least urgent first, so a cut never opens a code span. */
export function reportAsMarkdown(report: Report, { limit, linkTo }: MarkdownOptions): string {
  const findings = (severity: Finding['severity']): { heading: string; text: string }[] =>
    report.findings
      .filter((finding) => finding.severity === severity)
      .map((finding) => ({ heading: HEADINGS[severity], text: findingEntry(finding, linkTo) }))
  const entries = [
    ...findings('breaking'),
    ...findings('notice'),
    ...report.skipped.map((skipped) => ({ heading: HEADINGS.skipped, text: skippedEntry(skipped) })),
  ].map(({ heading, text }, index, all) => (heading === all[index - 1]?.heading ? text : `\n${heading}\n\n${text}`))

  const [opening, closing] = [`${tally(report)}\n`, `\n${coverage(report)}\n`]
  const whole = opening + entries.join('') + closing
  if (Buffer.byteLength(whole) <= limit) return whole

  const rest = (left: number): string => `\n…and ${left} more. \`plimsoll check\` lists them all.\n`
  let room = limit - Buffer.byteLength(opening + rest(entries.length) + closing)
  if (room < 0) return Buffer.byteLength(opening) <= limit ? opening : ''
  const fitting = entries.findIndex((entry) => (room -= Buffer.byteLength(entry)) < 0)
  return opening + entries.slice(0, fitting).join('') + rest(entries.length - fitting) + closing
}

function findingEntry({ rule, path, line, message, advice }: Finding, linkTo: MarkdownOptions['linkTo']): string {
  const place = code(`${path}:${line}`, 300)
  const linked = linkTo ? `[${place}](${asLinkTarget(linkTo(path, line))})` : place
  return `- ${linked} (${rule}): ${message}\n\n  ${advice}\n`
}

function skippedEntry({ path, reason }: Skipped): string {
  return `- ${code(path, 300)}: ${reason}\n`
}

/** `encodeURIComponent` leaves parentheses alone, and one would end the link. */
function asLinkTarget(address: string): string {
  return address
    .replace(/[\s\p{Cc}\p{Bidi_Control}<>\\`]/gu, encodeURIComponent)
    .replaceAll('(', '%28')
    .replaceAll(')', '%29')
}
