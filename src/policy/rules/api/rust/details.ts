import { FormatError } from '../../../formats/format-error.js'
import { childrenOf, type Node, type RustSyntax } from './syntax.js'
import {
  type Generics,
  pathOf,
  readBounds,
  readGenerics,
  readType,
  type TypeSyntax,
  typesIn,
  UNIT,
} from './type-syntax.js'

const MAX_SEGMENTS = 100
const NONE: readonly string[] = []

/** What only some kinds of item have. */
export interface Details {
  /** What a `use` imports. It starts with an empty name if it starts at another crate. */
  readonly path?: readonly string[]
  readonly generics?: Generics
  /** A function's result, what an alias stands for, or what an `impl` is for. */
  readonly type?: TypeSyntax
  /** Supertraits, an associated type's bounds, or the trait of an `impl`. */
  readonly bounds?: readonly TypeSyntax[]
  readonly parameters?: readonly { readonly name: string; readonly type: TypeSyntax }[]
  /** `self`, `&self`, `&mut self`, or the like of `self: Arc<Self>`. */
  readonly receiver?: string
  /** Such as `unsafe`, `const`, `mut` and `extern "C"`. */
  readonly modifiers?: readonly string[]
  readonly shape?: 'unit' | 'tuple' | 'named'
  /** It has a body or a value, which in a trait is a default. */
  readonly isDefined?: boolean
  readonly discriminant?: string
}

export function readDetails(node: Node, syntax: RustSyntax): Details {
  if (node.type.is('Type')) return { type: readType(node, syntax) }
  const children = childrenOf(node)
  const modifiers = children.flatMap(({ name, nextSibling }) => {
    if (name === 'extern') return [`extern ${nextSibling?.name === 'String' ? syntax.text(nextSibling) : '"C"'}`]
    return /^(unsafe|safe|const|async|mut|!)$/.test(name) ? [name] : []
  })
  const stated = modifiers.filter((each) => !each.includes('Rust'))
  const common = { generics: readGenerics(node, syntax), modifiers: stated.length > 0 ? stated : NONE }
  const types = typesIn(node, syntax)
  const bounds = readBounds(node.getChild('TraitBounds'), syntax)
  const list = children.find(({ name }) => name.endsWith('FieldDeclarationList'))
  const shape = list ? (list.name.startsWith('Ordered') ? 'tuple' : 'named') : 'unit'
  switch (node.name) {
    case 'FunctionItem':
      return { isDefined: !!node.getChild('Block'), ...common, ...readSignature(node, types[0] ?? UNIT, syntax) }
    case 'ImplItem':
      return { type: types.at(-1), bounds: types.slice(0, -1), ...common }
    case 'StructItem':
      return { shape, ...common }
    case 'EnumVariant':
      return { shape, discriminant: syntax.text(node.getChild('Expression', '=')) || undefined }
    case 'TraitItem':
    case 'AssociatedType':
      return { bounds, ...common }
    case 'EnumItem':
    case 'UnionItem':
      return common
    default:
      return { type: types.at(-1), isDefined: !!node.getChild('='), ...common }
  }
}

function readSignature(node: Node, result: TypeSyntax, syntax: RustSyntax): Details {
  const written = childrenOf(node.getChild('ParamList')).filter(({ name }) => /^(Self)?Parameter$/.test(name))
  const first = syntax.text(written[0]).replace(/'\w+ ?|^mut /g, '')
  const receiver = /^(& ?(mut )?)?self\b/.test(first)
    ? first
        .replace(/\w+::| /g, '')
        .replace(/^self:(&|&mut)?Self$/, '$1self')
        .replace(/&mut/, '&mut ')
        .replace(':', ': ')
    : undefined
  const parameters = written.slice(receiver ? 1 : 0).map((parameter) => ({
    name: syntax.text(parameter.getChild('Pattern')).replace(/^mut /, ''),
    type: typesIn(parameter, syntax)[0] ?? UNIT,
  }))
  if (!node.getChild('async')) return { receiver, parameters, type: result }
  const future = { form: 'path', path: ['Future'], args: [{ form: 'Output=', args: [result], text: '' }], text: '' }
  return { receiver, parameters, type: { form: 'impl', args: [future], text: `impl Future<Output = ${result.text}>` } }
}

interface Import {
  readonly kind: 'use' | 'glob'
  readonly name: string
  readonly path: readonly string[]
  readonly line: number
}

/** One for each name that a `use` or an `extern crate` brings in. */
export function readImports(node: Node, syntax: RustSyntax, prefix: readonly string[] = []): Import[] {
  const line = syntax.line(node.from)
  if (prefix.length > MAX_SEGMENTS) throw new FormatError(`a path has over ${MAX_SEGMENTS} segments`, line)
  if (node.name === 'ExternCrateDeclaration') {
    const [, crate = '', name = crate] = /crate (\w+)(?: as (\w+))?/.exec(syntax.text(node)) ?? []
    return [{ kind: 'use', name, path: crate === 'self' ? ['crate'] : ['', crate], line }]
  }
  if (/^(Vis|use|\W)$/.test(node.name)) return []
  if (/^Use(Declaration|List)$/.test(node.name)) return childrenOf(node).flatMap((c) => readImports(c, syntax, prefix))
  const list = node.getChild('UseList')
  if (list) {
    const scope = pathOf(syntax.raw({ from: node.from, to: list.from })).slice(0, -1)
    return readImports(list, syntax, [...prefix, ...scope])
  }
  const [written = '', alias] = syntax.text(node).split(' as ')
  const path = [...prefix, ...pathOf(written)].filter((name, at) => name !== 'self' || at === 0)
  if (path.at(-1) === '*') return [{ kind: 'glob', name: '', path: path.slice(0, -1), line }]
  return [{ kind: 'use', name: pathOf(alias ?? path.at(-1) ?? '').join(), path, line }]
}
