import type * as Babel from '@babel/types'
import {
  dottedName,
  keyName,
  lineOf,
  readAnnotation,
  readSignature,
  readType,
  readTypeParameters,
  type Source,
  tagsOf,
  textOf,
} from './read-types.js'
import { type Declaration, namesOf, type Reference, type TypeNode } from './summary.js'

type Named = Omit<Declaration, 'kind'>

const MAX_CODE = 2000

/** A value by the expression that makes it. Its type is never inferred. */
export function readValue(node: Babel.Node | null | undefined, named: Named, source: Source): Declaration {
  switch (node?.type) {
    case 'TSAsExpression':
      if (textOf(node.typeAnnotation, source) === 'const') return readValue(node.expression, named, source)
      return { kind: 'variable', ...named, type: readType(node.typeAnnotation, source) }
    case 'TSSatisfiesExpression':
      return readValue(node.expression, named, source)
    case 'ArrowFunctionExpression':
    case 'FunctionExpression':
    case 'FunctionDeclaration':
    case 'TSDeclareFunction':
      return { kind: 'function', ...named, signature: readSignature(node, source) }
    case 'ClassExpression':
    case 'ClassDeclaration':
      return readClass(node, named, source)
    case 'ObjectExpression':
      return readObject(node, named, source)
    default: {
      if (node?.type === 'CallExpression' && dottedName(node.callee)?.join('.') === 'Object.freeze') {
        return readValue(node.arguments[0], named, source)
      }
      const target = referenceOf(node)
      return target ? { kind: 'alias', ...named, target } : { kind: 'variable', ...named }
    }
  }
}

/** A source of exports, named by its code in case it cannot be followed. */
export function readStar(node: Babel.Node, source: Source): Declaration {
  const name = textOf(node, source).replace(/\s+/g, ' ').slice(0, MAX_CODE)
  return readValue(node, { name, line: lineOf(node) }, source)
}

/** `a.b`, or `require('a').b`. */
export function referenceOf(node: Babel.Node | null | undefined): Reference | undefined {
  if (node?.type === 'Identifier') return { names: [node.name] }
  if (node?.type === 'CallExpression') {
    const [first] = node.arguments
    const isRequire = node.callee.type === 'Identifier' && node.callee.name === 'require'
    return isRequire && first?.type === 'StringLiteral' ? { from: first.value, names: [] } : undefined
  }
  if (node?.type !== 'MemberExpression') return undefined
  const [owner, name] = [referenceOf(node.object), keyName(node.property, node.computed)]
  return owner && name !== undefined ? { ...owner, names: [...owner.names, name] } : undefined
}

function readObject(node: Babel.ObjectExpression, named: Named, source: Source): Declaration {
  const [properties, stars]: [Declaration[], Declaration[]] = [[], []]
  for (const each of node.properties) {
    const name = each.type === 'SpreadElement' ? undefined : keyName(each.key, each.computed)
    const property = { name: name ?? '', line: lineOf(each), ...tagsOf(each) }
    if (each.type === 'SpreadElement') stars.push(readStar(each.argument, source))
    else if (name === undefined) stars.push(readStar(each, source))
    else if (each.type === 'ObjectProperty') properties.push(readValue(each.value, property, source))
    else if (each.kind !== 'method') properties.push({ kind: 'property', ...property })
    else properties.push({ kind: 'method', ...property, signature: readSignature(each, source) })
  }
  // A table, such as a preset's rules, is data: its plain entries come and go.
  const isTable = properties.filter(({ name }) => /[^\p{ID_Continue}$]/u.test(name)).length * 2 > properties.length
  const entries = properties.map((each) => (isTable && each.kind === 'variable' ? { ...each, isHidden: true } : each))
  return { kind: 'object', ...named, exports: namesOf(entries), stars }
}

function readClass(node: Babel.Class, named: Named, source: Source): Declaration {
  const elements = withoutImplementations(node.body.body)
  const read = (isStatic: boolean): Declaration[] =>
    elements.flatMap((each) => (('static' in each && each.static) === isStatic ? readClassMember(each, source) : []))
  const members = read(false)
  const declared = new Set(members.map(({ name }) => name))
  // In JavaScript nothing tells the public ones of these from the private.
  const assigned = source.isTyped ? [] : textOf(node, source).matchAll(/\bthis\.([\w$]+)\s*=[^=]/g)
  for (const [, name = ''] of assigned) {
    if (declared.size < declared.add(name).size)
      members.push({ kind: 'property', name, line: named.line, isHidden: true })
  }
  return {
    kind: 'class',
    ...named,
    isAbstract: node.type === 'ClassDeclaration' && node.abstract === true,
    typeParameters: readTypeParameters(node.typeParameters, source),
    members,
    exports: namesOf(read(true)),
    stars: node.superClass ? [readStar(node.superClass, source)] : [],
    extends: node.superClass ? [readBaseClass(node.superClass, node.superTypeParameters?.params ?? [], source)] : [],
    implements: node.implements?.map((each) => readType(each, source)),
  }
}

function readBaseClass(node: Babel.Node, typeArguments: readonly Babel.Node[], source: Source): TypeNode {
  const [target, text] = [referenceOf(node), textOf(node, source)]
  const parts = typeArguments.map((each) => readType(each, source))
  return target ? { kind: 'reference', target, parts, text } : { kind: 'computed', parts, text }
}

/** Users cannot call the signature that follows a list of overloads. */
export function withoutImplementations<Node extends Babel.Node>(nodes: readonly Node[]): Node[] {
  const nameOf = (node: Babel.Node | null | undefined, types: readonly string[]): string | undefined => {
    if (node?.type === 'ExportNamedDeclaration' || node?.type === 'ExportDefaultDeclaration') {
      return nameOf(node.declaration, types)
    }
    if (!node || !types.includes(node.type)) return undefined
    return 'key' in node
      ? keyName(node.key, 'computed' in node && node.computed)
      : ('id' in node && dottedName(node.id)?.[0]) || 'default'
  }
  return nodes.filter((node, at) => {
    const overloaded = nameOf(nodes[at - 1], ['TSDeclareFunction', 'TSDeclareMethod'])
    return overloaded === undefined || overloaded !== nameOf(node, ['FunctionDeclaration', 'ClassMethod'])
  })
}

function readClassMember(node: Babel.ClassBody['body'][number], source: Source): Declaration[] {
  if (node.type === 'StaticBlock' || node.type === 'TSIndexSignature' || node.type === 'ClassPrivateProperty') return []
  const name = keyName(node.key, node.computed)
  if (name === undefined) return []
  const member = {
    name,
    line: lineOf(node),
    ...tagsOf(node),
    isOptional: node.optional === true,
    isProtected: node.accessibility === 'protected',
    isAbstract: node.abstract === true,
    isOverride: node.override === true,
  }
  if ('kind' in node && node.kind === 'constructor') {
    const isPrivate = node.accessibility === 'private'
    const signature = isPrivate ? undefined : readSignature(node, source)
    const properties = node.params.flatMap((each) => readParameterProperty(each, source))
    return [{ kind: 'constructor', ...member, signature }, ...properties]
  }
  if (node.accessibility === 'private') return []
  if (!('params' in node)) {
    const type = readAnnotation(node.typeAnnotation, source)
    const signature = type ? undefined : readValue(node.value, member, source).signature
    return [{ kind: signature ? 'method' : 'property', ...member, type, signature, isReadonly: node.readonly === true }]
  }
  const signature = readSignature(node, source)
  if (node.kind === 'get') return [{ kind: 'property', ...member, type: signature.result, isReadonly: true }]
  return [node.kind === 'set' ? { kind: 'property', ...member } : { kind: 'method', ...member, signature }]
}

function readParameterProperty(node: Babel.Node, source: Source): Declaration[] {
  if (node.type !== 'TSParameterProperty' || node.accessibility === 'private') return []
  const id = node.parameter.type === 'AssignmentPattern' ? node.parameter.left : node.parameter
  if (id.type !== 'Identifier') return []
  return [
    {
      kind: 'property',
      name: id.name,
      line: lineOf(node),
      ...tagsOf(node),
      type: readAnnotation(id.typeAnnotation, source),
      isOptional: id.optional === true,
      isProtected: node.accessibility === 'protected',
      isReadonly: node.readonly === true,
    },
  ]
}
