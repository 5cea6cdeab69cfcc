import { parser } from '@lezer/go'
import { FormatError } from '../format-error.js'
import { lineFinder } from '../lines.js'

export type Node = ReturnType<typeof parser.parse>['topNode']

const MAX_DEPTH = 100
const MAX_TOKENS = 100_000
const TOKEN =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|`[^`]*`?|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?|(?<![^\n])<{7} |[\w\x80-\uffff]+|\S/g
const CLOSERS = new Map(Object.entries({ '(': ')', '[': ']', '{': '}' }))
const PUNCTUATION = /^(\W+|LineComment|BlockComment)$/

/** A parsed Go file. Its tree is read even where it has error nodes, which the grammar leaves in much valid Go. */
export class GoSyntax {
  readonly root: Node
  /** Import paths, by the name that the file knows each by. */
  readonly imports = new Map<string, string>()
  readonly #lineAt: (offset: number) => number

  constructor(readonly source: string) {
    this.#lineAt = lineFinder(source)
    this.#refuseBroken()
    this.root = parser.parse(simplified(source)).topNode
    for (const spec of this.specs('Import')) {
      const path = this.string(spec.getChild('String')) ?? ''
      this.imports.set(this.text(spec.getChild('DefName')) || packageName(path), path)
    }
  }

  text(node: Node | null | undefined): string {
    return node ? this.source.slice(node.from, node.to) : ''
  }

  line(node: Node): number {
    return this.#lineAt(node.from)
  }

  /** The value of a string literal. Of the escapes, names and tags use only the quote's. */
  string(node: Node | null | undefined): string | undefined {
    if (node?.name !== 'String') return undefined
    const text = this.text(node)
    return text.startsWith('"') ? text.slice(1, -1).replaceAll('\\"', '"') : text.slice(1, -1)
  }

  /** The top-level declarations of a kind, whether or not they are grouped in parentheses. */
  specs(kind: 'Import' | 'Type' | 'Const' | 'Var'): Node[] {
    return this.root
      .getChildren(`${kind}Decl`)
      .flatMap((declaration) => (declaration.getChild('SpecList') ?? declaration).getChildren(`${kind}Spec`))
  }

  /** Error nodes prove nothing, so this looks for what valid Go never has. It also bounds the parser's work. */
  #refuseBroken(): void {
    const open: RegExpExecArray[] = []
    let tokens = 0
    for (const match of this.source.matchAll(TOKEN)) {
      const [token] = match
      const fault = (message: string): FormatError => new FormatError(message, this.#lineAt(match.index))
      if (++tokens > MAX_TOKENS) throw fault(`the file has over ${MAX_TOKENS} tokens`)
      if (token.startsWith('<<')) throw fault('a merge conflict is not resolved')
      if (token.startsWith('/*') && !token.endsWith('*/')) throw fault('a comment is never closed')
      if (/^["'`]/.test(token) && !token.slice(1).endsWith(token.charAt(0))) throw fault('a quote is never closed')
      if (CLOSERS.has(token) && open.push(match) > MAX_DEPTH) throw fault(`brackets nest over ${MAX_DEPTH} deep`)
      if (/^[)\]}]/.test(token) && CLOSERS.get(open.pop()?.[0] ?? '') !== token) throw fault(`unexpected ${token}`)
    }
    const unclosed = open.pop()
    if (unclosed) throw new FormatError(`${unclosed[0]} is never closed`, this.#lineAt(unclosed.index))
  }
}

/**
 * The same code at the same offsets, less what derails the grammar: it has no `for range x`, and does not end a
 * statement after `true` or `false`. Text is still read from the original.
 */
function simplified(source: string): string {
  return source.replaceAll('for range ', 'for       ').replace(/\b(true|false)\b/g, (word) => word.toUpperCase())
}

/** A node's children, less punctuation and comments. */
export function parts(node: Node | null | undefined): Node[] {
  const found: Node[] = []
  for (let child = node?.firstChild; child; child = child.nextSibling) {
    if (!PUNCTUATION.test(child.name)) found.push(child)
  }
  return found
}

/** The name of a method, a function or a variable, in its declaration. */
export function declaredName(declaration: Node | null | undefined): Node | null | undefined {
  return declaration?.getChild('FieldName') ?? declaration?.getChild('DefName')
}

/** By convention: `gopkg.in/alecthomas/kingpin.v2` is `kingpin`, and `github.com/urfave/cli/v3` is `cli`. */
function packageName(path: string): string {
  return (
    path
      .replace(/[./]v\d+$/, '')
      .split('/')
      .at(-1) ?? ''
  ).replace(/^go-|[.-]go$/, '')
}
