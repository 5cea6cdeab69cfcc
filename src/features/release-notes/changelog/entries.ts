// A changelog's list items. Only the references and the credits are live: all that users wrote is inert.

import { prose } from '../../../core/prose.js'
import { allOf, code, shorten } from '../../../core/text.js'
import type { ClassifiedChange } from './classify.js'
import { noteAsItem } from './note-markdown.js'

/** The heading says it already. */
const CALL_TO_ACT = /^[[*_]{0,3}action[ _-]required(?:[\]*_]{0,3}(?::| -)[\]*_]{0,3}|[\]*_]{1,3}(?=\s))\s*(?=\S)/i
const LOGIN = /^[a-z\d][\w-]{0,38}$/i
const MAX_BREAK = 1000

export function entryFor(change: ClassifiedChange): string {
  const { note, scope, summary, breaks = [] } = change
  const reference = `(${[referenceTo(change), creditFor(change)].filter(Boolean).join(' by ')})`
  const line = [scope && `**${prose(scope)}:**`, prose(capitalised(summary)), reference].filter(Boolean).join(' ')
  // A `!` has only the title for its words.
  const details = breaks.filter((text) => !change.title.replace(/\s+/g, ' ').includes(text))
  const item =
    note.kind === 'note' ? noteAsItem(note.actionRequired ? withoutCall(note.text) : note.text, reference) : `- ${line}`
  return [item, ...details.map((text) => `  - ${prose(shorten(text, MAX_BREAK))}`)].join('\n')
}

/** A line for each change, except that all the updates of one dependency share one. */
export function foldedEntries(changes: readonly ClassifiedChange[]): string[] {
  const updates = new Map<string, ClassifiedChange[]>()
  for (const change of changes) {
    const name = change.bump?.name.toLowerCase()
    if (name !== undefined && !updates.get(name)?.push(change)) updates.set(name, [change])
  }
  const byName = [...updates].sort(([a], [b]) => a.localeCompare(b, 'en'))
  return [...changes.filter(({ bump }) => !bump).map(entryFor), ...byName.map(([, same]) => updateEntry(same))]
}

function updateEntry(changes: readonly ClassifiedChange[]): string {
  const bumps = changes.flatMap(({ bump }) => bump ?? [])
  const { name = '', isNamed } = bumps[0] ?? {}
  const [from, to] = [bumps[0]?.from, bumps.at(-1)?.to]
  const shown = (version: string): string => prose(/^[\da-f]{40}$/.test(version) ? version.slice(0, 7) : version)
  const subject = !isNamed ? prose(capitalised(name)) : `Update ${name.includes(' ') ? prose(name) : code(name)}`
  const credits = [...new Set(changes.flatMap((change) => creditFor(change) ?? []))]
  const references = [changes.map(referenceTo).join(', '), allOf(credits)].filter(Boolean)
  const parts = [subject, from && to && `from ${shown(from)}`, to && `to ${shown(to)}`, `(${references.join(' by ')})`]
  return `- ${parts.filter(Boolean).join(' ')}`
}

/** GitHub links the number or the id. */
export function referenceTo({ pull, commit }: Pick<ClassifiedChange, 'pull' | 'commit'>): string {
  return pull === null ? commit.slice(0, 12) : `#${pull}`
}

/** A mention where the login is known, and otherwise the name. */
export function creditFor({ author }: ClassifiedChange): string | undefined {
  if (!author || author.isBot) return undefined
  if (LOGIN.test(author.login ?? '')) return `@${author.login}`
  return author.name ? prose(shorten(author.name.replace(/\s+/g, ' '), 100)) : undefined
}

/** Only a plain word: `ipFamily` and `ship.yaml` are spelt as they are. */
function capitalised(summary: string): string {
  return summary.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase())
}

/** Emphasis that opens before the call and closes after it stays. */
function withoutCall(text: string): string {
  return text.replace(CALL_TO_ACT, (call) => /^([*_]+)[^*_]*(?:_[^*_]+)?$/.exec(call)?.[1] ?? '')
}
