import { Language, type Node, Parser, type Point, type Range, type Tree } from 'web-tree-sitter'
import { FormatError } from '../../../formats/format-error.js'
import { type Gap, gapsIn } from './bodies.js'
import { bytes as grammar } from './wasm/grammar.js'
import { bytes as runtime } from './wasm/runtime.js'

/** The parser reports once in 100 steps. Valid code takes a few steps a character, and recovery may take far more. */
const CHARACTERS_PER_REPORT = 10
const MAX_QUOTING_COMMENTS = 1000
const MAX_DEPTH = 100
/** The parser searches the list of them for each token. */
const MAX_GAPS = 500

await Parser.init({ wasmBinary: runtime })
const parser = new Parser().setLanguage(await Language.load(grammar))

/** The tree lives outside the JavaScript heap and only until `use` returns, so the result may hold no node. */
export function withSyntax<Result>(text: string, use: (root: Node) => Result): Result {
  const source = text
    .replace(/\r\n?/g, '\n')
    // The grammar predates `lazy import`, which binds the same names.
    .replace(/^([ \t]*)lazy (?=import |from )/gm, '$1')
    // Its scanner takes quadratic time over a run of comments. In a string, such a line matters only if it ends it.
    .replace(/^[ \t]*#.*/gm, (line) => (/"""|'''/.test(line) ? line : ''))
  if ((source.match(/^[ \t]*#/gm)?.length ?? 0) > MAX_QUOTING_COMMENTS) {
    throw new FormatError(`it is over the limit of ${MAX_QUOTING_COMMENTS} comments with triple quotes`, 1)
  }
  const tree = parseAround(source, gapsIn(source).slice(0, MAX_GAPS))
  if (!tree) throw new FormatError('it is too far from valid Python', 1)
  try {
    const fault = faultIn(tree.rootNode, 0)
    if (fault) throw new FormatError('unknown Python syntax', lineOf(fault))
    return use(tree.rootNode)
  } finally {
    tree.delete()
  }
}

/** Most of a file is bodies and docstrings. The parser takes a body for `()`, and nodes still have their true text. */
function parseAround(source: string, gaps: readonly Gap[]): Tree | null {
  let [row, lineStart, lineEnd] = [0, 0, source.indexOf('\n')]
  const pointAt = (offset: number): Point => {
    for (; lineEnd >= 0 && lineEnd < offset; row++) {
      lineStart = lineEnd + 1
      lineEnd = source.indexOf('\n', lineStart)
    }
    return { row, column: offset - lineStart }
  }
  const includedRanges = [...gaps, undefined].map((gap, at): Range => {
    const [startIndex, endIndex] = [gaps[at - 1]?.span[1] ?? 0, gap?.span[0] ?? source.length]
    return { startIndex, endIndex, startPosition: pointAt(startIndex), endPosition: pointAt(endIndex) }
  })
  const bodies = gaps.flatMap(({ span, isCode }) => (isCode ? [span] : []))
  const parts = [...bodies, undefined].map((body, at) => {
    const code = source.slice((bodies[at - 1]?.[1] ?? -1) + 1, body && body[0] - 1)
    return body ? `${code}(${source.slice(...body)})` : code
  })

  let text = parts.join('')
  let reports = 100 + source.length / CHARACTERS_PER_REPORT
  parser.reset()
  const tree = parser.parse((at) => text.slice(at), null, { includedRanges, progressCallback: () => --reports < 0 })
  text = source
  return tree
}

/** An error that may hide a declaration. One that stays within a body, or among type parameters, does not. */
function faultIn(node: Node, depth: number): Node | undefined {
  if (!node.hasError || node.type === 'type_parameter') return undefined
  if (node.isError || node.isMissing || depth > MAX_DEPTH) return node
  if (node.type === 'function_definition') {
    const swallowed = new RegExp(`\\n[ \\t]{0,${node.startPosition.column}}[\\w@]`)
    return field(node, 'parameters')?.hasError || swallowed.test(node.text) ? node : undefined
  }
  for (const child of node.children) {
    const fault = faultIn(child, depth + 1)
    if (fault) return fault
  }
  return node.children.some(({ hasError }) => hasError) ? undefined : node
}

export function field(node: Node | undefined, name: string): Node | undefined {
  return node?.childForFieldName(name) ?? undefined
}

export function childrenOf(node: Node | undefined): Node[] {
  return node?.namedChildren.filter(({ isExtra }) => !isExtra) ?? []
}

export function lineOf(node: Node): number {
  return node.startPosition.row + 1
}

/** `a.b` for `a.b` and `a.b[T]`. */
export function dottedName(node: Node | undefined): string | undefined {
  const text = (node?.type === 'subscript' ? field(node, 'value') : node)?.text ?? ''
  return text.length < 500 && /^[\p{ID_Start}_][\p{ID_Continue}.]*$/u.test(text) ? text : undefined
}

/** The names that an assignment's left side binds, `self.x` among them. */
export function targetsOf(node: Node | undefined, depth = 0): Node[] {
  if (!node || depth > MAX_DEPTH) return []
  if (node.type === 'identifier' || node.type === 'attribute') return [node]
  return /pattern|list|tuple/.test(node.type) ? childrenOf(node).flatMap((each) => targetsOf(each, depth + 1)) : []
}

export function docstringOf(body: Node | undefined): string {
  let first = body?.firstNamedChild
  while (first?.isExtra) first = first.nextNamedSibling
  const string = first?.type === 'expression_statement' ? first.firstNamedChild : undefined
  return string?.type === 'string' ? string.text : ''
}

/** The words that stand alone in quotes, or end a quoted path. */
export function quotedNames(text: string): string[] {
  return Array.from(text.matchAll(/["'](?:[\w.]{0,200}[.:])?(\w{1,200})(?=["'])/g), ([, name = '']) => name)
}
