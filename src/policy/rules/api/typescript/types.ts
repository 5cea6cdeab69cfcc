import type { WrittenType } from '../model.js'
import type { Entity, Scope } from './program.js'
import { type Declaration, keyword, type TypeNode, type TypeParameterNode } from './summary.js'

const MAX_TEXT = 1000
const MAX_SHOWN = 100
const MAX_ALIASES = 50

export interface Context {
  readonly scope: Scope
  /** What the type parameters in scope stand for. */
  readonly bindings?: ReadonlyMap<string, Type>
}

/** A type as it is written, with the place where its names mean something. */
export interface Type extends Context {
  readonly node: TypeNode
}

/** A type as the comparison hands it back. */
export interface ApiType extends Type, WrittenType {
  /** Its members are compared one by one. */
  readonly hasMembers?: boolean
  /** For an optional property, its type as written. */
  readonly ifPresent?: TypeNode
  /** The side whose values seldom reach the other, so that a mismatch is only a notice. */
  readonly seldomFrom?: 'base' | 'head'
}

/** A long type is only hinted at, and the finding names the part that differs. */
export function textOf({ kind, text }: TypeNode): string {
  const bare = text.slice(0, MAX_TEXT).replace(/\/\*[^]*?(\*\/|$)|\s\/\/.*/g, '')
  const line = bare.replace(/\s+/g, ' ').replace(/^\| /, '')
  if (kind !== 'object' || (line.length <= MAX_SHOWN && text.length <= MAX_TEXT)) return line
  return text.startsWith('{') ? '{ … }' : '(…) => …'
}

/** A type parameter gives way to what it stands for. */
export function typeIn(node: TypeNode, { scope, bindings }: Context): Type {
  const isBare = node.kind === 'reference' && node.target.from === undefined
  return (isBare && bindings?.get(node.target.names.join('.'))) || { node, scope, bindings }
}

export function partsOf(type: Type): Type[] {
  return 'parts' in type.node ? type.node.parts.map((part) => typeIn(part, type)) : []
}

export function orUndefined(node: TypeNode, isOptional: boolean | undefined): TypeNode {
  if (!isOptional || node.text.endsWith('undefined')) return node
  return { kind: 'union', parts: [node, keyword('undefined')], text: `${node.text} | undefined` }
}

/** Without `values`, the parameters stand for themselves. */
export function bind(
  parameters: readonly TypeParameterNode[] | undefined,
  context: Context,
  values?: readonly Type[],
): Context {
  if (!parameters?.length) return context
  const bindings = new Map(context.bindings)
  const inner = { scope: context.scope, bindings }
  for (const [at, { name, constraint, default: fallback }] of parameters.entries()) {
    const given = values && (values[at] ?? typeIn(fallback ?? keyword('any'), inner))
    bindings.set(name, given ?? { ...inner, node: { kind: 'parameter', constraint, text: name } })
  }
  return inner
}

export function entityOf({ node, scope }: Type): Entity | undefined {
  const entity = node.kind === 'reference' ? scope.program.lookUp(node.target, scope)?.entity : undefined
  return entity && unwrapped(entity)
}

/** `require` gives the function or class that a module assigns to `module.exports`. */
export function unwrapped(entity: Entity): Entity {
  const module = declarationOf(entity, 'module')
  const assigned = module?.exports?.get('default')?.[0]
  const isAssigned = assigned && module?.stars?.some(({ line }) => line === assigned.line)
  const inner = isAssigned ? entity.scope.program.member(entity, 'default')?.entity : undefined
  return inner && declarationOf(inner, 'function', 'class') ? inner : entity
}

/** The name of a type that the language or the runtime supplies. */
export function globalName(entity: Entity | undefined): string | undefined {
  return entity?.declarations.length === 0 && entity.from === undefined ? entity.name : undefined
}

export function declarationOf(entity: Entity | undefined, ...kinds: Declaration['kind'][]): Declaration | undefined {
  return entity?.declarations.find(({ kind }) => kinds.includes(kind))
}

/** What an alias stands for, one step on. */
export function aliased(type: Type): Type | undefined {
  const entity = entityOf(type)
  const alias = declarationOf(entity, 'type')
  return entity && alias?.type && typeIn(alias.type, bind(alias.typeParameters, { scope: entity.scope }, partsOf(type)))
}

export function unaliased(type: Type): Type {
  let last = type
  for (let steps = 0, next = aliased(type); next && steps < MAX_ALIASES; steps++, next = aliased(next)) last = next
  return last
}

/** Each of a union's parts, through aliases, and those aliases themselves. */
export function alternativesOf(type: Type): { readonly leaves: Type[]; readonly aliases: Type[] } {
  const [leaves, aliases, queue]: [Type[], Type[], Type[]] = [[], [], [type]]
  for (const each of queue) {
    const inner = aliases.length < MAX_ALIASES * 4 ? aliased(each) : undefined
    if (inner) aliases.push(each)
    if (inner) queue.push(inner)
    else if (each.node.kind === 'union' && queue.length < 20_000) for (const part of partsOf(each)) queue.push(part)
    else leaves.push(each)
  }
  return { leaves, aliases }
}
