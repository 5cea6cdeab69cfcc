import { FormatError } from '../format-error.js'
import { withoutBodies } from './bodies.js'
import { type Expression, ExpressionReader, type Marks, UNKNOWN } from './expressions.js'
import { systemsOf } from './platforms.js'
import { GoSyntax, type Node, parts } from './syntax.js'

export interface Declaration {
  readonly kind: 'type' | 'alias' | 'function' | 'method' | 'constant' | 'variable'
  readonly name: string
  readonly line: number
  readonly file: GoHeader
  readonly marks: Marks | undefined
  /** Unknown if the parser could not follow it; undefined if `value` decides it. */
  readonly type: Expression | undefined
  readonly value?: Expression
  /** Of a constant whose value uses it. */
  readonly iota?: number
  /** Their constraints, each with the parameter's name as its label. */
  readonly typeParameters?: readonly Expression[]
  readonly receiver?: Expression
  readonly isOnPointer?: boolean
}

export interface GoHeader {
  readonly path: string
  /** The package's name, and the line of its clause. */
  readonly name: string
  readonly line: number
  readonly marks: Marks | undefined
  /** Empty for a file that needs a build tag. */
  readonly systems: readonly string[]
  readonly isGenerated: boolean
}

export interface GoFile extends GoHeader {
  readonly declarations: readonly Declaration[]
  /** The words at and after syntax that the parser could not follow. Any of them may be declared there. */
  readonly unparsed: ReadonlySet<string>
}

const MAX_SIZE = 500_000
const EXPERIMENTAL = [
  /^[\s/*#]*(?:experimental|unstable|alpha|beta)(?: api| feature)?\s*(?:[:.!]|$)/im,
  /\b(?:is|are)[\s/]+(?:(?:an?|still|currently|considered|highly|in)[\s/]+){0,3}(?:experimental|(?:alpha|beta)\b)/i,
  /\bEXPERIMENTAL\b|\b(?:API|package) is (?:unstable|not (?:yet )?stable)|\bfor internal use only/,
]
const MAY_GROW = /methods may be added|(?:not|n't)[\s/]+(?:\w+[\s/]+){0,4}implement(?:ed)?\b|must[\s/]+embed/i

/** A file's top-level declarations. */
export function parseGoFile(source: string, path: string): GoFile {
  const go = new GoSyntax(withoutBodies(source.replaceAll('\r\n', '\n')))
  const clause = go.root.getChild('PackageClause')
  if (!clause) throw new FormatError('it has no package clause', 1)
  const [header, lines, line] = [go.source.slice(0, clause.from), go.source.split('\n'), go.line(clause)]
  const known = new Map<number, Marks | undefined>()
  const marksAt = (at: number): Marks | undefined =>
    known.has(at) ? known.get(at) : known.set(at, marksOf(commentAbove(lines, at))).get(at)
  const file: GoHeader = {
    path,
    name: go.text(clause.getChild('DefName')),
    line,
    marks: header.endsWith('*/\n') ? marksOf(header.slice(header.lastIndexOf('/*'))) : marksAt(line),
    systems: systemsOf(path, header),
    isGenerated: /^\/\/ Code generated .*DO NOT EDIT/m.test(header),
  }
  const reader = new ExpressionReader(go, path, marksAt)
  const unparsed = new Set<string>()
  const declarations = parts(go.root).flatMap((node) => {
    const specs = parts(node.getChild('SpecList') ?? node).filter(({ name }) => name.endsWith('Spec'))
    if (!/^(Package|Import)/.test(node.name) && (hasError(node) || !node.name.endsWith('Decl'))) {
      for (const [word] of go.text(node).matchAll(/\/\/.*|[\p{L}\d_]+/gu)) unparsed.add(word)
    }
    const found = /^(Function|Method)Decl$/.test(node.name)
      ? [functionOf(go, reader, node)]
      : node.name === 'TypeDecl'
        ? specs.map((spec) => typeOf(go, reader, spec))
        : /^(Const|Var)Decl$/.test(node.name)
          ? valuesOf(go, reader, specs)
          : []
    return found.map((each) => Object.assign(each, { file, marks: marksAt(each.line) ?? marksAt(go.line(node)) }))
  })
  if (sizeOf(declarations) > MAX_SIZE) throw new FormatError('its declarations are too large to compare', 1)
  return { ...file, declarations, unparsed }
}

/** With all that is shared written out, as in `a, b struct{ c, d struct{ … } }`, which doubles at each level. */
function sizeOf(declarations: readonly Declaration[]): number {
  const sizes = new Map<readonly Expression[], number>()
  const size = (all: readonly Expression[]): number => {
    const known = sizes.get(all) ?? all.reduce((sum, { parts }) => sum + 1 + size(parts), 0)
    sizes.set(all, known)
    return known
  }
  return declarations.reduce((sum, { type = UNKNOWN, value = UNKNOWN, typeParameters = [] }) => {
    return sum + size([type, value, ...typeParameters]) + value.text.length / 100
  }, 0)
}

type Found = Omit<Declaration, 'file' | 'marks'>

function functionOf(go: GoSyntax, reader: ExpressionReader, node: Node): Found {
  const children = parts(node).filter(({ name }) => !/^(func|Block|TypeParams)$/.test(name))
  const [line, isBroken] = [go.line(node), hasError(node)]
  if (node.name === 'FunctionDecl') {
    const typeParameters = typeParametersOf(go, reader, node)
    const type = isBroken ? UNKNOWN : reader.signature(children.slice(1))
    return { kind: 'function', name: go.text(children[0]), line, type, typeParameters }
  }
  const [receiver = '', parameters = ''] = go.text(children[0]).split('[')
  reader.typeParameters = parameters.match(/[\p{L}\d_]+/gu) ?? []
  return {
    kind: 'method',
    name: go.text(node.getChild('FieldName')),
    line,
    type: isBroken ? UNKNOWN : reader.signature(children.slice(2)),
    receiver: reader.named(receiver.match(/[\p{L}\d_]+/gu)?.at(-1) ?? ''),
    isOnPointer: receiver.includes('*'),
  }
}

function typeOf(go: GoSyntax, reader: ExpressionReader, spec: Node): Found {
  const [name, type] = [spec.getChild('DefName'), parts(spec).at(-1)]
  const typeParameters = typeParametersOf(go, reader, spec)
  // The grammar has no generic aliases, and leaves an error at their `=`.
  const isAlias = go.source.slice((spec.getChild('TypeParams') ?? name)?.to, type?.from).includes('=')
  const isBroken = hasError(isAlias && type ? type : spec)
  return {
    kind: isAlias ? 'alias' : 'type',
    name: go.text(name),
    line: go.line(spec),
    type: isBroken ? UNKNOWN : reader.type(type),
    typeParameters,
  }
}

/** Also tells the reader their names, which the constraints themselves may use. */
function typeParametersOf(go: GoSyntax, reader: ExpressionReader, owner: Node): Expression[] {
  const all = (owner.getChild('TypeParams')?.getChildren('TypeParam') ?? []).flatMap((parameter) => {
    const children = parts(parameter)
    return children.slice(0, -1).map((name) => ({ label: go.text(name), constraint: children.at(-1) }))
  })
  reader.typeParameters = all.map(({ label }) => label)
  return all.map(({ label, constraint }) => ({ ...reader.type(constraint), label }))
}

function valuesOf(go: GoSyntax, reader: ExpressionReader, specs: readonly Node[]): Found[] {
  reader.typeParameters = []
  let [type, values]: [Expression | undefined, Expression[]] = [undefined, []]
  return specs.flatMap((spec, position) => {
    const kind = spec.name === 'ConstSpec' ? 'constant' : 'variable'
    const rest = parts(spec).filter(({ name }) => name !== 'DefName')
    const equals = spec.getChild('=')?.from ?? Infinity
    // A constant with no value repeats the one before.
    if (rest.length > 0) {
      type = rest[0] && rest[0].from < equals ? reader.type(rest[0]) : undefined
      values = rest.filter(({ from }) => from > equals).map((value) => reader.value(value))
    }
    const [names, isBroken] = [spec.getChildren('DefName'), hasError(spec)]
    return names.map((name, at): Found => {
      const value = values.length === names.length ? values[at] : undefined
      const iota = /\biota\b/.test(value?.text ?? '') ? position : undefined
      return { kind, name: go.text(name), line: go.line(name), type: isBroken ? UNKNOWN : type, value, iota }
    })
  })
}

function hasError(node: Node): boolean {
  let found = false
  node.toTree().iterate({ enter: ({ type }) => !(found ||= type.isError) })
  return found
}

function commentAbove(lines: readonly string[], line: number): string {
  let first = line - 1
  while (lines[first - 1]?.trimStart().startsWith('//')) first--
  return lines.slice(first, line - 1).join('\n')
}

function marksOf(comment: string): Marks | undefined {
  // Collapsed, so that no pattern meets a long run of what it skips.
  const text = comment.replace(/[\s/*#]+/g, (run) => (run.includes('\n') ? '\n' : ' '))
  const marks = {
    isDeprecated: /\bDeprecated:/.test(text),
    isExperimental: EXPERIMENTAL.some((pattern) => pattern.test(text)),
    mayGrow: MAY_GROW.test(text),
  }
  return Object.values(marks).includes(true) ? marks : undefined
}
