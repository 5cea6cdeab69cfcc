import type * as Babel from '@babel/types'
import {
  CALL,
  CONSTRUCT,
  type Declaration,
  INDEX,
  keyword,
  type ParameterNode,
  type SignatureNode,
  type Tags,
  type TypeNode,
  type TypeParameterNode,
} from './summary.js'

export interface Source {
  readonly text: string
  readonly isTyped: boolean
}

type Maybe = Babel.Node | null | undefined
type Callable = Babel.Function | Babel.TSDeclareFunction | Babel.TSDeclareMethod
type CallableType =
  | (Babel.TSFunctionType | Babel.TSConstructorType | Babel.TSMethodSignature)
  | (Babel.TSCallSignatureDeclaration | Babel.TSConstructSignatureDeclaration)

const BOOLEANS = ['true', 'false'].map((value): TypeNode => ({ kind: 'literal', name: 'boolean', value, text: value }))

const NONE = [] as const

export const lineOf = (node: Babel.Node): number => node.loc?.start.line ?? 1
export const textOf = (node: Babel.Node, { text }: Source): string => text.slice(node.start ?? 0, node.end ?? 0)

export function tagsOf(node: Babel.Node): Tags {
  const comment = node.leadingComments?.findLast(({ type }) => type === 'CommentBlock')?.value ?? ''
  if (!comment.includes('@')) return {}
  return {
    isHidden: /(^|[\s*])@(internal|private|hidden|ignore|(api|access) private)\b/.test(comment),
    isExperimental: /(^|[\s*])@(experimental|unstable|alpha|beta)\b/.test(comment),
    isDeprecated: /(^|[\s*])@deprecated\b/.test(comment),
  }
}

/** `a.b.c`, as a value or a type. */
export function dottedName(node: Maybe): string[] | undefined {
  if (node?.type === 'Identifier') return [node.name]
  if (node?.type === 'TSQualifiedName') return dottedName(node.left)?.concat(node.right.name)
  if (node?.type !== 'MemberExpression') return undefined
  const name = keyName(node.property, node.computed)
  return name === undefined ? undefined : dottedName(node.object)?.concat(name)
}

/** Undefined for a private name, and for one that is known only at run time. */
export function keyName(key: Babel.Node, isComputed?: boolean | null): string | undefined {
  if (key.type === 'StringLiteral' || key.type === 'NumericLiteral') return String(key.value)
  if (!isComputed) return key.type === 'Identifier' ? key.name : undefined
  const [owner, name] = dottedName(key) ?? []
  return owner === 'Symbol' ? `[Symbol.${name}]` : undefined
}

export function readLiteral(node: Maybe, source: Source): TypeNode | undefined {
  if (node?.type !== 'StringLiteral' && node?.type !== 'NumericLiteral' && node?.type !== 'BooleanLiteral') return
  return { kind: 'literal', name: typeof node.value, value: JSON.stringify(node.value), text: textOf(node, source) }
}

export function readAnnotation(node: Maybe, source: Source): TypeNode | undefined {
  return node?.type === 'TSTypeAnnotation' ? readType(node.typeAnnotation, source) : undefined
}

export function readType(node: Babel.Node, source: Source): TypeNode {
  const text = textOf(node, source)
  const all = (nodes: readonly Babel.Node[] = []): TypeNode[] => nodes.map((each) => readType(each, source))
  const named = (names: string[] | undefined, parts?: Babel.Node[], from?: string): TypeNode =>
    names
      ? { kind: 'reference', target: { names, from }, parts: parts ? all(parts) : NONE, text }
      : { kind: 'computed', parts: [], text }

  switch (node.type) {
    case 'TSParenthesizedType':
      return readType(node.typeAnnotation, source)
    case 'TSNamedTupleMember':
      return readType(node.elementType, source)
    case 'TSBooleanKeyword':
      return { kind: 'union', parts: BOOLEANS, text }
    case 'TSTypePredicate':
      return node.asserts ? keyword('void') : { kind: 'union', parts: BOOLEANS, text }
    case 'TSLiteralType':
      return readLiteral(node.literal, source) ?? { kind: 'computed', parts: [], text }
    case 'TSUnionType':
    case 'TSIntersectionType':
      return { kind: node.type === 'TSUnionType' ? 'union' : 'intersection', parts: all(node.types), text }
    case 'TSArrayType':
      return named(['Array'], [node.elementType])
    case 'TSTypeReference':
      return named(dottedName(node.typeName), node.typeParameters?.params)
    case 'TSExpressionWithTypeArguments':
      return named(dottedName(node.expression), node.typeParameters?.params)
    case 'TSImportType':
      return named(dottedName(node.qualifier), node.typeParameters?.params, node.argument.value)
    case 'TSTypeLiteral':
      return { kind: 'object', members: readMembers(node.members, source), text }
    case 'TSFunctionType':
    case 'TSConstructorType':
      return { kind: 'object', members: readMembers([node], source), text }
    case 'TSTypeOperator':
      if (node.operator !== 'readonly' || node.typeAnnotation.type !== 'TSArrayType') break
      return named(['ReadonlyArray'], [node.typeAnnotation.elementType])
    case 'TSTupleType':
      if (/\?|\.\.\./.test(text)) break
      return { kind: 'tuple', parts: all(node.elementTypes), text }
    case 'TSMappedType': {
      // The usual `Simplify<T>` changes only how an editor shows the type.
      const copied = /^\{\s*\[(\w+) in keyof (\w+)\]:\s*\2\[\1\];?\s*\}$/.exec(text)?.[2]
      if (copied) return named([copied])
      break
    }
    default:
      if (node.type.endsWith('Keyword')) return keyword(text)
  }
  return { kind: 'computed', parts: all(typesNamedIn(Object.values(node))), text }
}

function typesNamedIn(part: unknown): Babel.Node[] {
  if (typeof part !== 'object' || part === null) return []
  if (Array.isArray(part)) return part.flatMap(typesNamedIn)
  if (!('type' in part)) return []
  return part.type === 'TSTypeReference' ? [part as Babel.Node] : typesNamedIn(Object.values(part))
}

export function readTypeParameters(node: Maybe, source: Source): readonly TypeParameterNode[] {
  if (node?.type !== 'TSTypeParameterDeclaration') return NONE
  return node.params.map(({ name, constraint, default: fallback }) => ({
    name,
    constraint: constraint ? readType(constraint, source) : undefined,
    default: fallback ? readType(fallback, source) : undefined,
  }))
}

export function readSignature(node: Callable | CallableType, source: Source): SignatureNode {
  const [written, result] = 'params' in node ? [node.params, node.returnType] : [node.parameters, node.typeAnnotation]
  const all = written.map((each, at) => readParameter(each, at, source))
  const parameters = all[0]?.name === 'this' ? all.slice(1) : all
  return {
    typeParameters: readTypeParameters(node.typeParameters, source),
    parameters: !source.isTyped && 'body' in node ? withIdle(parameters, textOf(node.body, source)) : parameters,
    result: readAnnotation(result, source),
  }
}

function withIdle(parameters: readonly ParameterNode[], body: string): ParameterNode[] {
  const isUsed = ({ name }: ParameterNode): boolean => body.length < 4 || name.includes(' ') || body.includes(name)
  const used = parameters.findLastIndex(isUsed)
  const all = parameters.map((each, at) => ({ ...each, isIdle: at > used }))
  return /\barguments\b/.test(body)
    ? [...all, { name: 'arguments', isOptional: true, isRest: true, isIdle: true }]
    : all
}

function readParameter(node: Babel.Node, at: number, source: Source): ParameterNode {
  if (node.type === 'TSParameterProperty') return readParameter(node.parameter, at, source)
  if (node.type === 'AssignmentPattern') return { ...readParameter(node.left, at, source), isOptional: true }
  const pattern = node.type === 'RestElement' ? node.argument : node
  const type = 'typeAnnotation' in node ? readAnnotation(node.typeAnnotation, source) : undefined
  return {
    name: pattern.type === 'Identifier' ? pattern.name : `argument ${at + 1}`,
    // JavaScript does not say which arguments a call may leave out.
    isOptional: !source.isTyped || ('optional' in node && node.optional === true) || type?.text === 'void',
    isRest: node.type === 'RestElement',
    type,
  }
}

export function readMembers(nodes: readonly Babel.Node[], source: Source): Declaration[] {
  return nodes.flatMap((node): Declaration[] => {
    const common = { line: lineOf(node), ...tagsOf(node) }
    switch (node.type) {
      case 'TSFunctionType':
      case 'TSCallSignatureDeclaration':
        return [{ kind: 'method', ...common, name: CALL, signature: readSignature(node, source) }]
      case 'TSConstructorType':
      case 'TSConstructSignatureDeclaration':
        return [{ kind: 'method', ...common, name: CONSTRUCT, signature: readSignature(node, source) }]
      case 'TSIndexSignature':
        return [
          {
            kind: 'property',
            ...common,
            name: INDEX,
            isOptional: true,
            type: readAnnotation(node.typeAnnotation, source),
          },
        ]
      case 'TSMethodSignature':
      case 'TSPropertySignature': {
        const name = keyName(node.key, node.computed)
        if (name === undefined) return []
        const member = { name, ...common, isOptional: node.optional === true }
        return node.type === 'TSMethodSignature' && node.kind === 'method'
          ? [{ kind: 'method', ...member, signature: readSignature(node, source) }]
          : [{ kind: 'property', ...member, type: readAnnotation(node.typeAnnotation, source) }]
      }
      default:
        return []
    }
  })
}
