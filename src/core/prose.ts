import { code, oneLine } from './text.js'

export interface InlineText {
  readonly text: string
  readonly isCode: boolean
}

const CODE_SPAN = /(?<![`\\])(`+)(?!`)(.+?)(?<!`)\1(?!`)/g
/** What GitHub makes a mention, link or emoji of even behind a backslash, and a backtick that could pair with ours. */
const LIVE = /@|#\d|gh-\d|:\/\/|www\.|:[\w+-]+:|\b(?=[a-f]{0,39}\d)[\da-f]{7,40}\b|`/i
/** Less the punctuation around it. */
const WORD = /[^\s()[\]"',;*.:!?](?:[^\s()[\]]*[^\s()[\]"',;*.:!?])?/g
const INLINE_MARKUP = /[\\*[\]<~|$]|&(?=#|\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu

/**
 * One line of users' text as Markdown that reads as prose and cannot ping, link or format. Its code spans stay, and a
 * word that no escape would disarm becomes one.
 */
export function prose(line: string): string {
  return asParagraphLine(inert(cut(oneLine(line).trim(), CODE_SPAN, (span) => span[2])))
}

/** A run of text and code within one line, as Markdown. */
export function inert(run: readonly InlineText[]): string {
  const pieces = joined(run).flatMap((piece) =>
    piece.isCode
      ? [piece]
      : cut(piece.text, /\S+/g, ([word]) => (LIVE.test(word) ? word : undefined)).flatMap(narrowed),
  )
  return joined(pieces)
    .map(({ text, isCode }) => (isCode ? code(text, Infinity) : text.replace(INLINE_MARKUP, '\\$&')))
    .join('')
}

/** Escapes what would start a block, or a command. */
export function asParagraphLine(markdown: string): string {
  return markdown.replace(/^[-+#>=:/]/, '\\$&').replace(/^(\d+)([.)])(?=\s|$)/, '$1\\$2')
}

/** Leaves a word's punctuation out of its code span, where that leaves nothing live. */
function narrowed(piece: InlineText): InlineText[] {
  if (!piece.isCode) return [piece]
  const parts = cut(piece.text, WORD, ([word]) => (LIVE.test(word) ? word : undefined))
  return parts.some(({ text, isCode }) => !isCode && LIVE.test(text)) ? [piece] : parts
}

function cut(text: string, pattern: RegExp, codeIn: (match: RegExpExecArray) => string | undefined): InlineText[] {
  const pieces: InlineText[] = []
  let end = 0
  for (const match of text.matchAll(pattern)) {
    const content = codeIn(match)
    if (content === undefined) continue
    pieces.push({ text: text.slice(end, match.index), isCode: false }, { text: content, isCode: true })
    end = match.index + match[0].length
  }
  return [...pieces, { text: text.slice(end), isCode: false }].filter((piece) => piece.text !== '')
}

/** Two spans that touch would read as one longer run of backticks. */
function joined(pieces: readonly InlineText[]): InlineText[] {
  const runs: InlineText[] = []
  for (const { text, isCode } of pieces) {
    const before = runs.at(-1)?.isCode === isCode ? runs.pop()?.text : ''
    runs.push({ text: `${before}${text}`, isCode })
  }
  return runs
}
