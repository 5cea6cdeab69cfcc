import { groupBy } from '../../../../core/grouping.js'
import { code } from '../../../../core/text.js'
import type { ApiDifference } from '../model.js'
import { newlyNeeded } from './availability.js'
import { either, isExperimental, isInternal } from './cfg.js'
import type { Definition } from './crates.js'
import { type Impl, isKnownDerive } from './impls.js'
import { differ, isForeign, isSameName } from './mismatch.js'
import { placeOf } from './names.js'
import type { RustSymbol } from './symbol.js'
import { partsOf, type RustType } from './types.js'

const MAX_SEARCHES = 200
/** The standard library implements the first for whatever has one of the others. */
const BLANKETS = new Map(
  Object.entries({ ToString: /^Display$/, ToOwned: /^Clone$/, IntoIterator: /^Iterator$/, IntoFuture: /^Future$/ }),
)

/** Nobody calls `Drop`, and a type has the others unless its fields forbid it. */
const NOT_BY_IMPL = /^(Drop|Send|Sync|Unpin|(Ref)?UnwindSafe)$/

/** Traits that a type no longer implements, and types that a trait is no longer implemented for. */
export function* lostImpls(
  base: RustSymbol,
  head: RustSymbol,
  was: Definition,
  is: Definition,
): Generator<ApiDifference> {
  const { exports, impls } = head.library
  const own = impls.of(is.item)
  const isUnresolved = head.unresolved?.some((each) => !each.startsWith('impl ') && !base.unresolved?.includes(each))
  const before = base.library.impls.of(was.item)
  // Comparing each of thousands with every other would take quadratic time.
  const bySpelling = own.length > MAX_SEARCHES ? groupBy(own, spellingOf) : undefined
  let searches = 0
  for (const impl of before) {
    const { trait, type, definition, cfg } = impl
    if (!trait?.name || NOT_BY_IMPL.test(trait.name) || isInternal(cfg)) continue
    if (definition.item.kind === 'impl' && (definition.item.isHidden || definition.item.modifiers?.includes('!')))
      continue
    // The loss of a type or a trait is a finding of its own.
    const named = [trait, type].flatMap(partsOf).flatMap(({ target }) => target?.item ?? [])
    if (named.some((item) => !base.library.exports.isPromised(item) || !exports.hasName(item.name))) continue

    const isSelf = type.target?.item === was.item
    const subject = isSelf && type.args.every(({ form }) => form === 'impl') ? '' : ` for ${code(type.text, 100)}`
    const shown = trait.text.replace(/\b\w+::|^::/g, '')
    const key = `impl ${shown} ${isSelf && !subject ? '' : type.text}`
    const alike =
      bySpelling
        ?.get(spellingOf(impl))
        ?.slice(0, MAX_SEARCHES)
        .filter((each) => covers(each, impl)) ?? []
    if (bySpelling && alike.length === 0 && ++searches > MAX_SEARCHES) continue
    const covering = alike.length > 0 ? alike : own.filter((each) => covers(each, impl))
    const kept = covering.length > 0 ? covering : impls.loose.filter((each) => covers(each, impl))
    const isNotice = isExperimental(cfg) || named.some((item) => item.isExperimental)
    if (kept[0]) {
      const needs = newlyNeeded(
        { cfg, ownerCfg: base.availability.cfg, crate: definition.module.crate },
        {
          cfg: either(kept.flatMap((each) => each.cfg)),
          ownerCfg: head.availability.cfg,
          crate: kept[0].definition.module.crate,
        },
      )
      const place = placeOf(kept[0].definition)
      if (needs)
        yield {
          key,
          text: `${needs.text} for ${code(isSelf ? shown : `${shown} for ${type.text}`, 100)}`,
          isNotice: isNotice || needs.isNotice,
          place,
        }
      if (kept.length === 1) yield* changedAssociatedTypes(impl, kept[0], base, head)
      continue
    }
    const [name = ''] = partsOf(type).flatMap((part) => part.name ?? [])
    const calls = exports.callsNaming(trait.name)
    if (calls.some(({ words }) => !isSelf || words.has(name) || words.has(is.item.name))) continue
    const derives = is.item.derives?.map((derive) => derive.name) ?? []
    if (derives.includes(trait.name) && !isKnownDerive(trait.name)) continue
    if (/^(Display|From)$/.test(trait.name) && derives.some((each) => /^(Error|Snafu)$/.test(each))) continue
    // Another crate's trait may go by two names.
    const isRenamed =
      isForeign(trait) &&
      own.some(
        (each) => each.trait && isForeign(each.trait) && !before.some((old) => old.trait?.name === each.trait?.name),
      )
    yield {
      key,
      text:
        was.item.kind === 'trait'
          ? `is no longer implemented for ${code(type.text, 100)}`
          : `no longer implements ${code(shown, 100)}${subject}`,
      isNotice: isNotice || isUnresolved || isRenamed || own.some((each) => covers(each, impl, true)),
      basePlace: placeOf(definition),
    }
  }
}

function spellingOf({ trait, type }: Impl): string {
  return `${trait?.text} for ${type.text}`
}

function covers({ trait, type, definition }: Impl, old: Impl, isLoose = false): boolean {
  if (!trait || !old.trait || definition.item.modifiers?.includes('!')) return false
  const fits = (wanted: RustType | undefined, given: RustType | undefined): boolean => {
    const mismatch = wanted && given && differ(wanted, given)
    return !mismatch || (isLoose && mismatch.isNotice === true)
  }
  const [name = '', oldName = ''] = [trait.name, old.trait.name]
  if (isSameName(trait, old.trait) || trait.form === 'unknown') return fits(trait, old.trait) && fits(type, old.type)
  if (BLANKETS.get(oldName)?.test(name)) return fits(type, old.type)
  if (name === 'From' && oldName === 'TryFrom') return fits(type, old.type) && fits(trait.args[0], old.trait.args[0])
  const isReversed = /^(From Into|(Try)?From TryInto)$/.test(`${name} ${oldName}`)
  return isReversed && fits(type, old.trait.args[0]) && fits(trait.args[0], old.type)
}

function* changedAssociatedTypes(was: Impl, is: Impl, base: RustSymbol, head: RustSymbol): Generator<ApiDifference> {
  if (was.definition.item.kind !== 'impl' || is.type.form === 'impl') return
  for (const { kind, name, type, isHidden } of was.definition.item.items ?? []) {
    const now = is.definition.item.items?.find((each) => each.kind === kind && each.name === name)
    if (kind !== 'type alias' || isHidden || !type || !now?.type || type.text === now.type.text) continue
    const mismatch = differ(
      base.library.types.resolve(type, base.library.impls.scopeOf(was.definition)),
      head.library.types.resolve(now.type, head.library.impls.scopeOf(is.definition)),
    )
    if (!mismatch) continue
    const member = `${was.trait?.name}::${name}`
    yield {
      key: member,
      text: `changes ${code(member, 100)} from ${code(type.text, 100)} to ${code(now.type.text, 100)}`,
      isNotice: mismatch.isNotice,
      place: placeOf({ item: now, module: is.definition.module }),
    }
  }
}
