import { code } from '../../../../core/text.js'
import { type Expression, UNKNOWN } from '../../../formats/go/expressions.js'
import type { Declaration } from '../../../formats/go/file.js'
import { isExported } from '../../../formats/go/structs.js'
import type { ApiDifference } from '../model.js'
import { likeness, splitDifferences } from './identity.js'
import { isComparable, type Members, membersOf } from './members.js'
import { type GoPackage, nameOf, type Scope } from './scope.js'
import { consequences, type GoSymbol, goType } from './values.js'

const SETTINGS =
  /(Opt(ion)?s?|Conf(ig(uration)?)?|Settings|Param(eter)?s|Args|Input|Output|Request|Response|Spec|Status)$/

/** An unexported method keeps other packages from implementing an interface. */
export function isSealed({ byName }: Members): boolean {
  return [...byName.keys()].some((name) => !isExported(name))
}

/** All of a type's symbol but its members. */
export function typeFacts(scope: Scope, declaration: Declaration, members: Members): GoSymbol {
  const { name, file, line, marks, typeParameters = [] } = declaration
  const type = nameOf(declaration)
  const underlying = scope.underlying(type)
  const { form } = underlying
  const isComposite = form === 'struct' || form === 'interface'
  const isConstraint =
    form === 'interface' && underlying.parts.some(({ parts }) => /^(union|~)$/.test(parts[0]?.form ?? ''))
  const isOpen = form === 'interface' && !isConstraint && !isSealed(members)
  // Users cannot write a literal of a struct that they cannot name, so it may give way to an interface.
  const isOpaque = isComposite && scope.side === 'base' && declaration.kind === 'type' && scope.isUnnameable(type)
  const embedded = form === 'interface' ? members.unresolved : []
  return {
    kind: isComposite ? form : 'type',
    declaration,
    place: { path: file.path, line },
    type: isOpaque
      ? undefined
      : isConstraint
        ? goType(scope, underlying, 'constraint')
        : { ...goType(scope, underlying, 'underlying'), ...(isComposite && { text: form }) },
    // An alias may fix the parameters of its target.
    typeParameters: typeParameters.map((each) => ({
      name: each.label ?? '',
      constraint: goType(scope, each, 'constraint'),
    })),
    duty: isOpen
      ? { text: "which users' implementations lack", isNotice: marks?.mayGrow || !isExported(name) }
      : undefined,
    traits: consequences(
      ['type', 'is no longer a type'],
      comparability(scope, declaration, members),
      ...embedded.map((each) => [`embeds ${each}`, `no longer embeds ${code(each)}`, true] as const),
    ),
    requirements:
      isOpen || scope.side === 'head'
        ? consequences(...embedded.map((each) => [`embeds ${each}`, `now embeds ${code(each)}`, true] as const))
        : undefined,
  }
}

/** Users compare plain values and key maps by them. They seldom do so with settings, and never with what has state. */
function comparability(scope: Scope, declaration: Declaration, { byName }: Members): [string, string, boolean] | false {
  const type = nameOf(declaration)
  const verdict = isComparable(scope, type)
  const text = 'can no longer be compared with `==`, or be the key of a map'
  if (scope.side === 'head') return verdict !== false && ['comparable', text, false]
  const members = [...byName.values()]
  if (!verdict || scope.underlying(type).form !== 'struct' || members.some(({ needsPointer }) => needsPointer))
    return false
  const fields = members.filter(({ kind }) => kind === 'field')
  const isPlain =
    fields.length > 0 && fields.every((field) => !/^(\*|interface)$/.test(scope.underlying(field.type).form))
  return ['comparable', text, !isPlain || SETTINGS.test(declaration.name)]
}

const lost = new WeakMap<Members, ReadonlySet<string>>()

/**
 * The base's members whose absence from the head's type is no finding of its own: those that went with an exported
 * embedded field, and methods that may have only overridden those of an embedded type that is not known.
 */
export function lostMembers(scope: Scope, type: Expression, head: Members): ReadonlySet<string> {
  const find = (): Set<string> => {
    const before = [...membersOf(scope.opposite, type).byName.values()]
    const excused = before.filter(({ kind, through }) => {
      const wentWithField = through.some(({ name }) => isExported(name) && !head.byName.has(name))
      return wentWithField || (kind !== 'field' && head.unresolved.length > 0)
    })
    return new Set(excused.map(({ name }) => name))
  }
  const names = lost.get(head) ?? find()
  lost.set(head, names)
  return names
}

/** Methods that may now be promoted, and the package's sealed interfaces that the type has ceased to implement. */
export function* embeddingDifferences(
  scope: Scope,
  base: Declaration,
  members: Members,
  head: GoSymbol,
): Generator<ApiDifference> {
  const [source] = head.unresolved ?? []
  for (const { name, kind, through, file } of source ? members.byName.values() : []) {
    if (kind === 'field' || through.length > 0 || !isExported(name) || file?.isGenerated || head.members?.has(name))
      continue
    yield {
      key: `own ${name}`,
      text: `no longer declares ${code(name)}, though ${code(source ?? '')} may`,
      isNotice: true,
    }
  }
  const owner = scope.packageAt(scope.homeOf(nameOf(base)))
  if (!owner || !head.declaration || !isSealed(members)) return
  const now = membersOf(scope.opposite, nameOf(head.declaration))
  const sealed = sealedInterfaces(scope, owner)
  for (const { type, names } of [...members.byName.keys()].flatMap((name) => sealed.get(name) ?? [])) {
    if (type.name === base.name || now.unresolved.length > 0 || !names.every((name) => members.byName.has(name)))
      continue
    const required = [...membersOf(scope.opposite, type).byName.values()].filter(({ kind }) => kind !== 'field')
    const isLost = required.some(({ name }) => !now.byName.has(name) && (!isExported(name) || !names.includes(name)))
    if (isLost) yield { key: `implements ${type.name}`, text: `no longer implements ${code(type.text)}` }
  }
}

type Sealed = Map<string, { readonly type: Expression; readonly names: readonly string[] }[]>
const sealedByPackage = new WeakMap<GoPackage, Sealed>()

/** The exported ones, by their first unexported method. */
function sealedInterfaces(scope: Scope, owner: GoPackage): Sealed {
  const known = sealedByPackage.get(owner)
  if (known) return known
  const sealed: Sealed = new Map()
  for (const [declaration] of owner.names.values()) {
    if (declaration.type?.form !== 'interface' || declaration.kind !== 'type' || !isExported(declaration.name)) continue
    const type = nameOf(declaration)
    const names = [...membersOf(scope, type).byName.keys()]
    const seal = names.find((name) => !isExported(name))
    if (seal && !sealed.get(seal)?.push({ type, names })) sealed.set(seal, [{ type, names }])
  }
  sealedByPackage.set(owner, sealed)
  return sealed
}

/** Users may mix an alias with its target, so it must go on naming the same type. */
export function* aliasDifferences(
  scope: Scope,
  base: Declaration,
  { declaration }: GoSymbol,
): Generator<ApiDifference> {
  if (!declaration || !/^(type|alias)$/.test(declaration.kind) || base.typeParameters?.length) return
  const [was, is] = [base.type ?? UNKNOWN, declaration.kind === 'alias' ? declaration.type : nameOf(declaration)]
  yield* splitDifferences(scope, was, is)
  const verdict = likeness(scope, was, is ?? UNKNOWN)
  const hasName = scope.resolve(was).form === 'name'
  // A change between literal types is found as one of the underlying type.
  if (verdict === 'same' || (!hasName && declaration.kind === 'alias')) return
  const text = `is no longer an alias of ${code(was.text, 100)}`
  yield { key: 'alias', text, isNotice: verdict === 'unsure' || (!hasName && scope.find(was) === undefined) }
}
