import type { Definition } from './crates.js'
import type { Impls } from './impls.js'
import type { Item } from './items.js'
import { scopeOf } from './traits.js'
import type { RustType, Types } from './types.js'

type Answer = 'yes' | 'no' | 'unknown'

const MAX_DEPTH = 50
const PLAIN =
  /^([iuf]\d+|[iu]size|bool|char|str|String|PathBuf|Duration|Vec|VecDeque|Box|Option|Result|Arc|Cow|(Hash|BTree)(Map|Set)|PhantomData|Range|Atomic\w+)$/

/** Whether a type is `Send`, or `Sync`, which its fields decide unless an `impl` does. */
export class AutoTrait {
  readonly #known = new Map<Item, Answer>()

  constructor(
    readonly name: 'Send' | 'Sync',
    private readonly types: Types,
    private readonly impls: Impls,
  ) {}

  of(definition: Definition, depth = 0): Answer {
    const { item } = definition
    const stated = this.impls.of(item).find(({ trait }) => trait?.name === this.name)
    if (stated) return stated.definition.item.modifiers?.includes('!') ? 'no' : 'yes'
    const mayBeStated = this.types.exports.callsNaming(item.name).some(({ words }) => words.has(this.name))
    if (item.isOpaque || item.macros || mayBeStated || depth > MAX_DEPTH) return 'unknown'
    if (!this.#known.has(item)) {
      // A type that holds itself adds nothing by that.
      this.#known.set(item, 'yes')
      const fields = (item.items ?? []).flatMap((each) => each.items ?? [each])
      const scope = scopeOf(definition, this.types)
      const held = fields.flatMap(({ type }) => (type ? [this.types.resolve(type, scope)] : []))
      this.#known.set(item, least(held.map((type) => this.#ofType(type, depth + 1))))
    }
    return this.#known.get(item) ?? 'unknown'
  }

  #ofType({ form, name = '', std, target, args }: RustType, depth: number): Answer {
    if (form.startsWith('*') || (std !== undefined && /^(Rc|NonNull)$/.test(name))) return 'no'
    if (std === 'cell' && this.name === 'Sync') return 'no'
    if (/^(parameter|fn|\d+)$/.test(form)) return 'yes'
    if (form === 'dyn') return args.some((bound) => bound.name === this.name) ? 'yes' : 'unknown'
    const inner = least(args.map((arg) => this.#ofType(arg, depth)))
    if (/^(&|tuple|slice|array)/.test(form) || std === 'cell' || (std !== undefined && PLAIN.test(name))) return inner
    const own = target ? this.of(target, depth) : 'unknown'
    return own === 'yes' && inner !== 'yes' ? 'unknown' : own
  }
}

function least(answers: readonly Answer[]): Answer {
  return answers.includes('no') ? 'no' : answers.includes('unknown') ? 'unknown' : 'yes'
}
