import type { ApiSymbol } from '../model.js'
import { Recent } from '../recent.js'
import { AutoTrait } from './auto-traits.js'
import type { Cfg } from './cfg.js'
import type { Crate, Definition } from './crates.js'
import { Exports } from './exports.js'
import { Impls } from './impls.js'
import type { Item } from './items.js'
import { Names } from './names.js'
import type { TraitFacts } from './traits.js'
import { type RustType, Types } from './types.js'

/** All that is known of one side's crates. */
export class Library {
  readonly exports: Exports
  readonly types: Types
  readonly impls: Impls
  readonly autoTraits: readonly AutoTrait[]
  readonly recent = new Recent()

  constructor(
    crates: readonly Crate[],
    readonly side: 'base' | 'head',
  ) {
    this.exports = new Exports(crates, new Names())
    this.types = new Types(this.exports)
    this.impls = new Impls(this.types)
    this.autoTraits = (['Send', 'Sync'] as const).map((name) => new AutoTrait(name, this.types, this.impls))
  }
}

/** When users have a name, and the module or type that holds it. */
export interface Availability {
  readonly cfg: Cfg
  readonly ownerCfg: Cfg
  /** Whose features these are. */
  readonly crate: Crate
}

export interface RustSymbol extends ApiSymbol<RustType> {
  readonly availability: Availability
  readonly library: Library
  /** Undefined if it is not known, or if there are alternatives. */
  readonly definition?: Definition
  /** The type or trait that it is a member of. */
  readonly owner?: Item
  readonly trait?: TraitFacts
  /** A variant's number, where the enum states any. */
  readonly discriminant?: bigint
}

export function isRustSymbol(symbol: ApiSymbol<RustType>): symbol is RustSymbol {
  return 'availability' in symbol
}
