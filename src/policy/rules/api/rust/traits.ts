import type { Definition } from './crates.js'
import type { Impls } from './impls.js'
import type { Item } from './items.js'
import { isForeign } from './mismatch.js'
import { partsOf, type RustType, type Scope, type Types } from './types.js'

const SELF: RustType = { form: 'parameter', text: 'Self', args: [] }
const NEEDS_SIZE = /^(Sized|Clone|Copy|Default|Eq|Ord|Hash|From|Into|TryFrom|TryInto|FromStr|FromIterator|Extend)$/
const MAX_SUPERTRAITS = 100

/** What users may do with a trait. */
export interface TraitFacts {
  /** Indirect ones too. */
  readonly supertraits: readonly RustType[]
  /** Those that a type does not get from a blanket `impl`. */
  readonly demanded: readonly RustType[]
  readonly isSealed: boolean
  /** It is not sealed, and no blanket `impl` is all that it is meant to have. */
  readonly isImplemented: boolean
  readonly dyn: 'yes' | 'no' | 'unknown'
}

export function scopeOf({ item, module }: Definition, types: Types): Scope {
  const scope = types.within({ module, given: new Map() }, item, 'parameter')
  const self = item.kind === 'trait' ? SELF : types.declaredBy({ item, module })
  return { module, given: new Map([...scope.given, ['Self', self]]) }
}

export function isRequired({ kind, isDefined, isOpaque }: Item): boolean {
  return kind !== 'call' && !isDefined && !isOpaque
}

export function traitFacts(trait: Definition, types: Types, impls: Impls): TraitFacts {
  const family = new Map([[trait.item, trait]])
  const supertraits: RustType[] = []
  for (const each of family.values()) {
    const written = [...(each.item.bounds ?? []), ...boundsOfSelf(each.item)]
    for (const bound of written.map((type) => types.resolve(type, scopeOf(each, types)))) {
      supertraits.push(bound)
      if (bound.target && family.size < MAX_SUPERTRAITS) family.set(bound.target.item, bound.target)
    }
  }
  const blanketsOf = (item: Item): Item[] =>
    impls.of(item).flatMap(({ type, definition }) => (type.form === 'impl' ? [definition.item] : []))
  const isClosed = ({ target, name = '' }: RustType): boolean =>
    target ? !types.exports.isPromised(target.item) : /Sealed|^Private/.test(name)
  const demanded = supertraits.filter(({ target }) => !target || blanketsOf(target.item).length === 0)
  const hasClosedMember = (owner: Definition): boolean =>
    (owner.item.items ?? []).some((member) => {
      if (member.kind === 'call') return /private|seal/.test(member.name)
      if (!isRequired(member)) return false
      const scope = types.within(scopeOf(owner, types), member, 'impl')
      const written = [...(member.parameters ?? []).map(({ type }) => type), ...(member.type ? [member.type] : [])]
      return member.isHidden || written.flatMap((type) => partsOf(types.resolve(type, scope))).some(isClosed)
    })
  const owners = [trait, ...demanded.flatMap(({ target }) => target ?? [])]
  const isSealed = demanded.some(isClosed) || owners.some(hasClosedMember)
  const blankets = blanketsOf(trait.item)
  const isUniversal = ({ generics }: Item): boolean =>
    generics?.others.length === 0 &&
    generics.parameters.every(({ bounds }) =>
      bounds.every(({ path }) => supertraits.some(({ name }) => name === path?.at(-1))),
    )
  const isExtension = blankets.some(
    (each) => isUniversal(each) || trait.item.name.endsWith('Ext') || supertraits.some(isClosed),
  )

  const members = [...family.keys()].flatMap(({ items = [] }) => items)
  const isSized = supertraits.some(
    ({ name = '', args, std }) =>
      (std !== undefined && NEEDS_SIZE.test(name)) ||
      (args.length === 0 && /^Partial(Eq|Ord)$/.test(name)) ||
      args.some(({ text }) => text === 'Self'),
  )
  const isUnknown =
    supertraits.some(isForeign) || members.some(({ kind }) => kind === 'call') || trait.item.macros !== undefined
  const isStatic = isSized || (!trait.item.macros && members.some(isStaticOnly))
  return {
    supertraits,
    demanded,
    isSealed,
    isImplemented: !isSealed && !isExtension,
    dyn: isStatic ? 'no' : isUnknown ? 'unknown' : 'yes',
  }
}

function boundsOfSelf({ generics }: Item): NonNullable<Item['bounds']> {
  return generics?.others.flatMap(({ name, bounds }) => (name === 'Self' ? bounds : [])) ?? []
}

/** Whether a member keeps its trait from being used as `dyn`. */
function isStaticOnly(member: Item): boolean {
  const { kind, receiver, generics, parameters = [], type } = member
  if (boundsOfSelf(member).some(({ path }) => NEEDS_SIZE.test(path?.at(-1) ?? ''))) return false
  if (kind === 'constant' || generics?.parameters.length) return true
  if (kind === 'type alias') return Boolean(generics?.lifetimes)
  if (kind !== 'function' || member.isOpaque || receiver === 'self') return false
  return (
    !receiver ||
    [type, ...parameters.map((each) => each.type)].some((each) => /\b(impl\b|Self\b(?!::| as))/.test(each?.text ?? ''))
  )
}
