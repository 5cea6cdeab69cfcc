import { type GoSyntax, type Node, parts } from './syntax.js'

export interface Element {
  readonly key: Node | undefined
  readonly value: Node | undefined
}

export interface Call {
  /** What stands before the last dot, without spacing. Of a long chain of calls, only the end. */
  readonly receiver: string
  readonly name: string
  readonly values: readonly Node[]
}

/** The elements of a composite literal, with or without its type or a `&`. */
export function elementsOf(literal: Node | undefined): Element[] {
  const bare = withoutPointer(literal)
  return parts(bare?.name === 'LiteralValue' ? bare : bare?.getChild('LiteralValue')).map((element) => {
    const key = element.getChild('Key')
    return { key: key ? (parts(key)[0] ?? key) : undefined, value: parts(element).at(-1) }
  })
}

/** The fields of a struct literal, by name. */
export function fieldsOf(go: GoSyntax, literal: Node | undefined): Map<string, Node | undefined> {
  return new Map(elementsOf(literal).flatMap(({ key, value }) => (key ? [[go.text(key), value] as const] : [])))
}

export function withoutPointer(node: Node | undefined): Node | undefined {
  return node?.name === 'UnaryExp' ? (node.lastChild ?? undefined) : node
}

export function callOf(go: GoSyntax, node: Node | null | undefined): Call | undefined {
  // The grammar cannot always tell a call with one argument from a conversion.
  if (node?.name !== 'CallExpr' && node?.name !== 'Conversion') return undefined
  const [callee, ...rest] = parts(node)
  // It also takes the `a != b` of `a != b.c()` for the receiver.
  const written = tailOf(go, callee).replace(/^.*[-+*/%&|^!=<>](?=[\w.]+$)/, '')
  const dot = written.lastIndexOf('.')
  const values = node.name === 'Conversion' ? rest : parts(node.getChild('Arguments'))
  return { receiver: written.slice(0, Math.max(dot, 0)), name: written.slice(dot + 1), values }
}

/** The end of an expression, without spacing. In a long chain of calls, each callee holds all those before it. */
export function tailOf(go: GoSyntax, node: Node | null | undefined): string {
  return node ? go.source.slice(Math.max(node.from, node.to - 200), node.to).replace(/\s+/g, '') : ''
}
