import { groupBy } from '../../../../core/grouping.js'
import type { Export } from '../model.js'
import { ALWAYS, type Cfg, either, isExperimental, isInternal } from './cfg.js'
import { ancestors, type Crate, type Definition, type Module, wordsOfCall } from './crates.js'
import { declare, mayDeclare } from './declarations.js'
import { isHidden } from './exports.js'
import { unknownMacrosOf } from './impls.js'
import { type Binding, cfgOfBinding, moduleBinding, namespaceOf, placeOf } from './names.js'
import type { Availability, Library, RustSymbol } from './symbol.js'
import type { RustType } from './types.js'

type Entry = Export<RustType>

const NAMESPACES = ['type', 'value', 'macro', 'any']

function declarationsAbove(module: Module): Definition[] {
  return ancestors(module).flatMap(({ item, parent }) => (parent ? { item, module: parent } : []))
}

/** Makes the symbols of one side's modules. Each is made once, which lets the comparison end cycles. */
export class Modules {
  readonly #symbols = new Map<unknown, Map<string, RustSymbol>>()

  constructor(private readonly library: Library) {}

  rootOf(crate: Crate): Entry {
    const symbol = this.#symbolOf([moduleBinding(crate.modules[0])], { cfg: ALWAYS, ownerCfg: ALWAYS, crate })
    return { name: crate.manifest.name, symbol, isInManifest: true }
  }

  #symbolOf(bindings: readonly Binding[], availability: Availability): RustSymbol {
    const targets = [...new Map(bindings.flatMap(({ target }) => (target ? [[target.item, target]] : []))).values()]
    const first = targets[0] ?? bindings[0]?.steps.at(-1)
    const made = this.#symbols.get(first?.item) ?? new Map<string, RustSymbol>()
    const key = JSON.stringify([availability.cfg, availability.ownerCfg, targets.length])
    const known = made.get(key)
    if (known) return known

    const place = first ? placeOf(first) : { path: availability.crate.manifest.root, line: 1 }
    const bare = { kind: targets[0]?.item.kind ?? 'name', place, availability, library: this.library }
    const inners = targets.flatMap(({ inner }) => inner ?? [])
    const symbol = inners.length > 0 ? this.#module(bare, inners) : declare(bare, targets)
    this.#symbols.set(first?.item, made.set(key, symbol))
    return symbol
  }

  /** Several are alternatives by platform, or by feature. */
  #module(bare: RustSymbol, alternatives: readonly Module[]): RustSymbol {
    const listings = alternatives.map((module) => this.library.exports.listing(module))
    const definitions = listings.flatMap(({ modules }) => modules.flatMap((module) => module.definitions))
    const calls = definitions.filter(({ item }) => item.kind === 'call')
    const foreign = calls.filter(({ item, module }) => item.name && !module.crate.macros.has(item.name))
    const unread = listings.flatMap((listing) => listing.unread)
    const isUnread = listings.some(({ modules }) => modules.some((module) => module.isUnread))
    const unresolved = [
      // These may have gained the name even if the base had them too.
      ...(this.library.side === 'head' ? unread : []),
      ...foreign.map(({ item }) => `${item.name}!`),
      ...definitions.flatMap(({ item }) => (item.visibility === 'public' ? unknownMacrosOf(item) : [])),
    ]
    let members: Map<string, Entry> | undefined
    let words: Set<string>[] | undefined
    const list = (): Map<string, Entry> =>
      this.#members(
        listings.flatMap(({ bindings }) => [...bindings].flatMap(([name, all]) => all.map((each) => ({ name, each })))),
        bare.availability,
      )
    return {
      ...bare,
      unresolved: [...new Set(unresolved)],
      mayHave: (name) =>
        isUnread ||
        (words ??= calls.map(wordsOfCall)).some((all) => mayDeclare(all, name)) ||
        // An exported macro is at the root, wherever it is made.
        (!alternatives[0]?.parent &&
          this.library.exports.callsNaming(name).some((call) => call.words.has('macro_export'))),
      get members() {
        return (members ??= list())
      },
    }
  }

  #members(all: readonly { name: string; each: Binding }[], owner: Availability): Map<string, Entry> {
    const members = new Map<string, Entry>()
    const byName = groupBy(all, ({ name }) => name)
    for (const [key, group] of groupBy(all, ({ name, each }) => `${namespaceOf(each)} ${name}`)) {
      const [[{ name, each: first }], bindings] = [group, group.map(({ each }) => each)]
      const shown = bindings.filter((binding) => !isHidden(binding))
      const cfgOfAll = (some: readonly Binding[]): Cfg => either(some.flatMap(cfgOfBinding))
      // An alternative that could not be resolved is in another group.
      const namesakes = (byName.get(name) ?? []).filter(({ each }) => !each.target || !first.target)
      const cfg = cfgOfAll([...bindings, ...namesakes.map(({ each }) => each)])
      const crate = first.steps[0]?.module.crate ?? owner.crate
      const steps = bindings.flatMap((binding) => binding.steps)
      const symbol = this.#symbolOf(bindings, { cfg, ownerCfg: owner.cfg, crate })
      const entry = {
        name,
        symbol,
        via: [...steps, ...steps.flatMap(({ module }) => declarationsAbove(module))].map(placeOf),
        isHidden: isInternal(cfgOfAll(shown)),
        isDeprecated: steps.some(({ item }) => item.isDeprecated),
        isExperimental: isExperimental(cfgOfAll(shown)) || steps.some(({ item }) => item.isExperimental),
      }
      members.set(key, entry)
      // What could not be resolved may be in any namespace, and a tuple or unit struct is a value too.
      const isValue = first.target?.item.kind === 'struct' && first.target.item.shape !== 'named'
      const others = first.target ? ['any', ...(isValue ? ['value'] : [])] : NAMESPACES
      const standIn = { kind: symbol.kind, place: symbol.place }
      for (const other of others.map((namespace) => `${namespace} ${name}`)) {
        if (!members.has(other)) members.set(other, { name, symbol: standIn, isHidden: true })
      }
    }
    return members
  }
}
