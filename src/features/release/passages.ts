import MarkdownIt from 'markdown-it'

export interface Fence {
  /** The run of backticks or tildes that opens it. */
  readonly markup: string
  /** All that follows the markup: the rest of its line, then the content. */
  readonly text: string
  readonly isClosed: boolean
}

/** A run of prose, and the fenced block that ends it. */
export interface Passage {
  readonly lines: readonly string[]
  readonly fence?: Fence
}

// Only the blocks matter. Inline parsing is where the time goes, and each level of quotation rereads the lines in it.
const markdown = new MarkdownIt({ html: true, maxNesting: 12 }).disable(['table', 'reference', 'lheading', 'inline'])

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
export function passagesOf(body: string): Passage[] {
  const lines = body
    .replace(/^\uFEFF/, '')
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
  const prose = (from: number, to?: number): string[] => withoutComments(lines.slice(from, to).join('\n')).split('\n')

  const passages: Passage[] = []
  let quotes = 0
  let next = 0
  for (const { type, tag, nesting, map, markup, info, content } of markdown.parse(`${lines.join('\n')}\n`, {})) {
    if (tag === 'blockquote') quotes += nesting
    if (type !== 'fence' || quotes > 0 || !map) continue
    const isClosed = map[1] - map[0] > content.split('\n').length
    passages.push({ lines: prose(next, map[0]), fence: { markup, text: `${info}\n${content}`, isClosed } })
    next = map[1]
  }
  return [...passages, { lines: prose(next) }]
}
