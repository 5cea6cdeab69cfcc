import { code, count } from '../../../../core/text.js'
import type { ApiDifference, ApiSymbol } from '../model.js'
import { isBuildable, isExhaustive } from './abilities.js'
import { newlyNeeded } from './availability.js'
import type { Item } from './items.js'
import { lostImpls } from './lost-impls.js'
import { implies, isForeign, isSameName } from './mismatch.js'
import { isRustSymbol, type RustSymbol } from './symbol.js'
import { wordsOf } from './syntax.js'
import type { TraitFacts } from './traits.js'
import { isTypeOrTrait, type RustType } from './types.js'

const TYPE = /^(struct|enum|union|type alias)$/
/** A call that suits one of these suits those before it. */
const RECEIVERS = ['&self', '&mut self', 'self']

export function* differences(base: ApiSymbol<RustType>, head: ApiSymbol<RustType>): Generator<ApiDifference> {
  if (!isRustSymbol(base) || !isRustSymbol(head)) return
  yield* availabilityDifferences(base, head)
  if (base.definition && head.kind === 'module') yield { key: 'kind', text: 'is now a module' }
  if (!base.definition || !head.definition) return
  const [was, is] = [base.definition.item, head.definition.item]
  if (was.kind !== is.kind && !(base.type && head.type && was.kind === 'type alias'))
    yield* kindDifferences(was, is, head.kind)
  if (was.kind === 'function' && is.kind === 'function') yield* functionDifferences(was, is, base, head)
  if (was.kind === is.kind) yield* shapeDifferences(was, is)
  if (base.discriminant !== undefined && head.discriminant !== undefined && base.discriminant !== head.discriminant) {
    yield { key: 'discriminant', text: `changes its discriminant from ${base.discriminant} to ${head.discriminant}` }
  }
  if (!isTypeOrTrait(was) || !isTypeOrTrait(is)) return
  if (!base.type && !head.type) yield* genericDifferences(was, is)
  yield* lostImpls(base, head, base.definition, head.definition)
  if (base.trait && head.trait) yield* traitDifferences(base.trait, head.trait, was, is)
  for (const [at, auto] of base.trait || head.trait ? [] : head.library.autoTraits.entries()) {
    if (auto.of(head.definition) !== 'no') continue
    const before = base.library.autoTraits[at]?.of(base.definition)
    if (before !== 'no')
      yield { key: `impl ${auto.name}`, text: `is no longer ${code(auto.name)}`, isNotice: before !== 'yes' }
  }
}

function availabilityDifferences(base: RustSymbol, head: RustSymbol): ApiDifference[] {
  const needs = newlyNeeded(base.availability, head.availability)
  if (!needs || base.kind !== 'module') return needs ? [needs] : []
  // A condition that moves from all its items to the module costs nobody anything.
  const isUsed = [...(base.members?.values() ?? [])].some(
    ({ symbol, isHidden }) => !isHidden && isRustSymbol(symbol) && newlyNeeded(symbol.availability, head.availability),
  )
  return isUsed ? [needs] : []
}

function* shapeDifferences(was: Item, is: Item): Generator<ApiDifference> {
  if ((isBuildable(was) || isExhaustive(was)) && is.isNonExhaustive) {
    yield { key: 'exhaustive', text: 'is now `#[non_exhaustive]`' }
  } else if (isBuildable(was)) {
    const closed = is.kind === 'struct' && is.items?.find(({ visibility }) => visibility !== 'public')
    if (closed)
      yield { key: 'literal', text: `can no longer be built by users, as its field ${code(closed.name)} is private` }
    if (was.shape !== 'named' && was.shape !== is.shape)
      yield { key: 'shape', text: `is no longer a ${was.shape} ${was.kind}` }
  }
}

function* kindDifferences(was: Item, is: Item, kind: string): Generator<ApiDifference> {
  const difference = { key: 'kind', text: `is now ${/^[ae]/.test(kind) ? 'an' : 'a'} ${kind}` }
  const kinds = [was.kind, is.kind]
  if (kinds.includes('variant')) return
  if (kinds.every((each) => /^(constant|static)$/.test(each))) {
    if (is.kind === 'static') yield { ...difference, isNotice: true }
  } else if (!kinds.every((each) => TYPE.test(each))) yield difference
  else {
    const isOpen = isBuildable(was) || isExhaustive(was) || was.items?.some(({ visibility }) => visibility === 'public')
    yield { ...difference, isNotice: !isOpen || is.kind === 'type alias' || was.kind === 'union' }
  }
}

function* functionDifferences(
  was: Item,
  is: Item,
  { isImplemented }: RustSymbol,
  { owner, library }: RustSymbol,
): Generator<ApiDifference> {
  if (was.receiver !== is.receiver) {
    const [from = -1, to = -1] = [was, is].map(({ receiver = '' }) => RECEIVERS.indexOf(receiver))
    const text = !is.receiver
      ? `no longer takes ${code(was.receiver ?? '')}`
      : `now takes ${code(is.receiver)}${was.receiver ? ` in place of ${code(was.receiver)}` : ''}`
    // A type that is `Copy` can be passed by value, and a value can be borrowed.
    const isCopy = owner && library.impls.of(owner).some(({ trait }) => trait?.name === 'Copy')
    const isNotice = !isImplemented && (from === 2 ? to === 1 : from >= 0 && to === 2 && isCopy)
    if (isImplemented || to !== 0 || !was.receiver) yield { key: 'receiver', text, isNotice }
  }
  if (isImplemented && was.modifiers?.includes('unsafe') && !is.modifiers?.includes('unsafe')) {
    yield { key: 'safe', text: "is no longer `unsafe`, which users' implementations are" }
  }
  const [before = [], after = []] = [was, is].map(({ generics }) => generics?.parameters ?? [])
  yield* genericOrder(was, is)
  if (before.length === after.length || (before.length === 0 && !mustBeNamed(is))) return
  yield {
    key: 'type parameters',
    text: `takes ${count(after.length, 'type parameter')} in place of ${before.length}`,
    isNotice: !isImplemented && !mustBeNamed(was) && !mustBeNamed(is),
  }
}

/** Whether a function has a type parameter that no call can infer. */
function mustBeNamed({ generics, parameters = [], type }: Item): boolean {
  const all = [...(generics?.parameters ?? []), ...(generics?.others ?? [])]
  const written = [type, ...parameters.map((each) => each.type), ...all.flatMap(({ bounds }) => bounds)]
  const words = wordsOf(written.map((each) => each?.text).join())
  return generics?.parameters.some(({ name }) => !words.includes(name)) ?? false
}

function* genericDifferences(was: Item, is: Item): Generator<ApiDifference> {
  const [before = 0, after = 0] = [was, is].map(({ generics }) => generics?.lifetimes)
  if (before !== after) {
    yield { key: 'lifetimes', text: `takes ${count(after, 'lifetime')} in place of ${before}` }
  }
  yield* genericOrder(was, is)
}

/** Like parameters that change places may only have swapped names. */
function* genericOrder(was: Item, is: Item): Generator<ApiDifference> {
  const isReordered = (key: 'name' | 'isConst'): boolean => {
    const [before = [], after = []] = [was, is].map(({ generics }) =>
      generics?.parameters.map((each) => `${each[key]}`),
    )
    return before.join() !== after.join() && before.toSorted().join() === after.toSorted().join()
  }
  if (isReordered('name') || isReordered('isConst')) {
    yield { key: 'type parameter order', text: 'reorders its type parameters', isNotice: !isReordered('isConst') }
  }
}

function* traitDifferences(base: TraitFacts, head: TraitFacts, was: Item, is: Item): Generator<ApiDifference> {
  const lacks = (all: readonly RustType[], bound: RustType): boolean =>
    bound.form === 'path' && !all.some((each) => isSameName(each, bound) || implies(each, bound))
  if (base.isImplemented && head.isSealed)
    yield { key: 'sealed', text: 'is now sealed, so that users cannot implement it' }
  for (const bound of !base.isImplemented || head.isSealed ? [] : head.demanded) {
    if (!lacks(base.supertraits, bound)) continue
    const isNotice = bound.name === 'Sized' || bound.name === 'Any' || base.supertraits.some(isForeign)
    yield {
      key: `supertrait ${bound.name}`,
      text: `now requires ${code(bound.text, 100)} of its implementers`,
      isNotice,
    }
  }
  for (const bound of base.supertraits) {
    if (bound.isPrivate || bound.target?.item.isHidden || /^Sized$|Sealed/.test(bound.name ?? '')) continue
    if (!lacks(head.supertraits, bound)) continue
    const isNotice = head.supertraits.some(isForeign)
    yield { key: `without ${bound.name}`, text: `no longer implies ${code(bound.text, 100)}`, isNotice }
  }
  if (base.dyn !== 'no' && head.dyn === 'no') {
    yield { key: 'dyn', text: 'can no longer be used as `dyn`', isNotice: base.dyn === 'unknown' }
  }
  const [wasUnsafe, isUnsafe] = [was, is].map(({ modifiers }) => modifiers?.includes('unsafe'))
  if (base.isImplemented && wasUnsafe !== isUnsafe) {
    yield {
      key: 'unsafe',
      text: `is ${isUnsafe ? 'now' : 'no longer'} \`unsafe\`, which users' implementations must match`,
    }
  }
}
