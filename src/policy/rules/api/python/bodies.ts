/** From the first offset up to the second. */
export type Span = readonly [from: number, to: number]

/** Text that the parser need not see. */
export interface Gap {
  readonly span: Span
  /** Statements, rather than the inside of a string. The characters on either side must then be read as brackets. */
  readonly isCode: boolean
}

/** A comment, a string's opening quote, a bracket, or the end of a line, with the next one's indentation. */
const TOKEN = /#.*|"""|'''|["'()[\]{}]|\\\n|\n[ \t\f]*/g
const DEFINITION = /(?:async[ \t]+)?def[ \t]+(\w*)/y
/** What these assign or test for is part of the API. */
const READ_WHOLE = /^__(init|post_init|attrs_post_init|getattr)__$/
const OPENERS: Readonly<Record<string, string>> = { ')': '(', ']': '[', '}': '{' }
/** Anything shorter is as quickly parsed. */
const MIN_LENGTH = 16

/** A statement, or the heading of a block, without comments at its end. */
interface Line {
  readonly indent: string
  readonly from: number
  readonly to: number
}

/** The bodies of functions and the insides of long strings, in order. None if brackets, quotes or indents are in doubt. */
export function gapsIn(source: string): Gap[] {
  const { lines = [], strings = [] } = scan(source) ?? {}
  const bodies: Span[] = []
  for (let at = 0; at < lines.length; ) {
    const heading = lines[at++] as Line
    DEFINITION.lastIndex = heading.from
    const name = DEFINITION.exec(source)?.[1]
    if (name === undefined || source[heading.to - 1] !== ':') continue
    const start = at
    while ((lines[at]?.indent.length ?? 0) > heading.indent.length) at++
    const body = lines.slice(start, at)
    const [first, second] = body
    if (!first || READ_WHOLE.test(name)) continue
    const isNested = heading.indent.startsWith(lines[at]?.indent ?? '') && first.indent.startsWith(heading.indent)
    if (!isNested || body.some(({ indent }) => !indent.startsWith(first.indent))) return []
    // A docstring stays.
    const from = /^\w{0,2}["']/.test(source.slice(first.from, first.from + 3)) ? second : first
    const to = body.at(-1)?.to ?? 0
    if (from?.indent === first.indent && to - from.from > MIN_LENGTH) bodies.push([from.from + 1, to - 1])
  }
  let end = 0
  return [...bodies.map((span) => ({ span, isCode: true })), ...strings.map((span) => ({ span, isCode: false }))]
    .sort((a, b) => a.span[0] - b.span[0])
    .filter(({ span: [from, to] }) => from >= end && (end = to))
}

function scan(source: string): { lines: Line[]; strings: Span[] } | undefined {
  const [lines, strings, open]: [Line[], Span[], string[]] = [[], [], []]
  const tokens = new RegExp(TOKEN)
  let indent = /^[ \t\f]*/.exec(source)?.[0] ?? ''
  let [from, comment] = [indent.length, -1]
  const endLine = (at: number): void => {
    const { length } = source.slice(from, comment < 0 ? at : comment).trimEnd()
    if (length > 0) lines.push({ indent, from, to: from + length })
  }
  for (let match = tokens.exec(source); match; match = tokens.exec(source)) {
    const [token, at, first] = [match[0], match.index, match[0].charAt(0)]
    if (first === '\n') {
      if (open.length > 0) continue
      endLine(at)
      indent = token.slice(1)
      from = tokens.lastIndex
      comment = -1
    } else if (first === '#') {
      if (open.length === 0) comment = at
    } else if (first === '"' || first === "'") {
      const [start, end] = [tokens.lastIndex, closingQuote(source, token, tokens.lastIndex)]
      if (end < 0 || (token.length === 1 && /(?<!\\)\n/.test(source.slice(start, end)))) return undefined
      if (/\b(r?[ft]|[ft]r)$/i.test(source.slice(Math.max(0, at - 3), at))) {
        // A field may hold the string's own quotes, and then this was not its end.
        const fields = source.slice(start, end).replace(/\{\{|\{[^{}]*\}/g, '')
        if (fields.split('{').length > fields.split('}').length) return undefined
      } else if (token.length === 3 && end - start > MIN_LENGTH) strings.push([start, end])
      tokens.lastIndex = end + token.length
    } else if (first in OPENERS) {
      if (open.pop() !== OPENERS[first]) return undefined
    } else if (first !== '\\') open.push(first)
  }
  endLine(source.length)
  return open.length === 0 ? { lines, strings } : undefined
}

function closingQuote(source: string, quote: string, from: number): number {
  for (let at = source.indexOf(quote, from); at >= 0; at = source.indexOf(quote, at + 1)) {
    let before = at
    while (source[before - 1] === '\\') before--
    if ((at - before) % 2 === 0) return at
  }
  return -1
}
