import { PackageTooLarge } from '../tree.js'
import { type Crate, type Definition, type Module, wordsOfCall } from './crates.js'
import type { Item } from './items.js'
import { type Binding, cfgOfBinding, isPublic, moduleBinding, type Names, namesIn } from './names.js'

const MAX_WORDS = 2_000_000

export interface Listing {
  readonly bindings: ReadonlyMap<string, readonly Binding[]>
  /** The module, and those that it re-exports whole. */
  readonly modules: readonly Module[]
  /** Globs from other crates, which may bring any name. */
  readonly unread: readonly string[]
}

export function isHidden({ steps }: Binding): boolean {
  // An import by name shows an item again that an earlier one hid.
  const named = steps.findIndex(({ item }) => item.kind !== 'glob')
  const telling = [...steps.slice(0, named + 1), ...steps.slice(-1)]
  return telling.some(({ item }) => item.isHidden) || (steps[0]?.item.name.startsWith('__') ?? false)
}

/** What users of one side's crates can name. */
export class Exports {
  readonly #listings = new Map<Module, Listing>()
  readonly #promised = new Set<Item>()
  readonly #nameable = new Set<Item>()
  readonly #names = new Set<string>()
  readonly #synonyms = new Map<string, Set<string>>()
  readonly #calls = new Map<string, { definition: Definition; words: Set<string> }[]>()

  constructor(
    readonly crates: readonly Crate[],
    readonly names: Names,
  ) {
    const roots = crates.flatMap(({ modules }) => modules.slice(0, 1))
    this.#reach(roots, this.#promised, (binding) => !isHidden(binding))
    this.#reach(roots, this.#nameable, () => true)
    let words = 0
    for (const definition of crates.flatMap(({ modules }) => modules.flatMap((module) => module.definitions))) {
      if (definition.item.kind !== 'call') continue
      const call = { definition, words: wordsOfCall(definition) }
      words += call.words.size
      if (words > MAX_WORDS) throw new PackageTooLarge(`${MAX_WORDS} words in macros`)
      for (const word of call.words) if (!this.#calls.get(word)?.push(call)) this.#calls.set(word, [call])
    }
  }

  isPromised(item: Item): boolean {
    return this.#promised.has(item)
  }

  /** Even if only by a hidden path. */
  isNameable(item: Item): boolean {
    return this.#nameable.has(item)
  }

  hasName(name: string): boolean {
    return this.#names.has(name)
  }

  /** What else a type is called, by a renaming import or an alias. */
  synonymsOf(name: string): ReadonlySet<string> | undefined {
    return this.#synonyms.get(name)
  }

  /** The uses of macros that may make something of this name, or for it. */
  callsNaming(name: string): readonly { definition: Definition; words: ReadonlySet<string> }[] {
    return this.#calls.get(name) ?? []
  }

  listing(module: Module): Listing {
    const known = this.#listings.get(module)
    if (known) return known
    const [modules, all, unread] = [new Set([module]), new Set(namesIn(moduleBinding(module))), [] as string[]]
    for (const each of modules) {
      for (const { definition, source } of this.names.globs(each).all) {
        if (definition.item.visibility !== 'public') continue
        if (source.target?.inner) modules.add(source.target.inner)
        else if (!source.target?.item.items) unread.push(`${definition.item.path?.join('::')}::*`)
        for (const name of namesIn(source)) all.add(name)
      }
    }
    all.delete('_')
    // A finding takes the first of an item's names, and its home says more than the prelude.
    if (all.delete('prelude')) all.add('prelude')
    const isSeen = (binding: Binding): boolean => isPublic(binding) && cfgOfBinding(binding).length > 0
    const bindings = new Map([...all].map((name) => [name, this.names.lookup(module, name).filter(isSeen)]))
    const listing = { bindings, modules: [...modules], unread }
    this.#listings.set(module, listing)
    return listing
  }

  #reach(roots: readonly Module[], reached: Set<Item>, counts: (binding: Binding) => boolean): void {
    const modules = new Set(roots)
    for (const module of modules) {
      for (const [name, bindings] of this.listing(module).bindings) {
        for (const { target, path } of bindings.filter(counts)) {
          if (target) reached.add(target.item)
          if (target?.inner) modules.add(target.inner)
          const aliased = target?.item.kind === 'type alias' ? target.item.type?.path : undefined
          const [meant = { target, path }] = target && aliased ? this.names.resolve(target.module, aliased) : []
          if (meant.target) reached.add(meant.target.item)
          const original = meant.target?.item.name ?? meant.path?.at(-1) ?? name
          this.#names.add(name)
          if (original !== name) this.#synonyms.set(original, (this.#synonyms.get(original) ?? new Set()).add(name))
        }
      }
    }
  }
}
