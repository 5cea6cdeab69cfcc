import { parser } from '@lezer/rust'
import { FormatError } from '../../../formats/format-error.js'
import { lineFinder } from '../../../formats/lines.js'

export type Node = ReturnType<typeof parser.parse>['topNode']

const MAX_DEPTH = 100
/** Recovery from errors takes more than linear time and memory. */
const MAX_TOKENS_WITH_ERRORS = 20_000
const MAX_TOKENS = 300_000
const TOKEN = /\/\/.*|\/\*|[bc]?r#*"|[bc]?"|'(?:\\.[^'\n]{0,8}|[^'\\\n])'|^<{7} |(?:r#)?[\p{L}\p{N}_]+|\S/gmu
const CLOSERS = new Map(Object.entries({ '(': ')', '[': ']', '{': '}' }))
const STRICT = parser.configure({ strict: true })
const WORD = /^[\p{L}_]/u

/** A Rust file, or a macro's input. The parser sees no comment, function body or macro input: most new syntax is there. */
export class RustSyntax {
  readonly root: Node
  /** The source with its comments blanked. */
  readonly #code: string
  readonly #errors: number[] = []
  #tokens = 0
  readonly #lineAt: (offset: number) => number

  constructor(
    readonly source: string,
    private readonly firstLine = 1,
  ) {
    this.#lineAt = lineFinder(source)
    const { comments, bodies } = this.#scan()
    this.#code = blanked(source, comments)
    const tree = this.#parse(blanked(this.#code, bodies))

    this.root = tree.topNode
  }

  raw(node: Pick<Node, 'from' | 'to'> | null | undefined): string {
    return node ? this.#code.slice(node.from, node.to) : ''
  }

  text(node: Node | null | undefined): string {
    return this.raw(node).replace(/^r#/, '').replace(/\s+/g, ' ')
  }

  line(offset: number): number {
    return this.#lineAt(offset) + this.firstLine - 1
  }

  hasError({ from, to }: Pick<Node, 'from' | 'to'>): boolean {
    return this.#errors.some((offset) => from <= offset && offset <= to)
  }

  #parse(text: string): ReturnType<typeof parser.parse> {
    const strict = STRICT.startParse(text)
    try {
      for (;;) {
        const tree = strict.advance()
        if (tree) return tree
      }
    } catch {
      if (this.#tokens > MAX_TOKENS_WITH_ERRORS) throw this.#fault('the syntax is not known', strict.parsedPos)
    }
    const tree = parser.parse(text)
    for (const cursor = tree.cursor(); cursor.next(); ) if (cursor.type.isError) this.#errors.push(cursor.from)
    return tree
  }

  /** Error nodes prove nothing, so this refuses only what valid Rust never has. It also bounds the parser's work. */
  #scan(): Record<'comments' | 'bodies', [number, number][]> {
    const { source } = this
    const found: Record<'comments' | 'bodies', [number, number][]> = { comments: [], bodies: [] }
    const open: { token: string; at: number; isBody: boolean }[] = []
    const tokens = new RegExp(TOKEN)
    let [last, second, third] = ['', '', '']
    let [bodyDepth, functionDepth, run] = [-1, -1, 0]
    for (let match = tokens.exec(source); match; match = tokens.exec(source)) {
      const { 0: token, index: at } = match
      if (token.startsWith('<<')) throw this.#fault('a merge conflict is not resolved', at)
      if (token === '/*' || (token.endsWith('"') && !token.startsWith('//'))) tokens.lastIndex = this.#endOf(token, at)
      if (token === '/*' || token.startsWith('//')) {
        found.comments.push([at, tokens.lastIndex])
        continue
      }
      if (bodyDepth < 0) {
        if (++this.#tokens > MAX_TOKENS) throw this.#fault(`its declarations have over ${MAX_TOKENS} tokens`, at)
        run = /^[;,{}\]]/.test(token) ? 0 : run + Number(/^[<&*>]/.test(token))
        if (run > 10 * MAX_DEPTH) throw this.#fault('a type nests too deeply', at)
        if (last === 'fn' && WORD.test(token)) functionDepth = open.length
      }
      if (CLOSERS.has(token)) {
        const isMacro = (last === '!' && WORD.test(second) && second !== 'impl') || third + second === 'macro_rules!'
        const isBody = bodyDepth < 0 && (isMacro || (token === '{' && functionDepth === open.length))
        if (isBody) bodyDepth = open.length
        if (open.push({ token, at, isBody }) > MAX_DEPTH) throw this.#fault(`brackets nest over ${MAX_DEPTH} deep`, at)
      } else if (')]}'.includes(token)) {
        const opener = open.pop()
        if (!opener || CLOSERS.get(opener.token) !== token) throw this.#fault(`unexpected ${token}`, at)
        if (opener.isBody) found.bodies.push([opener.at + 1, at])
        if (opener.isBody) bodyDepth = -1
      }
      if ((token === ';' || token === '}') && open.length <= functionDepth) functionDepth = -1
      ;[last, second, third] = [token, last, second]
    }
    const unclosed = open.pop()
    if (unclosed) throw this.#fault(`${unclosed.token} is never closed`, unclosed.at)
    return found
  }

  /** Where a string or a block comment ends. Comments nest. */
  #endOf(opener: string, at: number): number {
    const isRaw = opener.includes('r')
    const marks =
      opener === '/*' ? /\/\*|\*\//g : isRaw ? new RegExp(`"${opener.replace(/[^#]/g, '')}`, 'g') : /\\.|"/gs
    marks.lastIndex = at + opener.length
    for (let depth = 1; depth > 0; ) {
      const mark = marks.exec(this.source)?.[0]
      if (!mark) throw this.#fault(`a ${opener === '/*' ? 'comment' : 'quote'} is never closed`, at)
      if (!mark.startsWith('\\')) depth += mark === '/*' ? 1 : -1
    }
    return marks.lastIndex
  }

  #fault(message: string, offset: number): FormatError {
    return new FormatError(message, this.line(offset))
  }
}

function blanked(text: string, ranges: readonly (readonly [number, number])[]): string {
  const parts = ranges.map(([from, to], at) => text.slice(ranges[at - 1]?.[1] ?? 0, from) + ' '.repeat(to - from))
  return parts.join('') + text.slice(ranges.at(-1)?.[1] ?? 0)
}

export function childrenOf(node: Node | null | undefined): Node[] {
  const children: Node[] = []
  for (let child = node?.firstChild; child; child = child.nextSibling) children.push(child)
  return children
}

export function wordsOf(text: string): string[] {
  return [...new Set(text.match(/[\p{L}_][\p{L}\p{N}_]*/gu))]
}
