import type { Place } from '../model.js'
import type { Entity } from './program.js'
import { CALL, type Declaration, INDEX, namesOf, type SignatureNode, type TypeNode } from './summary.js'
import {
  aliased,
  alternativesOf,
  bind,
  type Context,
  declarationOf,
  entityOf,
  globalName,
  orUndefined,
  partsOf,
  type Type,
  textOf,
  typeIn,
  unaliased,
} from './types.js'

const MAX_STEPS = 300
/** Their type arguments give them no members. */
const HOLDERS = /^(Array|Map|Promise|Set)$/
/** Each is compared with each, so more than this are left unjudged. */
const MAX_OVERLOADS = 64

export interface Member extends Context {
  /** Overloads, or a getter and its setter. */
  readonly declarations: readonly Declaration[]
  readonly isOptional: boolean
  /** For an inherited one, the type that declares it. */
  readonly owner?: Entity
}

/** The members of an object type, inherited ones included. */
export interface Shape {
  readonly members: Map<string, Member>
  /** Foreign types that it extends. */
  readonly unresolved: string[]
  /** A part of it is computed, so it may have any other member. */
  isOpen: boolean
  ancestors: number
}

interface Budget {
  steps: number
}

const emptyShape = (): Shape => ({ members: new Map(), unresolved: [], isOpen: false, ancestors: 0 })

/** Undefined if it is not known to be an object type. */
export function shapeOf(type: Type, budget: Budget = { steps: MAX_STEPS }): Shape | undefined {
  if (budget.steps-- < 0) return undefined
  const { node } = type
  if (node.kind === 'object') return withMembers(emptyShape(), node.members, type)
  if (node.kind === 'intersection') {
    const shape = emptyShape()
    for (const part of partsOf(type)) inherit(shape, part, budget, true)
    return shape.members.size > 0 ? shape : undefined
  }
  const [entity, inner] = [entityOf(type), aliased(type)]
  if (inner) return shapeOf(inner, budget)
  const utility = globalName(entity)
  return utility ? utilityShape(utility, type, budget) : entity && instanceShape(entity, partsOf(type), budget)
}

/** The members of a declared class, interface or alias. An alias of a function has none: it is compared whole. */
export function ownShape(entity: Entity): Shape | undefined {
  const alias = declarationOf(entity, 'type')
  if (!alias?.type) return instanceShape(entity)
  const type = typeIn(alias.type, bind(alias.typeParameters, { scope: entity.scope }))
  return /^(new |<|\()/.test(unaliased(type).node.text) ? undefined : shapeOf(type)
}

function instanceShape(
  entity: Entity,
  values?: readonly Type[],
  budget: Budget = { steps: MAX_STEPS },
): Shape | undefined {
  const owners = entity.declarations.filter(({ members }) => members)
  if (owners.length === 0) return undefined
  const context = bind(owners[0]?.typeParameters, { scope: entity.scope }, values)
  const shape = withMembers(
    emptyShape(),
    owners.flatMap(({ members = [] }) => members),
    context,
  )
  for (const base of owners.flatMap((owner) => owner.extends ?? []))
    inherit(shape, typeIn(base, context), budget, false)
  return shape
}

function withMembers(shape: Shape, members: readonly Declaration[], { scope, bindings }: Context): Shape {
  scope.program.spend(members.length)
  for (const [name, declarations] of namesOf(members)) {
    shape.members.set(name, {
      declarations,
      scope,
      bindings,
      isOptional: declarations.some(({ isOptional }) => isOptional),
    })
  }
  return shape
}

function inherit(shape: Shape, type: Type, budget: Budget, isIntersection: boolean): void {
  const [base, entity] = [shapeOf(type, budget), entityOf(type)]
  if (!base) {
    const isForeign = entity?.declarations.length === 0 && !entity.isUnread
    // A foreign `Merge<A, B>` passes on the members of types that may have changed.
    const passesOn =
      !HOLDERS.test(globalName(entity) ?? '') &&
      partsOf(type).some((part) => entityOf(part)?.declarations.length || part.node.kind === 'object')
    shape.unresolved.push(isForeign ? entity.name || (entity.from ?? '') : textOf(type.node))
    shape.isOpen ||= !isForeign || passesOn
    return
  }
  type.scope.program.spend(base.members.size + 1)
  for (const [name, member] of base.members) {
    const own = shape.members.get(name)
    if (!own) shape.members.set(name, member.owner ? member : { ...member, owner: entity })
    else if (isIntersection || name === CALL) {
      // What two parts say of one member takes a compiler to combine.
      const declarations = own.declarations
        .slice(0, 1)
        .map((each) => ({ ...each, type: undefined, signature: undefined }))
      shape.members.set(name, { ...own, declarations, isOptional: own.isOptional && member.isOptional })
    }
  }
  shape.unresolved.push(...base.unresolved)
  shape.isOpen ||= base.isOpen
  shape.ancestors += base.ancestors + 1
}

function utilityShape(name: string, type: Type, budget: Budget): Shape | undefined {
  const [first, second] = partsOf(type)
  if (!first) return undefined
  if (name === 'Record' && second) {
    const keys = keysOf(first)
    if (!keys && first.node.kind !== 'keyword') return undefined
    const members = (keys ?? [INDEX]).map(
      (key): Declaration => ({ kind: 'property', name: key, line: 0, type: second.node, isOptional: !keys }),
    )
    return withMembers(emptyShape(), members, second)
  }
  if (!['Partial', 'Required', 'Readonly', 'Pick', 'Omit'].includes(name)) return undefined
  const [shape, keys] = [shapeOf(first, budget), second ? keysOf(second) : []]
  if (!shape || !keys) return undefined
  for (const [key, member] of shape.members) {
    if (second && keys.includes(key) !== (name === 'Pick')) shape.members.delete(key)
    else if (name === 'Partial' || name === 'Required')
      shape.members.set(key, { ...member, isOptional: name === 'Partial' })
  }
  if (second && shape.unresolved.length > 0) shape.isOpen = true
  return shape
}

function keysOf(type: Type): string[] | undefined {
  const { leaves } = alternativesOf(type)
  const keys = leaves.flatMap(({ node }) => (node.kind === 'literal' ? [String(JSON.parse(node.value))] : []))
  return keys.length === leaves.length ? keys : undefined
}

/** A member that `Record` makes has no line. */
export function placeOf({ scope, declarations: [first] }: Member): Place | undefined {
  return first?.line ? { path: scope.path, line: first.line } : undefined
}

export function signaturesOf({ declarations }: Pick<Member, 'declarations'>): SignatureNode[] {
  const all = declarations.flatMap(({ signature }) => signature ?? [])
  return all.length > MAX_OVERLOADS ? [] : all
}

/** A method has the type of a function. Undefined if it is left to inference. */
export function memberType(member: Member): TypeNode | undefined {
  const methods = member.declarations.filter(({ signature }) => signature)
  const [signature] = signaturesOf(member)
  const parameters = signature?.parameters.map(({ name, type }) => (type ? `${name}: ${type.text}` : name))
  const node: TypeNode | undefined = signature
    ? {
        kind: 'object',
        members: methods.map((each) => ({ ...each, name: CALL, isOptional: false, isHidden: false })),
        text: `(${parameters?.join(', ')}) => ${signature.result?.text ?? '…'}`,
      }
    : member.declarations.find(({ type }) => type)?.type
  return node && orUndefined(node, member.isOptional && member.declarations[0]?.name !== INDEX)
}

/** Marked as internal, or named so. */
export function isHidden(name: string, declarations: readonly Declaration[]): boolean {
  return /^(_.|~)/.test(name) || (declarations.length > 0 && declarations.every((each) => each.isHidden))
}
