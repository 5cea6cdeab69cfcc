import type { Declarations } from './declarations.js'
import { type GoSyntax, type Node, parts } from './syntax.js'

/** A piece of a string expression: known text, a constant declared in another file, or a value known only at run time. */
export type Piece = string | { readonly constant: string } | null

const MAX_STEPS = 40
const MAX_LENGTH = 200

/** Works out string expressions as far as one file allows. */
export class GoStrings {
  constructor(
    private readonly go: GoSyntax,
    private readonly declarations: Declarations,
  ) {}

  /** The top-level constants and variables whose values begin like strings. */
  constants(): Map<string, Piece[]> {
    const specs = [...this.go.specs('Const'), ...this.go.specs('Var')]
    const entries = specs.flatMap((spec) => {
      const values = spec.getChildren('Expr')
      return spec.getChildren('DefName').map((name, index) => [this.go.text(name), this.pieces(values[index])] as const)
    })
    return new Map(entries.filter(([, pieces]) => pieces.some((piece) => piece !== null)))
  }

  pieces(expression: Node | undefined): Piece[] {
    // Declarations can be circular, or double at each step.
    let steps = 0
    const evaluate = (node: Node | undefined): Piece[] => {
      if (!node || ++steps > MAX_STEPS || node.to - node.from > MAX_LENGTH) return [null]
      const [text, inner] = [this.go.text(node), parts(node)]
      if (node.name === 'String') return [this.go.string(node) ?? null]
      if (node.name === 'ParenthesizedExpr') return evaluate(inner[0])
      if (node.name === 'BinaryExp') return [...evaluate(inner[0]), ...evaluate(inner.at(-1))]
      if (node.name === 'VariableName') {
        const declared = this.declarations.of(node)
        return declared ? evaluate(declared.value) : [{ constant: text }]
      }
      if (node.name === 'SelectorExpr' && this.go.imports.has(this.go.text(inner[0]))) return [{ constant: text }]
      const first = node.name === 'Conversion' ? inner[1] : parts(node.getChild('Arguments'))[0]
      if (text.startsWith('string(')) return evaluate(first)
      const format = text.startsWith('fmt.Sprintf(') ? this.go.string(first) : undefined
      return format?.split(/%\w/).flatMap((known, index) => (index === 0 ? [known] : [null, known])) ?? [null]
    }
    return evaluate(expression)
  }
}
