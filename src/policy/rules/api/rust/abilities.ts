import { code } from '../../../../core/text.js'
import type { ApiSymbol, Consequence } from '../model.js'
import type { Item } from './items.js'
import type { RustType } from './types.js'

const NONE: ReadonlyMap<string, Consequence> = new Map()

/** Whether users can write a literal of a struct or a variant, and match all its fields. */
export function isBuildable({ kind, isNonExhaustive, items = [] }: Item): boolean {
  const isOpen = ({ visibility, isHidden, name }: Item): boolean =>
    (kind === 'variant' || visibility === 'public') && !isHidden && !name.startsWith('__')
  return /^(struct|variant)$/.test(kind) && !isNonExhaustive && items.every(isOpen)
}

/** Whether users can match an enum without a `_` arm. */
export function isExhaustive({ kind, isNonExhaustive, items = [] }: Item): boolean {
  return kind === 'enum' && !isNonExhaustive && !items.some(({ isHidden, name }) => isHidden || name.startsWith('_'))
}

/** What an item's own keywords and attributes let users do, or make them do. */
export function abilitiesOf(item: Item): Pick<ApiSymbol<RustType>, 'traits' | 'requirements'> {
  const { kind, modifiers = [], reprs = [], shape, items = [] } = item
  const [traits, requirements] = [new Map<string, Consequence>(), new Map<string, Consequence>()]
  if (kind !== 'trait' && modifiers.includes('unsafe')) requirements.set('unsafe', { text: 'is now `unsafe`' })
  if (kind === 'function' && modifiers.includes('const')) traits.set('const', { text: 'is no longer `const`' })
  if (kind === 'static' && modifiers.includes('mut')) {
    traits.set('mut', { text: 'is no longer mutable' })
    requirements.set('unsafe', { text: 'is now mutable, which makes each use `unsafe`' })
  }
  for (const abi of modifiers.filter((each) => each.startsWith('extern'))) {
    traits.set(abi, { text: `is no longer ${code(abi)}` })
  }

  // A private layout is the crate's own affair.
  const isNotice = kind !== 'enum' && !items.every(({ visibility }) => visibility === 'public')
  for (const repr of reprs.filter((each) => !/^(packed|align|Rust)/.test(each))) {
    traits.set(`repr ${repr}`, { text: `is no longer ${code(`#[repr(${repr})]`)}`, isNotice })
  }
  if (reprs.some((each) => each.startsWith('packed')) && shape !== 'unit') {
    requirements.set('packed', { text: 'is now `#[repr(packed)]`, so that its fields cannot be borrowed', isNotice })
  }
  return { traits: traits.size > 0 ? traits : NONE, requirements: requirements.size > 0 ? requirements : NONE }
}
