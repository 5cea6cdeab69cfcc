import { both, type Cfg } from './cfg.js'
import { cfgOf, type Definition } from './crates.js'
import type { Item } from './items.js'
import { partsOf, type RustType, type Scope, type Types, UNKNOWN_TYPE } from './types.js'

/** An `impl` block, or a derive. In `type` and `trait`, its type parameters match any type. */
export interface Impl {
  readonly definition: Definition
  readonly type: RustType
  readonly trait?: RustType
  readonly cfg: Cfg
}

/** Derives that implement the trait of their name. Others may make anything. */
const DERIVES = /^(Clone|Copy|Debug|Default|Hash|(Partial)?(Eq|Ord)|Serialize|Deserialize)$/
const OPERATOR = /^(Partial(Eq|Ord)|(Add|Sub|Mul|Div|Rem|Bit(And|Or|Xor)|Sh[lr])(Assign)?)$/

export function isKnownDerive(name: string): boolean {
  return DERIVES.test(name)
}

export function unknownMacrosOf({ derives = [], macros = [] }: Item): string[] {
  return [...derives.filter(({ name }) => !DERIVES.test(name)).map(({ name }) => `derive(${name})`), ...macros]
}

/** Every `impl` in one side's crates. */
export class Impls {
  /** Those for another crate's type, or for any type. */
  readonly loose: Impl[] = []
  readonly #byOwner = new Map<Item, Impl[]>()

  constructor(private readonly types: Types) {
    for (const { definitions } of types.exports.crates.flatMap(({ modules }) => modules)) {
      for (const definition of definitions) {
        if (definition.item.kind === 'impl') this.#addBlock(definition)
        for (const { name, cfg } of definition.item.derives ?? []) {
          if (!DERIVES.test(name)) continue
          const type = types.declaredBy(definition)
          const trait = { form: 'path', text: name, name, args: [], std: name.endsWith('ialize') ? undefined : '' }
          this.#add(definition.item, { definition, type, trait, cfg: both(cfgOf(definition), cfg) })
        }
      }
    }
  }

  /** A type's impls. A trait has those for types that are not the crate's. */
  of(item: Item): readonly Impl[] {
    return this.#byOwner.get(item) ?? []
  }

  /** The scope of an impl's members. */
  scopeOf({ item, module }: Definition): Scope {
    const scope = this.types.within({ module, given: new Map() }, item, 'parameter')
    const self = item.type ? this.types.resolve(item.type, scope) : UNKNOWN_TYPE
    return { module, given: new Map([...scope.given, ['Self', self]]) }
  }

  #addBlock(definition: Definition): void {
    const { item, module } = definition
    if (!item.type) return
    const anyType = { form: 'impl', text: '_', args: [] }
    const given = new Map<string, RustType>(item.generics?.parameters.map(({ name }) => [name, anyType]))
    const type = this.types.resolve(item.type, { module, given })
    const trait = item.bounds?.[0] && this.types.resolve(item.bounds[0], { module, given: given.set('Self', type) })
    const impl = { definition, type, trait, cfg: cfgOf(definition) }
    const isOwn = ({ target }: RustType): boolean => target?.module.crate === module.crate
    const [inner = type] = /^(&|dyn)/.test(type.form) ? type.args : []
    if (!isOwn(inner)) this.loose.push(impl)
    const owner = [inner, ...(trait ? partsOf(trait) : []), ...partsOf(type)].find(isOwn)?.target
    if (owner) this.#add(owner.item, impl)
  }

  #add(owner: Item, { trait, ...rest }: Impl): void {
    if (rest.cfg.length === 0) return
    const takesSelf = trait?.args.length === 0 && OPERATOR.test(trait.name ?? '')
    const impl = { trait: takesSelf ? { ...trait, args: [rest.type] } : trait, ...rest }
    if (!this.#byOwner.get(owner)?.push(impl)) this.#byOwner.set(owner, [impl])
  }
}
