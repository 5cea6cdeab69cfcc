import { GraphQLError } from 'graphql/error/index.js'
import {
  type DefinitionNode,
  type DirectiveNode,
  type DocumentNode,
  type EnumValueDefinitionNode,
  type FieldDefinitionNode,
  type InputValueDefinitionNode,
  Kind,
  type NameNode,
  parse,
  print,
  type ValueNode,
} from 'graphql/language/index.js'
import { FormatError } from './format-error.js'

const MAX_TOKENS = 500_000
const DEFINITION = /(^|[}"])[ \t]*(extend[ \t]+)?((type|input|enum|interface|union|scalar)[ \t]+\w|directive[ \t]*@)/m
/** Every schema has these, whether or not its file spells them out. */
const BUILT_IN = /^(String|Int|Float|Boolean|ID|__\w+|@(skip|include|deprecated|specifiedBy|oneOf))$/

export type DeclarationKind =
  | 'type'
  | 'directive'
  | 'field'
  | 'input field'
  | 'argument'
  | 'enum value'
  | 'member'
  | 'interface'
  | 'location'
  | 'modifier'

/** One thing that a schema offers. */
export interface Declaration {
  readonly kind: DeclarationKind
  /** As in `User.posts(first:)`. */
  readonly coordinate: string
  readonly name: string
  /** The coordinate of what holds it. */
  readonly owner?: string
  readonly path: string
  readonly line: number
  /** A field's or an argument's type, or the keyword that defines a type. */
  readonly type?: string
  readonly default?: string
  readonly isDeprecated?: boolean
  /** The file only extends this type. */
  readonly isExtension?: boolean
}

export type Declarations = ReadonlyMap<string, Declaration>
type Member = FieldDefinitionNode | InputValueDefinitionNode | EnumValueDefinitionNode

/** What one file declares, by coordinate, owners first. It need not be a whole schema, and operations declare nothing. */
export function parseDeclarations(text: string, path: string): Declarations {
  const declarations = new Map<string, Declaration>()
  for (const definition of DEFINITION.test(text) ? parseDocument(text).definitions : []) {
    for (const declaration of declaredBy(definition)) {
      const { coordinate, isExtension } = declaration
      if (!(isExtension && declarations.has(coordinate))) declarations.set(coordinate, { ...declaration, path })
    }
  }
  return declarations
}

function parseDocument(text: string): DocumentNode {
  try {
    return parse(text, { maxTokens: MAX_TOKENS })
  } catch (error) {
    if (error instanceof GraphQLError)
      throw new FormatError(error.message.replace(/\.$/, ''), error.locations?.[0]?.line ?? 1)
    throw error
  }
}

function* declaredBy(node: DefinitionNode): Generator<Omit<Declaration, 'path'>> {
  if (node.kind === Kind.OPERATION_DEFINITION || node.kind === Kind.FRAGMENT_DEFINITION || !('name' in node)) return
  const isDirective = node.kind.startsWith('Directive')
  const owner = `${isDirective ? '@' : ''}${node.name.value}`
  if (BUILT_IN.test(owner)) return
  const link = (
    kind: DeclarationKind,
    { value }: Pick<NameNode, 'value'>,
    line: number,
  ): Omit<Declaration, 'path'> => ({
    kind,
    coordinate: `${owner} ${kind} ${value}`,
    name: value,
    owner,
    line,
  })
  const line = lineOf(node.name)
  const type =
    node.kind.replace(/(Object)?Type(Definition|Extension)$|Definition$|Extension$/, '').toLowerCase() || 'type'
  const isExtension = node.kind.endsWith('Extension')
  yield { kind: isDirective ? 'directive' : 'type', coordinate: owner, name: owner, line, type, isExtension }

  if (node.kind === Kind.DIRECTIVE_DEFINITION) {
    yield* argumentsOf(owner, node.arguments)
    for (const location of node.locations) yield link('location', location, lineOf(location))
    if (node.repeatable) yield link('modifier', { value: 'repeatable' }, line)
  }
  for (const { name } of ('types' in node && node.types) || []) yield link('member', name, lineOf(name))
  for (const { name } of ('interfaces' in node && node.interfaces) || []) yield link('interface', name, lineOf(name))
  for (const value of ('values' in node && node.values) || []) yield member('enum value', owner, value)
  for (const field of ('fields' in node && node.fields) || []) {
    const declaration = member(field.kind === Kind.FIELD_DEFINITION ? 'field' : 'input field', owner, field)
    yield declaration
    if (field.kind === Kind.FIELD_DEFINITION) yield* argumentsOf(declaration.coordinate, field.arguments)
  }
}

function argumentsOf(owner: string, nodes: readonly Member[] = []): Omit<Declaration, 'path'>[] {
  return nodes.map((node) => member('argument', owner, node))
}

function member(kind: DeclarationKind, owner: string, node: Member): Omit<Declaration, 'path'> {
  const name = node.name.value
  return {
    kind,
    coordinate: kind === 'argument' ? `${owner}(${name}:)` : `${owner}.${name}`,
    name,
    owner,
    line: lineOf(node.name),
    type: 'type' in node ? (node.type.kind === Kind.NAMED_TYPE ? node.type.name.value : print(node.type)) : undefined,
    default: 'defaultValue' in node && node.defaultValue ? valueText(node.defaultValue) : undefined,
    isDeprecated: node.directives?.some((directive: DirectiveNode) => directive.name.value === 'deprecated'),
  }
}

/** The same whatever the order of an object's fields. */
function valueText(node: ValueNode): string {
  if (node.kind === Kind.LIST) return `[${node.values.map(valueText).join(', ')}]`
  if (node.kind !== Kind.OBJECT) return print(node)
  const fields = node.fields.map(({ name, value }) => `${name.value}: ${valueText(value)}`)
  return `{${fields.sort().join(', ')}}`
}

function lineOf({ loc }: NameNode): number {
  return loc?.startToken.line ?? 1
}
