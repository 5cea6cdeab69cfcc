import type { Comment } from '../../core/item.js'
import { NOTE_NONE } from '../../core/labels.js'
import { type Marker, markerOf } from '../../core/marker.js'
import { count, oneLine, shorten } from '../../core/text.js'
import type { RunContext } from '../../framework/context.js'
import type { Finding } from '../../policy/report.js'
import { noteBlock, noteIn } from '../release-notes/note.js'

/** What a comment has left beside the longest marker and report. */
const DRAFT_LENGTH = 3000

export const ASKED: Marker['fields'] = { note: 'asked' }

export function hasAsked(comment: Comment): boolean {
  return markerOf(comment.body)?.fields.note === ASKED.note
}

/** Whether notes are required, and the pull request says that it needs none, in its body or by command. */
export async function saysNone(context: RunContext): Promise<boolean> {
  const { releaseNotes, labelNames } = context.config
  if (!releaseNotes.required) return false
  const { kind } = noteIn((await context.pull()).body)
  return kind === 'none' || (kind === 'missing' && labelNames.has(await context.labels(), NOTE_NONE))
}

/** Asks for a release note, and drafts one from the breaking findings. */
export function noteRequest(breaking: readonly Finding[]): string {
  const changes = [...new Set(breaking.map(({ message }) => shorten(oneLine(message), DRAFT_LENGTH / 2)))]
  let room = DRAFT_LENGTH
  const shown = changes.filter((change) => (room -= `\n- ${change}`.length) >= 0)
  const draft = `Action required:${shown.map((change) => (shown.length > 1 ? `\n- ${change}` : ` ${change}`)).join('')}`
  const left = changes.length - shown.length
  return [
    '### Release note',
    'This pull request says that it needs no release note, but users must hear of a breaking change before they upgrade. Paste this draft into the description, and add what they should do:',
    // The outer fence shows the inner one, so that GitHub's copy button takes the whole block.
    `~~~\n${noteBlock(draft)}\n~~~`,
    ...(left > 0 ? [`The draft leaves out ${count(left, 'more change')}.`] : []),
  ].join('\n\n')
}
