import type { Place, Signature } from '../model.js'
import { abilitiesOf } from './abilities.js'
import type { Definition } from './crates.js'
import type { Item } from './items.js'
import type { Availability, Library, RustSymbol } from './symbol.js'
import type { RustType, Scope } from './types.js'

/** A declaration, with the scope around it and its `impl` block. */
export interface Member extends Definition {
  readonly scope: Scope
  readonly block?: Item
}

/** Most of a crate's symbols are functions, so these work out what they are asked and keep none of it. */
export class FunctionSymbol implements RustSymbol {
  readonly kind: string
  readonly place: Place
  readonly availability: Availability
  readonly library: Library
  readonly owner: Item | undefined

  constructor(
    { kind, place, availability, library, owner }: RustSymbol,
    private readonly member: Member,
    private readonly isSole: boolean,
    readonly isImplemented: boolean,
  ) {
    this.kind = kind
    this.place = place
    this.availability = availability
    this.library = library
    this.owner = owner
  }

  get definition(): Definition | undefined {
    return this.isSole ? this.member : undefined
  }

  get traits(): RustSymbol['traits'] {
    return this.definition && abilitiesOf(this.member.item).traits
  }

  get requirements(): RustSymbol['requirements'] {
    return this.definition && abilitiesOf(this.member.item).requirements
  }

  get signatures(): Signature<RustType>[] {
    const [{ item, scope }, { types }] = [this.member, this.library]
    const inner = types.within(scope, item, 'impl')
    const parameters = (item.parameters ?? []).map(({ name, type }) => ({ name, type: types.resolve(type, inner) }))
    const result = item.type && types.resolve(item.type, types.within(scope, item, 'unknown'))
    // These reach callers whether or not an `impl Trait` states them.
    const args = result?.form === 'impl' && result.args.filter(({ name = '' }) => !/^(Send|Sync|Unpin)$/.test(name))
    return [{ parameters, result: result && args ? { ...result, args } : result }]
  }
}
