import { type Group, groupBy } from '../../../../core/grouping.js'
import type { Export, TypeParameter } from '../model.js'
import { abilitiesOf, isBuildable, isExhaustive } from './abilities.js'
import { either, isExperimental, isInternal } from './cfg.js'
import { cfgOf, type Definition, wordsOfCall } from './crates.js'
import { FunctionSymbol, type Member } from './functions.js'
import { unknownMacrosOf } from './impls.js'
import type { Item } from './items.js'
import { isForeign } from './mismatch.js'
import { placeOf } from './names.js'
import type { Library, RustSymbol } from './symbol.js'
import { isRequired, scopeOf, traitFacts } from './traits.js'
import { isTypeOrTrait, type RustType, type Scope } from './types.js'

const MEMBER_KINDS = new Map(
  Object.entries({ function: 'method', constant: 'associated constant', 'type alias': 'associated type' }),
)
/** Methods that a standard trait brings, though its `impl` does not spell them out. */
const PROVIDED = new Map(
  Object.entries({
    Clone: /^(clone|clone_from|to_owned)$/,
    Default: /^default$/,
    Display: /^to_string$/,
    PartialEq: /^(eq|ne)$/,
    PartialOrd: /^(partial_cmp|[lg][te])$/,
    Ord: /^(cmp|min|max|clamp)$/,
    Hash: /^hash$/,
    Error: /^(source|description|cause)$/,
    From: /^into$/,
  }),
)

/** Whether a macro with these words has the name, or may build it out of pieces. */
export function mayDeclare(words: ReadonlySet<string>, name: string): boolean {
  if (words.has(name)) return true
  if (!['paste', 'pastey', 'concat_idents'].some((word) => words.has(word))) return false
  const lower = name.toLowerCase().replaceAll('_', '')
  return [...words].some((word) => word.length > 1 && lower.includes(word.toLowerCase().replaceAll('_', '')))
}

/** Fills in a symbol from its declarations. Several are alternatives, of which only a signature that all share is compared. */
export function declare(bare: RustSymbol, all: readonly (Definition | Member)[], isImplemented = false): RustSymbol {
  const { types } = bare.library
  const [head] = all
  const first = head && ('scope' in head ? head : { scope: { module: head.module, given: new Map() }, ...head })
  if (!first || all.some(({ item }) => item.isOpaque || item.kind !== first.item.kind)) return bare
  const { item, module, scope } = first
  const spellings = all.map(({ item }) =>
    [item.receiver, item.type?.text, item.parameters?.map(({ type }) => type.text)].join(),
  )
  if (all.length > 1 && (item.kind !== 'function' || new Set(spellings).size > 1)) return bare

  if (item.kind === 'function') return new FunctionSymbol(bare, first, all.length === 1, isImplemented)
  const symbol = Object.assign({ definition: first }, bare, abilitiesOf(item))

  if (item.kind === 'variant') return Object.assign(symbol, fieldsOf(symbol, first, scope))
  const inner = types.within(scope, item, 'parameter')
  const typeParameters = (item.generics?.parameters ?? []).map(
    ({ name, bounds, fallback }): TypeParameter<RustType> => {
      const text = bounds.map((bound) => bound.text).join(' + ') || 'any type'
      const constraint = { form: 'impl', text, args: bounds.map((bound) => types.resolve(bound, inner)) }
      return { name, constraint, isOptional: fallback !== undefined }
    },
  )
  if (item.kind === 'trait') return { typeParameters, ...symbol, ...traitOf(symbol, first) }
  if (isTypeOrTrait(item)) return typeOf(Object.assign(symbol, { typeParameters }), { item, module })
  const type = item.type && types.resolve(item.type, inner)
  if (item.kind !== 'type alias') return { type, direction: item.kind === 'constant' ? 'out' : 'both', ...symbol }
  // An alias of the crate's own type stands in for it. What that type loses is told under its own name, if it has one.
  const meant = type?.target?.item.kind === 'type alias' ? undefined : type?.target
  if (!meant) return { type, typeParameters, ...symbol }
  const isToldThere = bare.library.side === 'base' && bare.library.exports.hasName(meant.item.name)
  return Object.assign(isToldThere ? symbol : declare({ ...bare }, [meant]), { type, typeParameters })
}

function exportsOf(
  owner: RustSymbol,
  members: readonly Member[],
  options: { isRequired: (item: Item) => boolean; isImplemented?: boolean },
): Map<string, Export<RustType>> {
  const keyOf = ({ item }: Member): string => `${/^(field|type alias)$/.test(item.kind) ? item.kind : ''} ${item.name}`
  const entryOf = (group: Group<Member>): Export<RustType> => {
    const [{ item, block, module }] = group
    const cfg = either(group.flatMap((each) => cfgOf(each, each.block?.cfg)))
    const availability = { cfg, ownerCfg: owner.availability.cfg, crate: module.crate }
    const kind = MEMBER_KINDS.get(item.kind) ?? item.kind
    const bare = { kind, place: placeOf(group[0]), availability, library: owner.library, owner: owner.definition?.item }
    return {
      name: item.name,
      symbol: declare(bare, group, options.isImplemented),
      isHidden: item.isHidden || block?.isHidden || item.name.startsWith('__') || isInternal(cfg),
      isRequired: options.isRequired(item) && !isExperimental(cfg),
      isDeprecated: item.isDeprecated || block?.isDeprecated,
      isExperimental: item.isExperimental || block?.isExperimental || isExperimental(cfg),
    }
  }
  const named = members.filter(({ item }) => item.kind !== 'call')
  return new Map([...groupBy(named, keyOf)].map(([key, group]) => [key, entryOf(group)]))
}

function fieldsOf(owner: RustSymbol, { item, module }: Definition, scope: Scope): Partial<RustSymbol> {
  const fields = (item.items ?? []).filter((each) =>
    item.kind !== 'struct' && item.kind !== 'union' ? true : each.visibility === 'public',
  )
  const members = exportsOf(
    owner,
    fields.map((each) => ({ item: each, module, scope })),
    { isRequired: () => true },
  )
  if (item.kind !== 'enum') return { members, duty: dutyOf(item) }
  let next: bigint | undefined = 0n
  const isNumbered = fields.some(({ discriminant }) => discriminant) || item.reprs !== undefined
  for (const { name, discriminant } of isNumbered ? fields : []) {
    const digits = discriminant?.replaceAll('_', '')
    if (digits) next = /^(-?\d+|0x[\da-f]+|0b[01]+|0o[0-7]+)$/i.test(digits) ? BigInt(digits) : undefined
    const entry = members.get(` ${name}`)
    if (entry) members.set(` ${name}`, { ...entry, symbol: Object.assign(entry.symbol, { discriminant: next }) })
    if (next !== undefined) next += 1n
  }

  return { members, duty: dutyOf(item) }
}

function dutyOf(item: Item): RustSymbol['duty'] {
  if (isExhaustive(item)) return { text: "which users' `match` expressions lack" }
  return isBuildable(item) ? { text: "which users' literals and patterns lack" } : undefined
}

function typeOf(owner: RustSymbol, definition: Definition): RustSymbol {
  const { impls, exports, recent } = owner.library
  const own = impls.of(definition.item)
  const blocks = own.filter(({ trait }) => !trait).map((impl) => impl.definition)
  const calls = [
    ...blocks.flatMap(({ item: { items = [] }, module }) =>
      items.flatMap((item) => (item.kind === 'call' ? { item, module } : [])),
    ),
    ...exports.callsNaming(definition.item.name).map((call) => call.definition),
  ]
  const wide = own.flatMap(({ trait }) =>
    trait && /^(Deref|\w*Iterator|Read|Write|Seek|BufRead)$/.test(trait.name ?? '') ? [`impl ${trait.name}`] : [],
  )
  const facts: Partial<RustSymbol> = {
    duty: dutyOf(definition.item),
    unresolved: [
      ...[definition, ...blocks].flatMap(({ item }) => unknownMacrosOf(item)),
      ...calls.flatMap(({ item, module }) => (item.name && !module.crate.macros.has(item.name) ? `${item.name}!` : [])),
      ...wide,
      ...own.flatMap(({ trait, definition: { item } }) =>
        trait && isForeign(trait) && item.kind === 'impl' ? `impl ${trait.name}` : [],
      ),
      ...definition.module.crate.unread,
    ],
    mayHave: (name, lost) =>
      calls.map(wordsOfCall).some((words) => mayDeclare(words, name)) ||
      (!definition.item.items?.some((each) => each.name === name) &&
        comesWithTrait(definition.item, name, owner.library, lost?.signatures?.[0]?.parameters.length)),
  }
  return Object.assign(new LazyMembers(recent.keep(() => membersOf(owner, definition))), owner, facts)
}

/** A crate has far more members than anything else, so a type's are made when they are asked for. */
class LazyMembers {
  constructor(private readonly list: () => Map<string, Export<RustType>>) {}

  get members(): Map<string, Export<RustType>> {
    return this.list()
  }
}

function membersOf(owner: RustSymbol, definition: Definition): Map<string, Export<RustType>> {
  const { types, impls } = owner.library
  const associated = impls.of(definition.item).flatMap(({ trait, definition: block }) => {
    if (trait) return []
    const scope = impls.scopeOf(block)
    return (block.item.items ?? []).map((item) => ({ item, module: block.module, scope, block: block.item }))
  })
  // Calls pass over a function without `self`, and find a trait's method of that name.
  const isPassedOver = ({ name, receiver, parameters }: Item): boolean =>
    !receiver &&
    /^&?(mut )?Self$/.test(parameters?.[0]?.type.text ?? '') &&
    comesWithTrait(definition.item, name, owner.library)
  const methods = associated.filter(({ item }) => item.visibility === 'public' && !isPassedOver(item))
  const { members = [] } = fieldsOf(owner, definition, scopeOf(definition, types))
  return new Map([...members, ...exportsOf(owner, methods, { isRequired: () => false })])
}

/** Whether calls of a method that the type lacks reach a trait's, or that of the type that it dereferences to. */
function comesWithTrait(type: Item, name: string, { impls, types, exports }: Library, arity?: number): boolean {
  const fits = (count: number | undefined): boolean => arity === undefined || count === undefined || count === arity
  const has = (item: Item | undefined): boolean =>
    item?.items?.some((each) => each.name === name && fits(each.parameters?.length)) ?? false
  const isProvided = (trait = ''): boolean =>
    PROVIDED.get(trait)?.test(name) === true && fits(/^(hash|fmt|eq|ne|(partial_)?cmp)$/.test(name) ? 1 : undefined)
  const blankets = impls.loose.filter((impl) => impl.type.form === 'impl')
  return [...impls.of(type), ...blankets].some(({ trait, definition }) => {
    if (!trait || definition.item.isHidden || (trait.target && !exports.isPromised(trait.target.item))) return false
    const pointee = trait.name === 'Deref' && definition.item.items?.find((each) => each.name === 'Target')?.type
    if (!pointee) return has(definition.item) || has(trait.target?.item) || isProvided(trait.name)
    const { target } = types.resolve(pointee, impls.scopeOf(definition))
    return !target || has(target.item) || impls.of(target.item).some((impl) => has(impl.definition.item))
  })
}

function traitOf(owner: RustSymbol, definition: Definition): Partial<RustSymbol> {
  const { types, impls } = owner.library
  const trait = traitFacts(definition, types, impls)
  const scope = scopeOf(definition, types)
  const members = (definition.item.items ?? []).map((item) => ({ item, module: definition.module, scope }))
  const calls = members.filter(({ item }) => item.kind === 'call')
  const inherited = trait.supertraits.flatMap(({ target }) => target?.item.items ?? [])
  return {
    trait,
    members: exportsOf(owner, members, { isRequired, isImplemented: trait.isImplemented }),
    duty: trait.isImplemented ? { text: "which users' implementations lack" } : undefined,
    unresolved: [
      ...calls.flatMap(({ item, module }) => (module.crate.macros.has(item.name) ? [] : `${item.name}!`)),
      ...trait.supertraits.filter(isForeign).map(({ text }) => text),
    ],
    mayHave: (name) =>
      inherited.some((item) => item.name === name) ||
      impls
        .of(definition.item)
        .some((impl) => !impl.trait && impl.definition.item.items?.some((each) => each.name === name)) ||
      calls.map(wordsOfCall).some((words) => mayDeclare(words, name)),
  }
}
