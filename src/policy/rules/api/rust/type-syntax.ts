import { childrenOf, type Node, type RustSyntax } from './syntax.js'

/** A type or a bound as written, less its lifetimes. */
export interface TypeSyntax {
  /** `path`, `impl`, `dyn`, `unknown`, `NAME=` for an associated type, or a built-in shape such as `&mut` or `tuple`. */
  readonly form: string
  readonly path?: readonly string[]
  /** The bounds, for `impl` and `dyn`. */
  readonly args: readonly TypeSyntax[]
  readonly text: string
}

export interface Generic {
  readonly name: string
  readonly bounds: readonly TypeSyntax[]
  readonly fallback?: TypeSyntax
  readonly isConst?: boolean
}

export interface Generics {
  /** Type and const parameters. */
  readonly parameters: readonly Generic[]
  readonly lifetimes: number
  /** What `where` asks of types that the item does not declare, such as `Self`. */
  readonly others: readonly Generic[]
}

/** It bounds how deeply a type nests. */
const MAX_LENGTH = 2000

/** A file repeats its types, and keeps one copy of each. */
const READ = new WeakMap<RustSyntax, Map<string, TypeSyntax>>()

export const UNIT: TypeSyntax = { form: 'tuple', args: [], text: '()' }

export function typesIn(node: Node | null | undefined, syntax: RustSyntax): TypeSyntax[] {
  return node?.getChildren('Type').map((child) => readType(child, syntax)) ?? []
}

export function pathOf(text: string): string[] {
  return text.replace(/\s|r#/g, '').split('::')
}

export function readType(node: Node, syntax: RustSyntax): TypeSyntax {
  if (node.to - node.from > MAX_LENGTH) return { form: 'unknown', args: [], text: '_' }
  const text = syntax.text(node)
  const known = READ.get(syntax) ?? new Map<string, TypeSyntax>()
  const type = known.get(text) ?? parseType(node, text, syntax)
  READ.set(syntax, known.set(text, type))
  return type
}

function parseType(node: Node, text: string, syntax: RustSyntax): TypeSyntax {
  const shape = (form: string, args = typesIn(node, syntax)): TypeSyntax => ({ form, args, text })
  switch (node.name) {
    case 'TypeIdentifier':
    case 'ScopedTypeIdentifier':
      return text.includes('<') ? shape('unknown', []) : { form: 'path', path: pathOf(text), args: [], text }
    case 'GenericType': {
      const args = childrenOf(node.lastChild).filter(({ name }) => !/^(\W|Lifetime)/.test(name))
      const { form, path } = readType(node.firstChild ?? node, syntax)
      return { form, path, args: args.map((arg) => readType(arg, syntax)), text }
    }
    case 'TypeBinding':
      return node.getChild('TraitBounds')
        ? shape('unknown', [])
        : shape(`${syntax.text(node.firstChild)}=`, typesIn(node, syntax).slice(-1))
    case 'ReferenceType':
      return shape(node.getChild('mut') ? '&mut' : '&')
    case 'PointerType':
      return shape(node.getChild('mut') ? '*mut' : '*const')
    case 'UnitType':
      return UNIT
    case 'EmptyType':
      return shape('!')
    case 'TupleType': {
      const tuple = shape('tuple')
      return tuple.args.length === 1 && !node.getChild(',') ? (tuple.args[0] ?? tuple) : tuple
    }
    case 'ArrayType': {
      const length = node.getChild('Expression')
      return length ? shape('array', [...typesIn(node, syntax), readType(length, syntax)]) : shape('slice')
    }
    case 'Integer':
      return shape(/^\d+$/.test(text) ? text : 'unknown')
    case 'AbstractType':
    case 'DynamicType':
    case 'BoundedType':
      return shape(text.startsWith('impl') ? 'impl' : 'dyn', readBounds(node, syntax))
    case 'FunctionType':
      return readBounds(node, syntax)[0] ?? UNIT
    default:
      return shape('unknown', [])
  }
}

export function readBounds(node: Node | null | undefined, syntax: RustSyntax): TypeSyntax[] {
  if (!node) return []
  if (node.to - node.from > MAX_LENGTH) return [readType(node, syntax)]
  if (/^(TraitBounds|(Abstract|Dynamic|Bounded)Type|(HigherRanked|Const|Parenthesized)TraitBound)$/.test(node.name)) {
    return childrenOf(node).flatMap((child) => readBounds(child, syntax))
  }
  if (node.name !== 'FunctionType') return node.type.is('Type') ? [readType(node, syntax)] : []

  const list = node.getChild('ParamList')
  const inputs = list?.getChildren('Parameter').flatMap((parameter) => typesIn(parameter, syntax)) ?? []
  const written = node.getChild('Type', 'ParamList')
  // In `Fn() -> T + Send`, the parser takes `Send` for a part of the result.
  const later: TypeSyntax[] = []
  let result = written
  for (; result?.name === 'BoundedType'; result = result.firstChild) later.push(...readBounds(result.lastChild, syntax))
  const args = [
    { ...UNIT, args: inputs },
    { form: 'Output=', args: [result ? readType(result, syntax) : UNIT], text: '' },
  ]
  const trait = node.getChild('fn') ? undefined : pathOf(syntax.text(list?.prevSibling))
  return [{ form: trait ? 'path' : 'fn', path: trait, args, text: syntax.text(node) }, ...later]
}

export function readGenerics(item: Node, syntax: RustSyntax): Generics | undefined {
  const [list, where] = [item.getChild('TypeParamList'), item.getChild('WhereClause')]
  if (!list && !where) return undefined
  const clauses = (where?.getChildren('TypeBoundClause') ?? []).map((clause) => ({
    name: syntax.text(clause.firstChild).replace(/^for ?<[^>]*> ?/, ''),
    bounds: readBounds(clause.lastChild, syntax),
  }))
  const declared = childrenOf(list).filter(({ name }) => /Parameter$|^TypeIdentifier$|^Lifetime$/.test(name))
  const parameters = declared.flatMap((node): Generic[] => {
    const name = /^(?:const )?(\w+)/.exec(syntax.text(node))?.[1]
    if (!name) return []
    const own = (node.getChild('ConstrainedTypeParameter') ?? node).getChild('TraitBounds')
    const added = clauses.filter((clause) => clause.name === name).flatMap(({ bounds }) => bounds)
    const fallback = node.getChild('=') && node.lastChild ? readType(node.lastChild, syntax) : undefined
    return [{ name, bounds: [...readBounds(own, syntax), ...added], fallback, isConst: node.name === 'ConstParameter' }]
  })
  const others = clauses.filter((clause) => !parameters.some(({ name }) => name === clause.name))
  return { parameters, lifetimes: declared.length - parameters.length, others }
}
