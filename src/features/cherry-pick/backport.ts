import type { CherryPickEffect } from '../../core/cherry-pick.js'
import type { Pull } from '../../core/item.js'
import type { LabelNames } from '../../core/label-names.js'
import { marked } from '../../core/marker.js'
import { code, oneLine, shorten } from '../../core/text.js'
import { noteBlock, noteIn } from '../release/note.js'
import type { Picks } from './series.js'

const LONGEST_TITLE = 256
/** Leaves room within GitHub's 65,536 characters. */
const LONGEST_NOTE = 20_000
const CLOSING = /\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s*((?:[\w.-]+\/[\w.-]+)?#\d+|gh-\d+|https?:\S+\/\d+)/gi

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
    committer: { name: 'Plimsoll', email: `${self}@users.noreply.github.com` },
    title: titleFor(pull, target),
    body: bodyFor(pull, target, names),
  }
}

export function kindsOf({ labels }: Original, names: LabelNames): string[] {
  return labels.filter((label) => names.isUnder(label, 'kind/'))
}

/** A title has no code spans to hide in, and a merge turns it into a commit message, which can ping and close. */
function titleFor({ title, baseRef }: Original, target: string): string {
  const tag = `[${baseRef}] `
  const tagged = oneLine(`[${target}] ${title.startsWith(tag) ? title.slice(tag.length) : title}`)
  return shorten(tagged.replace(CLOSING, '$1 ($2)').replace(/(?<!\w)@/g, '@\u200b'), LONGEST_TITLE)
}

function bodyFor({ number, body, labels }: Original, target: string, names: LabelNames): string {
  // Release tools look for this sentence with the branch bare.
  const branch = /^[a-z\d./-]+$/i.test(target) ? target : code(target)
  const note = noteIn(body)
  const isNone = note.kind === 'none' || names.has(labels, 'release-note-none')
  const text = note.kind === 'note' ? shorten(note.text, LONGEST_NOTE) : isNone ? 'NONE' : undefined
  // Other bots take a line for a command even in a code block, unless it is indented.
  const block = text === undefined ? [] : [noteBlock(text).replace(/^\//gm, ' /')]
  return marked(
    'cherry-pick',
    { of: String(number) },
    [`Cherry pick of #${number} on ${branch}.`, ...block].join('\n\n'),
  )
}
