import type { Config } from '../../config/schema.js'
import { marked } from '../../core/marker.js'
import { code, count } from '../../core/text.js'
import { isEnabled } from '../../framework/commands/permission.js'
import { reportAsMarkdown } from '../../policy/markdown.js'
import type { Inspection, Report } from '../../policy/report.js'
import { ACCEPT_COMMAND, type Acceptance, acceptanceFields, COMMENT_KIND, covered, isBreaking } from './acceptance.js'
import { ASKED, noteRequest } from './note-request.js'

/** GitHub takes 65,536 characters, and the marker may need nearly half of that. */
const REPORT_BYTES = 35_000

/** Empty when the acceptance covers nothing in this report. */
export function acceptedNote(report: Inspection, acceptance: Acceptance | undefined): string {
  const { size } = covered(report, acceptance)
  if (!acceptance || size === 0) return ''
  return `${code(acceptance.by)} accepted ${count(size, 'finding')}: ${code(acceptance.reason)}`
}

/** An accepted change breaks users all the same, so it too needs a release note. */
export function commentBody(
  report: Inspection,
  acceptance: Acceptance | undefined,
  saysNone: boolean,
  config: Config,
): string {
  const breaking = report.findings.filter(isBreaking)
  const request = saysNone && breaking.length > 0 && noteRequest(breaking)
  return marked(
    COMMENT_KIND,
    { ...acceptanceFields(acceptance), ...(request && ASKED) },
    [...paragraphs(report, acceptance, config), request].filter(Boolean).join('\n\n'),
  )
}

function paragraphs(report: Inspection, acceptance: Acceptance | undefined, config: Config): string[] {
  const details = (shown: Report): string => reportAsMarkdown(shown, { limit: REPORT_BYTES }).trim()
  const note = acceptedNote(report, acceptance)
  const accepted = covered(report, acceptance)
  const findings = report.findings.filter((finding) => !accepted.has(finding))
  if (findings.some(isBreaking)) {
    const skipped = report.skipped.filter((file) => !accepted.has(file))
    const howToAccept = isEnabled(ACCEPT_COMMAND, config)
      ? 'If this is intended, a maintainer can say `/skew-accept REASON`. '
      : ''
    return [
      `**This pull request may break users on other versions.** ${details({ ...report, findings, skipped })}`,
      note && `Earlier, ${note}`,
      `${howToAccept}This comment is updated on each push.`,
    ]
  }
  if (note) return [`**Accepted.** ${note}`, details(report), 'A new breaking change will warn again.']
  if (report.skipped.length === 0) return ['The breaking changes that were reported here are gone.']
  return [
    'No breaking change is found any more, but some files could not be read: see the `plimsoll/compatibility` check.',
  ]
}
