import { declaredName, type GoSyntax, type Node, parts } from './syntax.js'

export interface Declaration {
  /** A parameter has none. */
  readonly value: Node | undefined
  /** What is assigned to it later. */
  readonly assigned: Node[]
  readonly parameter?: Parameter
  /** The offsets between which a local name is in scope. */
  readonly from: number
  readonly to: number
}

export interface Parameter {
  /** The name of its function or method, or of the variable that holds its function. */
  readonly owner: string
  readonly index: number
  readonly isVariadic: boolean
}

const MAX_ALIKE = 40
const SCOPE = /^(Block|FunctionDecl|MethodDecl|FunctionLiteral|FunctionType|MethodElem|(If|For|Switch)Statement)$/

/** Tells what a name in one file refers to. */
export class Declarations {
  /** Each name's declarations in order, by the offset of their top-level declaration, or 0 for its own names. */
  readonly #all = new Map<string, Declaration[]>()

  constructor(private readonly go: GoSyntax) {
    const assignments: Node[] = []
    for (const cursor = go.root.cursor(); cursor.next(); ) {
      if (cursor.name === 'Assignment') assignments.push(cursor.node)
      else if (cursor.name === 'Parameters') this.#parameters(cursor.node)
      else if (/^(ConstSpec|VarSpec|VarDecl|RangeClause)$/.test(cursor.name)) {
        const { node } = cursor
        const values = node.name === 'RangeClause' ? [] : node.getChildren('Expr')
        for (const [index, name] of node.getChildren('DefName').entries())
          this.#add(go.text(name), node, { value: values[index] })
      }
    }
    for (const assignment of assignments) {
      const sides = assignment.getChildren('Expr')
      for (const [index, target] of sides.slice(0, Math.max(1, sides.length / 2)).entries()) {
        const value = sides[index + sides.length / 2] ?? assignment
        const assigned = target.name === 'VariableName' ? this.of(target)?.assigned : undefined
        if (assigned && assigned.length < MAX_ALIKE) assigned.push(value)
      }
    }
  }

  /** Undefined for a name that another file declares. */
  of(use: Node): Declaration | undefined {
    const name = this.go.text(use)
    const local = this.#all.get(`${outermost(use).from} ${name}`)
    return local?.findLast(({ from, to }) => from <= use.from && use.to <= to) ?? this.#all.get(`0 ${name}`)?.[0]
  }

  #parameters(list: Node): void {
    const { go } = this
    const holder = list.parent?.name === 'FunctionLiteral' ? list.parent.parent : list.parent
    const ownName = declaredName(holder)
    const isReceiver = holder?.name === 'MethodDecl' && list.from < (ownName?.from ?? 0)
    const owner = isReceiver ? '' : go.text(ownName)
    const parameters = list.getChildren('Parameter')
    if (!parameters.some((parameter) => parameter.getChild('DefName'))) return
    let index = 0
    for (const parameter of parameters) {
      const names = parameter.getChildren('DefName')
      const isVariadic = go.text(parameter).includes('...')
      // The grammar may take the `a` of `(a, b string)` for a type.
      for (const name of names.length > 0 ? names : parts(parameter))
        this.#add(go.text(name), parameter, { value: undefined, parameter: { owner, index: index++, isVariadic } })
    }
  }

  #add(name: string, node: Node, what: Pick<Declaration, 'value' | 'parameter'>): void {
    let scope = node.parent
    while (scope && !SCOPE.test(scope.name)) scope = scope.parent
    const id = `${scope ? outermost(node).from : 0} ${name}`
    const all = this.#all.get(id) ?? []
    if (all.length < MAX_ALIKE)
      this.#all.set(id, [...all, { ...what, assigned: [], from: node.to, to: scope?.to ?? 0 }])
  }
}

function outermost(node: Node): Node {
  let outer = node
  while (outer.parent?.parent) outer = outer.parent
  return outer
}
