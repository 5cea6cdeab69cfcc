import {
  type Fence,
  fenceFor,
  type MarkdownBlock,
  markdownBlocksOf,
  withoutComments,
  withoutGenerated,
} from './markdown-blocks.js'

export type Note =
  | { readonly kind: 'missing' }
  | { readonly kind: 'none' }
  | { readonly kind: 'note'; readonly text: string; readonly actionRequired: boolean }

const MISSING: Note = { kind: 'missing' }
const NONE: Note = { kind: 'none' }

/** With what some projects add to it, as in `release-note:bug` or `release-note-none`. */
const TAG = /^\s?\s?release[-_ ]?notes?(?:[-:]([\w-]+))?(?!\w):?/i
/** "Release note" as a heading, in bold, or before a colon, and not as the start of a sentence. */
const LABEL =
  /^ {0,3}(?:#{1,6}\s{0,9}(?:[^\s\w]{1,4} |:\w+: )?)?[*_]{0,3}release[- ]?notes?(?:\(s\)| \([^()]{1,60}\))?(?:[*_]{0,3} ?:[*_]{0,3}|[*_]{2,3}(?=\s*$)|[\s#]*$)/i
/** What Kubernetes' template asks in place of that label. */
const QUESTION = /^[#*_ ]{0,10}does this (?:pr|pull request) introduce an?y? user.facing changes?[?:*_]*/i
const OPENING = /^ {0,3}(`{3,}|~{3,})/
/** Where a note without a closing fence ends. */
const ENDINGS = [
  /^ {0,3}(?:#{1,6}\s|[-=_*]{3,}\s*$|`{3}|~{3}|<\/?[a-z]+[\s>]|>|- \[[ x]\])/i,
  /^\*\*(?!action.required|breaking)[^*]+(?:\*\*\s*$|\*\*:|:\*\*)/i,
  /^(?:\/[a-z-]+(?:\s|$)|cc:? @|@[\w/-]+\s*(?:@|$)|(?:fixes|closes|resolves|x?ref):? (?:[\w./-]*#\d*|http\S+)\.?\s*$)/i,
  /^(?:[a-z-]+-by: |[a-z]+-commit: |change-id: |\(cherry picked from )/i,
]
/** This and `PLACEHOLDER` are matched against a text's words alone, in lower case. */
const SAYS_NONE =
  /^(?:none|no|n ?a|not (?:needed|required|applicable)|no(?:ne| release notes?)(?: (?:is )?(?:needed|required))?|no user facing changes?)$/
/** A NONE with its reason. A comma or a colon takes capitals, since "None, True and False…" is a note. */
const EXPLAINED_NONE = [/^\W{0,3}(?:none|n\/a)(?:\W{0,3} (?:\(.*\)\.?|[-–—] .*)|\. .*)$/i, /^(?:NONE|N\/A)[,;:] .*$/]
const PLACEHOLDER = /^(?:|todo|tbd|(?:\w+ )?(?:your |a |the )?(?:release )?notes? (?:goes )?here)$/
const INSTRUCTION = /\b(?:write|enter|add|put|describe|provide|include)\b.{0,60}\b(?:release.note|NONE\b)/is
/** As in the subject of a commit that edits the notes. */
const SCOPE = /^release[- ]notes: [a-z]/
/** To a dependency's notes, most often. */
const LINK = /^https?:\S+(?:\n|$)/
const ACTION_REQUIRED = /(?<![a-z])(no[\s*_]+(?:[a-z]+\s+){0,2})?action[\s_-]+required([*_]*: *(?:none|no)\W*$)?/gim

/** The release note in a pull request's body, or in a commit message that holds one. */
export function noteIn(body: string): Note {
  if (!/release|user.facing/i.test(body)) return MISSING
  const blocks = markdownBlocksOf(body)
  const tagged = blocks.flatMap(fencesOf).flatMap((fence) => taggedNote(fence) ?? [])
  const fenced = combined(tagged)
  if (fenced.kind !== 'missing') return fenced

  const own = withoutGenerated(body)
  const labelled = combined((own === body ? blocks : markdownBlocksOf(own)).map(labelledNote))
  // The words above an empty block are likely the template's own.
  return tagged.length > 0 && labelled.kind === 'note' ? MISSING : labelled
}

/** A block that `noteIn` reads back. */
export function noteBlock(text: string): string {
  const fence = fenceFor(text)
  return `${fence}release-note\n${text.replace(/\r\n?/g, '\n').trim()}\n${fence}`
}

/** A real note outranks NONE, which a template may have put there. */
export function combined(found: readonly Note[]): Note {
  const notes = found.filter((note) => note.kind === 'note')
  if (notes.length === 0) return found.find(({ kind }) => kind === 'none') ?? MISSING
  const text = [...new Set(notes.map((note) => note.text))].join('\n')
  return { kind: 'note', text, actionRequired: notes.some((note) => note.actionRequired) }
}

function classified(written: string): Note {
  // Templates leave their advice inside the block too.
  const text = written.replace(/^<!--(?:(?!<!--).)*?-->\n?/gms, '').trim()
  if (EXPLAINED_NONE.some((pattern) => pattern.test(text))) return NONE
  const words = (withoutComments(text).match(/[\p{L}\p{N}]+/gu) ?? []).join(' ').toLowerCase()
  if (PLACEHOLDER.test(words)) return MISSING
  if (SAYS_NONE.test(words)) return NONE
  const actionRequired = [...text.matchAll(ACTION_REQUIRED)].some(([, no, none]) => !no && !none)
  return { kind: 'note', text, actionRequired }
}

/** Also a block that was meant as one but is none to Markdown: on one line, after its label, or inside HTML. */
function fencesOf({ lines, fence }: MarkdownBlock): Fence[] {
  const unlabelled = lines.map((line) => line.replace(LABEL, '').replace(QUESTION, ''))
  const start = unlabelled.findIndex((line) => OPENING.test(line) && TAG.test(line.replace(OPENING, '')))
  const loose = start < 0 ? undefined : looseFence(unlabelled.slice(start))
  return [loose, fence].filter((each) => each !== undefined)
}

function looseFence(lines: readonly string[]): Fence | undefined {
  const text = lines.join('\n')
  const [opening, markup] = OPENING.exec(text) ?? []
  return opening && markup ? { markup, text: text.slice(opening.length), isClosed: false } : undefined
}

function taggedNote(fence: Fence): Note | undefined {
  const [tag, suffix = ''] = TAG.exec(fence.text) ?? []
  if (tag === undefined || tag.includes('\n')) return undefined
  // A whole block gets pasted into the template's own, and the NONE there may be left in.
  const parts = fence.text.slice(tag.length).split(`\n${fence.markup}release-note\n`)
  const note = combined(
    parts.map((text, at) =>
      classified(contentOf({ ...fence, text, isClosed: fence.isClosed && at === parts.length - 1 })),
    ),
  )
  if (note.kind !== 'note') return suffix.toLowerCase() === 'none' ? NONE : note
  return { ...note, actionRequired: note.actionRequired || suffix.toLowerCase() === 'action-required' }
}

/** Markdown misses a closing fence that shares its line, and then runs on into whatever follows. */
function contentOf({ markup, text, isClosed }: Fence): string {
  const lines = text.split('\n')
  const end = lines.findIndex((line) => line.split(markup).length % 2 === 0)
  const last = lines[end]
  if (last === undefined && isClosed) return text
  if (last?.trimEnd().endsWith(markup))
    return [...lines.slice(0, end), last.slice(0, last.lastIndexOf(markup))].join('\n')
  return isClosed && !OPENING.test(last ?? '') ? text : untilEnding(withoutComments(text).split('\n'))
}

function untilEnding(lines: readonly string[]): string {
  const end = lines.findIndex((line) => ENDINGS.some((ending) => ending.test(line)))
  const text = (end < 0 ? lines : lines.slice(0, end)).join('\n').trim()
  // What follows a NONE is talk about it.
  const [first = ''] = text.split(/\n[ \t]*\n/, 1)
  return classified(first).kind === 'none' ? first : text
}

function labelledNote({ lines, fence }: MarkdownBlock): Note {
  const start = lines.findLastIndex((line) => LABEL.test(line) || QUESTION.test(line))
  const label = lines[start]
  if (label === undefined) return MISSING
  const below = lines.slice(start + 1).filter((line, index) => index > 0 || !/^[-=]{3,}\s*$/.test(line))
  const after = [label.replace(LABEL, '').replace(QUESTION, ''), ...below].join('\n').trim()

  const block = after === '' ? fence : looseFence([after])
  // A lone word after the backticks names a language, unless it is NONE.
  if (block) {
    const [info = ''] = block.text.split('\n', 1)
    const isLanguage = /^[\w-]+$/.test(info.trim()) && classified(info).kind !== 'none'
    if (isLanguage && !/^(?:te?xt|plain|md|markdown)$/i.test(info.trim())) return MISSING
    const isFilled = block.text.slice(info.length).trim() !== ''
    const isTag = isLanguage || (isFilled && info === 'none')
    return classified(contentOf({ ...block, text: block.text.slice(isTag ? info.length : 0) }))
  }
  const note = classified(untilEnding(after.split('\n')))
  if (note.kind !== 'note') return note
  // An answer to the question, such as "yes", is not yet a note.
  const isTalk = QUESTION.test(label) || SCOPE.test(label) || LINK.test(note.text) || INSTRUCTION.test(note.text)
  return isTalk ? MISSING : note
}
