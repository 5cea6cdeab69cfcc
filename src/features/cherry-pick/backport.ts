import { BACKPORT_MARKER, type CherryPickEffect } from '../../core/cherry-pick.js'
import { CLOSING } from '../../core/closing.js'
import type { Pull } from '../../core/item.js'
import type { LabelNames } from '../../core/label-names.js'
import { marked } from '../../core/marker.js'
import { code, oneLine, shorten } from '../../core/text.js'
import { type Note, noteBlock, noteIn } from '../release-notes/note.js'
import type { Picks } from './series.js'

const MAX_TITLE_LENGTH = 256
/** Leaves room within GitHub's 65,536 characters. */
const MAX_NOTE_LENGTH = 20_000

type Original = Pick<Pull, 'number' | 'title' | 'body' | 'labels' | 'baseRef'>

export function backportOf(
  pull: Original,
  target: string,
  { attempts }: Picks,
  self: string,
  names: LabelNames,
): CherryPickEffect {
  return {
    kind: 'cherry-pick',
    target,
    branch: `cherry-pick-${pull.number}-to-${target}`,
    scratch: `plimsoll-scratch-${pull.number}-to-${target}`,
    attempts,
    self,
    committer: { name: 'Plimsoll', email: `${self}@users.noreply.github.com` },
    title: titleFor(pull, target),
    body: bodyFor(pull, target, names),
  }
}

/** A title has no code spans to hide in, and a merge turns it into a commit message, which can ping and close. */
function titleFor({ title, baseRef }: Original, target: string): string {
  const tag = `[${baseRef}] `
  const tagged = oneLine(`[${target}] ${title.startsWith(tag) ? title.slice(tag.length) : title}`)
  return shorten(tagged.replace(CLOSING, '$1 ($2)').replace(/(?<!\w)@/g, '@\u200b'), MAX_TITLE_LENGTH)
}

function bodyFor({ number, body, labels }: Original, target: string, names: LabelNames): string {
  // Release tools look for this sentence with the branch bare.
  const branch = /^[a-z\d./-]+$/i.test(target) ? target : code(target)
  const note = noteIn(body)
  const isNone = note.kind === 'none' || names.has(labels, 'release-note-none')
  const text = note.kind === 'note' ? textOf(note) : isNone ? 'NONE' : undefined
  // Other bots take a line for a command even in a code block, unless it is indented.
  const block = text === undefined ? [] : [noteBlock(text).replace(/^\//gm, ' /')]
  const paragraphs = [`Cherry pick of #${number} on ${branch}.`, ...block]
  return marked(BACKPORT_MARKER, { of: String(number) }, paragraphs.join('\n\n'))
}

/** The call for action may have been in the block's tag alone, or in the part that is cut off. */
function textOf({ text, actionRequired }: Extract<Note, { kind: 'note' }>): string {
  const short = shorten(text, MAX_NOTE_LENGTH)
  const copy = noteIn(noteBlock(short))
  return actionRequired && !(copy.kind === 'note' && copy.actionRequired) ? `Action required: ${short}` : short
}
