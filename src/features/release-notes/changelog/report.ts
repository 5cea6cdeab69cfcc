import { prose } from '../../../core/prose.js'
import { code, count, printableJson } from '../../../core/text.js'
import { reportAsMarkdown } from '../../../policy/markdown.js'
import type { ChangelogChange } from './change.js'
import { ACTION_REQUIRED, type Changelog } from './changelog.js'
import { noteAsItem } from './note-markdown.js'
import type { Risks } from './risks.js'

/** The heading says it already. */
const CALL_TO_ACT = /^[[*_]{0,3}action[ _-]required(?:[\]*_]{0,3}(?::| -)[\]*_]{0,3}|[\]*_]{1,3}(?=\s))\s*(?=\S)/i

export function changelogAsMarkdown({ sections, missing, silent }: Changelog, risks: Risks): string {
  const parts = sections.map(({ heading, entries }) =>
    section(
      heading,
      entries.map((entry) =>
        noteAsItem(heading === ACTION_REQUIRED ? withoutCall(entry.text) : entry.text, referenceTo(entry)),
      ),
    ),
  )
  if (missing.length > 0) {
    const items = missing.map((change) => `- ${`${prose(change.title)} ${referenceTo(change)}`.trim()}`)
    parts.push(section(sections.length > 0 ? 'Other changes' : 'Changes', items))
  }
  if (parts.length === 0) parts.push(silent > 0 ? `${count(silent, 'change')}, with no need of a note.` : 'No changes.')
  if (risks.kind !== 'off') {
    const text =
      risks.kind === 'checked'
        ? reportAsMarkdown(risks.report, { limit: Infinity }).trim()
        : `**Not checked:** ${code(risks.reason, 500)}`
    parts.push(section('Upgrade risks', [text]))
  }
  return `${parts.join('\n\n')}\n`
}

export function changelogAsJson({ sections, missing }: Changelog, risks: Risks): string {
  return printableJson({
    notes: sections.flatMap(({ entries }) => entries),
    missing: missing.map(({ pull, commit }) => ({ pull, commit })),
    upgradeRisks:
      risks.kind === 'checked'
        ? { checked: true, findings: risks.report.findings, skipped: risks.report.skipped }
        : { checked: false, reason: risks.reason, findings: [], skipped: [] },
  })
}

function section(heading: string, lines: readonly string[]): string {
  return [`## ${heading}`, '', ...lines].join('\n')
}

/** GitHub links the number or the id, which are ours and not the note's. */
function referenceTo({ pull, commit }: Pick<ChangelogChange, 'pull' | 'commit'>): string {
  return `(${pull === null ? commit.slice(0, 12) : `#${pull}`})`
}

/** Emphasis that opens before the call and closes after it stays. */
function withoutCall(text: string): string {
  return text.replace(CALL_TO_ACT, (call) => /^([*_]+)[^*_]*(?:_[^*_]+)?$/.exec(call)?.[1] ?? '')
}
