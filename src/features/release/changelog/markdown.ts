import { prose } from '../../../core/prose.js'
import { code, count } from '../../../core/text.js'
import { reportAsMarkdown } from '../../../policy/markdown.js'
import type { Change } from './change.js'
import { ACTION_REQUIRED, type Changelog } from './changelog.js'
import type { Risks } from './risks.js'

/** The heading says it already. */
const CALL_TO_ACT = /^[[*_]{0,3}action[ _-]required(?:[\]*_]{0,3}(?::| -)[\]*_]{0,3}|[\]*_]{1,3}(?=\s))\s*(?=\S)/i

export function changelogAsMarkdown({ sections, missing, silent }: Changelog, risks: Risks): string {
  const parts = sections.map(({ heading, entries }) =>
    section(
      heading,
      entries.map((entry) =>
        item(heading === ACTION_REQUIRED ? entry.text.replace(CALL_TO_ACT, '') : entry.text, entry),
      ),
    ),
  )
  if (missing.length > 0) {
    const items = missing.map((change) => item(change.title, change))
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

function section(heading: string, lines: readonly string[]): string {
  return [`## ${heading}`, '', ...lines].join('\n')
}

/** GitHub links the number or the id, which are ours and not the note's. */
function item(text: string, { pull, commit }: Pick<Change, 'pull' | 'commit'>): string {
  const lines = text
    .split('\n')
    .map((line) => prose(line.replace(/^\s*[-*+] /, '• ')))
    .filter((line) => line !== '')
  return `- ${[lines.join('\n  '), `(${pull === null ? commit.slice(0, 12) : `#${pull}`})`].join(' ').trim()}`
}
