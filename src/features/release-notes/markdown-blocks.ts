import MarkdownIt, { type Token } from 'markdown-it'

export interface Fence {
  /** The run of backticks or tildes that opens it. */
  readonly markup: string
  /** All that follows the markup: the rest of its line, then the content. */
  readonly text: string
  readonly isClosed: boolean
}

/** A run of prose, and the fenced block that ends it. */
export interface MarkdownBlock {
  readonly lines: readonly string[]
  readonly fence?: Fence
}

// Only the blocks matter. Inline parsing is where the time goes, and each level of quotation rereads the lines in it.
/** Apart from the call, since the library's types lack `maxNesting`. */
const OPTIONS = { html: true, maxNesting: 12 }
const markdown = new MarkdownIt(OPTIONS).disable(['table', 'reference', 'lheading', 'inline'])

const NOTE_INFO = /^\s*release[-_ ]?note/i
const MAX_NOTES_WITH_CODE = 5

/** Longer than any run of backticks in the text, so the text cannot end its block. */
export function fenceFor(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2)
  return '`'.repeat(longestRun + 1)
}

export function withoutComments(text: string): string {
  return text.replace(/<!--.*?(?:-->|$)/gs, '')
}

/** What other bots write under a "Release notes" heading: a summary of the diff, and a dependency's changelog. */
const GENERATED = [
  /<!-- This is an auto-generated comment.*?(?:<!-- end of auto-generated comment[^>]*>|$)/gis,
  /### Release Notes\s{1,9}<details>(?:.*<\/details>|.*)/s,
]

export function withoutGenerated(body: string): string {
  return GENERATED.reduce((text, pattern) => text.replace(pattern, ''), body)
}

/** A body cut at each fenced block, less its HTML comments. A block in a quotation is someone else's, and is prose. */
export function markdownBlocksOf(body: string): MarkdownBlock[] {
  const lines = body
    .replace(/^\uFEFF/, '')
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
  const prose = (from: number, to?: number): string[] => withoutComments(lines.slice(from, to).join('\n')).split('\n')

  const blocks: MarkdownBlock[] = []
  let quotes = 0
  let next = 0
  for (const { type, tag, nesting, map, markup, info, content } of blocksOf(lines)) {
    if (tag === 'blockquote') quotes += nesting
    if (type !== 'fence' || quotes > 0 || !map) continue
    const isClosed = map[1] - map[0] > content.split('\n').length
    blocks.push({ lines: prose(next, map[0]), fence: { markup, text: `${info}\n${content}`, isClosed } })
    next = map[1]
  }
  return [...blocks, { lines: prose(next) }]
}

/**
 * Markdown ends a note's block at the first code block in it, if their fences are as long. Such a note gets longer
 * fences here, in `lines`, and is read again.
 */
function blocksOf(lines: string[], tries = MAX_NOTES_WITH_CODE): Token[] {
  const tokens = markdown.parse(`${lines.join('\n')}\n`, {})
  const notes = tokens.filter(({ type, info }) => type === 'fence' && NOTE_INFO.test(info))
  for (const { map, markup } of tries > 0 ? notes.slice(0, MAX_NOTES_WITH_CODE) : []) {
    const end = map ? meantEnd(lines, map[0], markup) : undefined
    if (!map || end === undefined || end < map[1]) continue
    for (const at of [map[0], end]) lines[at] = lines[at]?.replace(markup, markup.repeat(2)) ?? ''
    return blocksOf(lines, tries - 1)
  }
  return tokens
}

/** The fence that closes the one at `start` once those between are paired, if that leaves none over. */
function meantEnd(lines: readonly string[], start: number, markup: string): number | undefined {
  const isFence = (line: string): boolean => line.trimStart().startsWith(markup) && line.split(markup).length === 2
  let isInner = false
  let before = ''
  for (const [at, line] of lines.entries()) {
    if (at <= start || line === '') continue
    if (isFence(line)) {
      const info = line.trim().slice(markup.length)
      if (NOTE_INFO.test(info)) return undefined
      const opens = info !== '' || (before.endsWith(':') && Boolean(lines[at + 1]))
      if (!isInner && !opens) return lines.slice(at + 1).filter(isFence).length % 2 === 0 ? at : undefined
      isInner = !isInner
    } else if (!isInner && /^(?:#{1,6} |\*\*.*\*\*:?$)/.test(line) && at > start + 1) {
      // The template's next section: the block was left open.
      return undefined
    }
    before = line
  }
  return undefined
}
