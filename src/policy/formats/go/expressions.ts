import { posix } from 'node:path'
import { type GoSyntax, type Node, parts } from './syntax.js'

/**
 * A type, or as much of a value as tells its type.
 *
 * | form | name | parts |
 * | --- | --- | --- |
 * | `name` | its own | type arguments |
 * | `parameter` | the type parameter's position | |
 * | `*`, `[]`, `...`, `map`, `chan`, `<-chan`, `chan<-`, `~`, `union` | | elements |
 * | `array` | the length | the element |
 * | `func` | | a `list` of parameters and a `list` of results |
 * | `struct`, `interface` | | each `field`, `embedded` or `method`, which has a name and one part |
 * | `untyped` | the constant's default type | |
 * | `literal`, `call`, `operation` | | the literal's type, what is called, or the operands |
 * | `unknown` | | |
 */
export interface Expression {
  readonly form: string
  readonly parts: readonly Expression[]
  readonly text: string
  readonly name?: string
  /** Of a name: the directory of its file. */
  readonly home?: string
  /** Of a qualified name: the import path, or `?` and the qualifier if no import seems to give it. */
  readonly from?: string
  /** Of a function's parameter: its own name. */
  readonly label?: string
  readonly line?: number
  readonly marks?: Marks
}

/** What a doc comment says. */
export interface Marks {
  readonly isDeprecated?: boolean
  readonly isExperimental?: boolean
  /** An interface that warns users not to implement it. */
  readonly mayGrow?: boolean
}

export const UNKNOWN: Expression = { form: 'unknown', parts: [], text: '?' }

const MAX_DEPTH = 40
const WRAPPERS = new Map(Object.entries({ PointerType: '*', SliceType: '[]', MapType: 'map', UnderlyingType: '~' }))
const LITERALS = new Map(Object.entries({ String: 'string', Rune: 'rune', true: 'bool', false: 'bool', iota: 'int' }))
const NAME = /^(?:([\p{L}\d_]+)\.)?([\p{L}\d_]+)$/u

/** Reads the expressions of one file. */
export class ExpressionReader {
  /** Those of the declaration that is being read. */
  typeParameters: readonly string[] = []
  readonly #home: string
  /** A file names the same few types again and again. */
  readonly #names = new Map<string, Expression>()
  readonly #imports: ReadonlyMap<string, string>

  constructor(
    private readonly go: GoSyntax,
    path: string,
    private readonly marksAt: (line: number) => Marks | undefined,
  ) {
    this.#home = posix.dirname(path)
    // `k8s.io/api/core/v1` is `v1`, though its last element looks like a major version.
    const unnamed = go.specs('Import').filter((spec) => !spec.getChild('DefName'))
    const paths = unnamed.map((spec) => go.string(spec.getChild('String')) ?? '')
    this.#imports = new Map([...paths.map((each) => [posix.basename(each), each] as const), ...go.imports])
  }

  type(node: Node | undefined, depth = 0): Expression {
    if (!node || depth > MAX_DEPTH) return UNKNOWN
    const [text, children] = [this.go.text(node), parts(node)]
    const inner = (child: Node | undefined): Expression => this.type(child, depth + 1)
    const wrapper = WRAPPERS.get(node.name)
    if (wrapper) return { form: wrapper, text, parts: children.filter(({ name }) => name !== 'map').map(inner) }
    switch (node.name) {
      case 'ParenthesizedType':
        return inner(children[0])
      case 'ParameterizedType':
        return { ...inner(children[0]), text, parts: parts(children[1]).map(inner) }
      case 'ArrayType':
        return { form: 'array', text, name: this.go.text(children[0]), home: this.#home, parts: [inner(children[1])] }
      case 'ChannelType': {
        const form = text.startsWith('<-') ? '<-chan' : /^chan\s*<-/.test(text) ? 'chan<-' : 'chan'
        return { form, text, parts: [inner(children.at(-1))] }
      }
      case 'TypeElem':
        return { form: 'union', text, parts: children.filter(({ name }) => name !== 'LogicOp').map(inner) }
      case 'FunctionType':
        return this.signature(children.slice(1), depth + 1)
      case 'StructType':
      case 'InterfaceType': {
        const members = parts(children[1]).flatMap((member) => this.#members(member, depth + 1))
        return { form: node.name === 'StructType' ? 'struct' : 'interface', text, parts: members }
      }
      default:
        return this.named(text)
    }
  }

  /** From the parameters and the results, if there are any. */
  signature([parameters, results]: readonly Node[], depth = 0): Expression {
    const lists = [parameters, results].map((node): Expression => {
      if (!node) return { form: 'list', text: '()', parts: [] }
      const types = node.name === 'Parameters' ? this.#parameters(node, depth) : [this.type(node, depth)]
      return { form: 'list', text: this.go.text(node), parts: types.slice() }
    })
    return { form: 'func', text: `func${this.go.text(parameters)} ${this.go.text(results)}`.trim(), parts: lists }
  }

  named(text: string): Expression {
    const [, qualifier, name] = NAME.exec(text) ?? []
    if (!name) return UNKNOWN
    const position = qualifier ? -1 : this.typeParameters.indexOf(name)
    if (position >= 0) return { form: 'parameter', text, name: String(position), parts: [] }
    const from = qualifier && (this.#imports.get(qualifier) ?? `?${qualifier}`)
    const named = this.#names.get(text) ?? { form: 'name', text, name, home: this.#home, from, parts: [] }
    this.#names.set(text, named)
    return named
  }

  value(node: Node | undefined, depth = 0): Expression {
    if (!node || depth > MAX_DEPTH) return UNKNOWN
    const [text, children] = [this.go.text(node), parts(node)]
    const inner = (child: Node | undefined): Expression => this.value(child, depth + 1)
    const literal = node.name === 'Number' ? numberType(text) : (LITERALS.get(node.name) ?? LITERALS.get(text))
    if (literal) return { form: 'untyped', text, name: literal, parts: [] }
    const operator = this.go.text(children.at(-2))
    switch (node.name) {
      case 'ParenthesizedExpr':
        return inner(children[0])
      case 'TypedLiteral':
      case 'Conversion':
        return { form: node.name === 'Conversion' ? 'call' : 'literal', text, parts: [this.type(children[0])] }
      case 'FunctionLiteral':
        return { form: 'literal', text, parts: [this.signature(children.slice(1, -1))] }
      case 'CallExpr':
        return { form: 'call', text, parts: [inner(children[0])] }
      case 'UnaryExp': {
        const operand = inner(children.at(-1))
        if (/^[-+!^]$/.test(operator)) return { form: 'operation', text, parts: [operand] }
        if (operator !== '&' || operand.form !== 'literal') return UNKNOWN
        return { ...operand, parts: [{ form: '*', text: `*${operand.parts[0]?.text}`, parts: operand.parts }] }
      }
      case 'BinaryExp': {
        if (children[1]?.name === 'CompareOp') return { form: 'untyped', text, name: 'bool', parts: [] }
        const operands = /^(<<|>>)$/.test(operator) ? [children[0]] : [children[0], children[2]]
        return { form: 'operation', text, parts: operands.map(inner) }
      }
      default:
        return this.named(text)
    }
  }

  #parameters(list: Node, depth: number): Expression[] {
    const nodes = list.getChildren('Parameter')
    const hasNames = nodes.some((node) => node.getChild('DefName'))
    let labels: string[] = []
    return nodes.flatMap((node) => {
      const names = node.getChildren('DefName').map((name) => this.go.text(name))
      // In `a, b int`, the grammar may take `a` for a type.
      labels.push(...(names.length > 0 ? names : [this.go.text(node)]))
      if (hasNames && names.length === 0) return []
      const element = this.type(parts(node).at(-1), depth)
      const type = node.getChild('...') ? { form: '...', text: `...${element.text}`, parts: [element] } : element
      // A spread would give each a hidden class of its own, which takes several times the memory.
      const all = labels.map((label) => Object.assign({}, type, { label }))
      labels = []
      return all
    })
  }

  #members(node: Node, depth: number): Expression[] {
    const line = this.go.line(node)
    const member = (form: string, name: string | undefined, type: Expression): Expression => {
      return { form, name, line, marks: this.marksAt(line), text: type.text, parts: [type] }
    }
    const children = parts(node).filter(({ name }) => name !== 'String')
    const names = node.getChildren('FieldName').map((name) => this.go.text(name))
    if (node.name === 'MethodElem') return [member('method', names[0], this.signature(children.slice(1), depth))]
    const type = this.type(node.name === 'FieldDecl' ? children.at(-1) : node, depth)
    if (names.length > 0) return names.map((name) => member('field', name, type))
    if (node.name !== 'FieldDecl' || !node.getChild('*')) return [member('embedded', type.name, type)]
    return [member('embedded', type.name, { form: '*', text: `*${type.text}`, parts: [type] })]
  }
}

function numberType(text: string): string {
  if (text.endsWith('i')) return 'complex128'
  return (/^0x/i.test(text) ? /[.p]/i : /[.e]/i).test(text) ? 'float64' : 'int'
}
