import type { ApiSymbol, Export, Place } from '../model.js'
import { Owner } from './owner.js'
import { type Entity, isListed, placeOfEntity, type Resolution } from './program.js'
import { isHidden, type Member, memberType, ownShape, placeOf, type Shape, signaturesOf } from './shapes.js'
import { apiType, callsOf, signatureOf, typeParametersOf } from './signatures.js'
import { CALL, CONSTRUCT, type Declaration, INDEX } from './summary.js'
import { dutyOf, requirementsOf, TYPES, traitsOf } from './traits.js'
import { type ApiType, bind, declarationOf, entityOf, unwrapped } from './types.js'
import { isPassedOn, type Role, Usage } from './usage.js'

type TypedSymbol = ApiSymbol<ApiType>
type Keyed = [string, Export<ApiType>]

export const EXPERIMENTAL = /(^|[/_])(unstable|experimental)([/_A-Z-]|$)/i
const UNNAMED = new Map([
  [CALL, 'call signature'],
  [CONSTRUCT, 'construct signature'],
  [INDEX, 'index signature'],
])

/** For each entity, its symbol as a value and as a type only. */
const symbols = new WeakMap<Entity, (TypedSymbol | undefined)[]>()

function exportOf(name: string, resolution: Resolution): Export<ApiType> {
  const { hops } = resolution
  const entity = unwrapped(resolution.entity)
  const marks = hops.map(({ declaration }) => declaration)
  const { declarations } = entity
  // `module.exports = object` has that object's names, and no default of its own.
  const isCollection =
    name === 'default' &&
    marks.some(({ kind }) => kind === 'assignment') &&
    !declarationOf(entity, 'function', 'class', 'variable')
  const isTypeOnly = marks.some((each) => each.isTypeOnly)
  const known = symbols.get(entity) ?? [undefined, undefined]
  symbols.set(entity, known)
  return {
    name,
    symbol: (known[Number(isTypeOnly)] ??= symbolOf(entity, isTypeOnly)),
    via: typePlaces(entity).concat(hops.map(({ path, line }) => ({ path, line }))),
    isHidden:
      isCollection ||
      isHidden(
        name,
        declarations.filter(({ kind }, at) => at === 0 || kind !== 'object'),
      ) ||
      marks.some((each) => each.isHidden),
    isDeprecated: [...marks, ...declarations].some((each) => each.isDeprecated),
    isExperimental: EXPERIMENTAL.test(name) || [...marks, ...declarations].some((each) => each.isExperimental),
  }
}

/** A value changes with the type that it is declared to have. */
function typePlaces({ declarations: [first], scope }: Pick<Member, 'declarations' | 'scope'>): Place[] {
  const entity = first?.type && entityOf({ node: first.type, scope })
  return entity?.declarations.length ? [placeOfEntity(entity)] : []
}

/** An entry point, less the names that the change cannot affect. */
export function moduleSymbol(module: Entity, isUnaffected: (name: string) => boolean): TypedSymbol {
  return symbolOf(module, false, isUnaffected)
}

function symbolOf(entity: Entity, isTypeOnly: boolean, isLeftOut?: (name: string) => boolean): TypedSymbol {
  const { declarations, scope } = entity
  const main = declarationOf(entity, ...TYPES) ?? declarations[0]
  const place = { path: scope.path, line: main?.line ?? 1 }
  if (!main || declarations.some(({ target }) => target)) return { kind: 'name', place }

  const role = Usage.of(scope.program).roleOf(entity)
  const isType = main.kind === 'type' || main.kind === 'interface'
  const shape = ownShape(entity)
  // A plain function has no members, so a type that it replaces is one finding.
  const isPlain =
    main.kind === 'type' ||
    (main.kind === 'function' && scope.program.exportsOf(entity).byName.size === 0 && /tsx?$/.test(scope.path))
  const isKnown = shape !== undefined || (isListed(entity) && !isPlain)
  const list = (): Keyed[] => [...exportsOf(entity, isTypeOnly, isLeftOut), ...membersOf(entity, shape, role)]

  return Object.assign(new Owner(entity, shape, isKnown ? list : undefined), {
    kind: main.kind,
    place,
    ...(isType ? typeOf(main, entity, shape, role) : valueOf(entity, shape, isTypeOnly)),
    ...(main.typeParameters && { typeParameters: typeParametersOf(main.typeParameters, { scope }, false) }),
    duty: dutyOf(main, role),
    traits: traitsOf(entity, isTypeOnly),
    requirements: requirementsOf(main.kind === 'class' ? [main] : declarations),
  })
}

function typeOf(main: Declaration, { scope }: Entity, shape: Shape | undefined, role: Role): Partial<TypedSymbol> {
  const node = main.type ?? { kind: 'object', members: main.members ?? [], text: main.name }
  if (main.extends?.length) return {}
  return withRole({ hasMembers: shape !== undefined, ...apiType(node, bind(main.typeParameters, { scope })) }, role)
}

function withRole(type: ApiType, { direction, isMixed }: Omit<Role, 'isWritten'>): Partial<TypedSymbol> {
  if (!isMixed || type.scope.program.side === 'head') return { type, direction }
  return { type: { ...type, seldomFrom: direction === 'in' ? 'head' : 'base' }, direction: 'both' }
}

function valueOf(entity: Entity, shape: Shape | undefined, isTypeOnly: boolean): Partial<TypedSymbol> {
  if (!declarationOf(entity, 'class'))
    return usedAs({ isOptional: false, ...entity }, { direction: 'out', isMixed: false })
  const own = shape?.members.get('constructor')
  if (isTypeOnly || (own ? own.declarations.some((each) => each.isHidden) : shape?.unresolved.length)) return {}
  return { signatures: own ? signaturesOf(own).map((each) => signatureOf(each, own)) : [{ parameters: [] }] }
}

/** The base is either called or has a type, as users see it. The head has both, to be compared with either. */
function usedAs(member: Member, role: Omit<Role, 'isWritten'>): Partial<TypedSymbol> {
  const [node, calls] = [memberType(member), callsOf(member)]
  const type = node && apiType(node, member)
  if (member.scope.program.side === 'head')
    return {
      ...calls,
      type: type && member.isOptional ? { ...type, ifPresent: memberType({ ...member, isOptional: false }) } : type,
    }
  // An optional function is a hook, which users write even where they can read it back.
  if (calls && !member.isOptional && (role.isMixed || role.direction === 'out')) return calls
  const hook = calls && memberType({ ...member, isOptional: false })
  return hook ? { type: apiType(hook, member), direction: 'in' } : type ? withRole(type, role) : {}
}

function exportsOf(entity: Entity, isTypeOnly: boolean, isLeftOut?: (name: string) => boolean): Keyed[] {
  const { program } = entity.scope
  const isUnusable = isTypeOnly && declarationOf(entity, 'class') !== undefined
  const exported = [...program.exportsOf(entity).byName.keys()].flatMap((name) => {
    const found = isLeftOut?.(name) ? undefined : program.member(entity, name)
    return found ? [{ entry: exportOf(name, found), ancestors: ownShape(found.entity)?.ancestors ?? 0 }] : []
  })
  // A change is told of once, under the first type that has the member, so base types go first.
  return exported
    .sort((a, b) => a.ancestors - b.ancestors)
    .map(({ entry }) => [`static ${entry.name}`, isUnusable ? { ...entry, isHidden: true } : entry])
}

function* membersOf(entity: Entity, shape: Shape | undefined, role: Role): Generator<Keyed> {
  const isClass = declarationOf(entity, 'class') !== undefined
  for (const [name, member] of shape?.members ?? []) {
    const { declarations } = member
    const [first] = declarations
    if (!first || first.kind === 'constructor') continue

    yield [
      name,
      {
        name,
        symbol: {
          kind: UNNAMED.get(name) ?? first.kind,
          place: placeOf(member) ?? placeOfEntity(entity),
          ...usedAs(
            isClass && first.signature ? { ...member, isOptional: false } : member,
            first.isAbstract && first.isProtected ? { direction: 'in', isMixed: false } : role,
          ),
          requirements: requirementsOf(declarations),
        },
        isHidden: isHidden(name, declarations) || (first.isOverride === true && Boolean(shape?.unresolved.length)),
        via: typePlaces(member),
        isRequired: isClass
          ? first.isAbstract
          : !member.isOptional && !isHidden(name, declarations) && !isPassedOn(member),
        isDeprecated: declarations.some((each) => each.isDeprecated),
        isExperimental: EXPERIMENTAL.test(name) || declarations.some((each) => each.isExperimental),
      },
    ]
  }
}
