import type { Definition, Module } from './crates.js'
import type { Exports } from './exports.js'
import type { Item } from './items.js'
import { namespaceOf } from './names.js'
import { type TypeSyntax, UNIT } from './type-syntax.js'

/** A type with its paths resolved. A function's own type parameter is an `impl`, and its owner's is a `parameter`. */
export interface RustType {
  readonly form: string
  readonly text: string
  readonly args: readonly RustType[]
  /** For a `path`, the name under which it is declared. */
  readonly name?: string
  readonly synonyms?: ReadonlySet<string>
  readonly target?: Definition
  /** Its module, if it is in the standard library. */
  readonly std?: string
  /** The exported alias that it was written as. */
  readonly alias?: RustType
  /** Users cannot write its name. */
  readonly isPrivate?: boolean
}

export interface Scope {
  readonly module: Module
  /** Type parameters, and `Self`. */
  readonly given: ReadonlyMap<string, RustType>
}

const MAX_PARTS = 500
const PRELUDE =
  /^([iuf](8|16|32|64|128|size)|bool|char|str|String|Vec|Box|Option|Result|Clone|Copy|Send|Sync|Sized|Unpin|Drop|Default|Debug|Hash|(Partial)?(Eq|Ord)|Fn(Mut|Once)?|As(Ref|Mut)|(Try)?(From|Into)|(Into|From|DoubleEnded|ExactSize)?Iterator|Extend|To(String|Owned)|Future)$/
export const UNKNOWN_TYPE: RustType = { form: 'unknown', text: '_', args: [] }

export function isTypeOrTrait({ kind }: Item): boolean {
  return /^(struct|enum|union|trait)$/.test(kind)
}

export function partsOf(type: RustType): RustType[] {
  return [type, ...type.args.flatMap(partsOf)]
}

export class Types {
  #parts = 0
  /** An `impl` block's methods come one after another, and repeat their types. */
  #last: { readonly scope: Scope; readonly types: Map<TypeSyntax, RustType> } | undefined

  constructor(readonly exports: Exports) {}

  resolve(type: TypeSyntax, scope: Scope): RustType {
    if (this.#last?.scope !== scope) this.#last = { scope, types: new Map() }
    this.#parts = 0
    const resolved = this.#last.types.get(type) ?? this.#resolve(type, scope)
    this.#last.types.set(type, resolved)
    return resolved
  }

  /** The scope inside an item. `as` says what each of its type parameters stands for. */
  within(outer: Scope, { generics }: Item, as: 'parameter' | 'impl' | 'unknown'): Scope {
    if (!generics) return outer
    const scopeWith = (types: readonly (readonly [string, RustType])[]): Scope => ({
      module: outer.module,
      given: new Map([...outer.given, ...types]),
    })
    const bare = scopeWith(generics.parameters.map(({ name }) => [name, UNKNOWN_TYPE]))
    return scopeWith(
      generics.parameters.map(({ name, bounds, fallback }) => {
        // What `Uri: TryFrom<T>` asks of `T` is not among its bounds.
        const isAsked = generics.others.some((other) =>
          other.bounds.some(({ args }) => args.some(({ text }) => text === name)),
        )
        if (as === 'impl' && isAsked) return [name, UNKNOWN_TYPE]
        const args = as === 'impl' ? bounds : as === 'parameter' && fallback ? [fallback] : []
        return [name, { form: as, text: name, args: args.map((each) => this.resolve(each, bare)) }]
      }),
    )
  }

  /** The type that an item declares. With no arguments, it stands for any. */
  declaredBy(target: Definition, args: readonly RustType[] = [], text = target.item.name): RustType {
    const { name } = target.item
    const [synonyms, isPrivate] = [this.exports.synonymsOf(name), !this.exports.isNameable(target.item)]
    return { form: 'path', text, args, name, target, synonyms, isPrivate }
  }

  #resolve({ form, path = [], args: written, text }: TypeSyntax, scope: Scope): RustType {
    // Aliases that name one another can grow without end.
    if (++this.#parts > MAX_PARTS) return { ...UNKNOWN_TYPE, text }
    const args = written.map((arg) => this.#resolve(arg, scope))
    if (form !== 'path') return { form, text, args }
    const given = scope.given.get(path[0] ?? '')
    if (given) this.#parts += partsOf(given).length
    if (given) return { ...(path.length === 1 ? given : UNKNOWN_TYPE), text }

    const found = this.exports.names.resolve(scope.module, path).filter((each) => namespaceOf(each) !== 'macro')
    const targets = found.flatMap(({ target }) => (target && isTypeOrTrait(target.item) ? [target] : []))
    const [{ target, path: outside = path } = {}] = found
    const isAmbiguous = new Set(found.map((each) => each.target?.item.name ?? each.path?.at(-1))).size > 1
    if (isAmbiguous) return { ...UNKNOWN_TYPE, text }
    if (targets[0]) return this.declaredBy(targets[0], args, text)
    if (target?.item.kind === 'type alias' && found.every((each) => each.target === target)) {
      return { ...this.#expand(target, args), text }
    }
    const name = outside.at(-1) ?? ''
    if (target && !PRELUDE.test(name)) return { ...UNKNOWN_TYPE, text }
    const isStd = /^(std|core|alloc)$/.test(outside[1] ?? '') && outside[0] === '' && !name.startsWith('c_')
    const std = isStd ? outside.at(-2) : outside.length === 1 && PRELUDE.test(name) ? '' : undefined
    const type = { form, text, args, name, std, synonyms: this.exports.synonymsOf(name) }
    if (name !== 'Result' || (std !== 'io' && std !== 'fmt')) return type
    const error = { form, text: '', args: [], name: 'Error', std }
    return { ...type, std: '', args: [args[0] ?? { ...UNIT, args: [] }, error] }
  }

  #expand(alias: Definition, args: readonly RustType[]): RustType {
    const { item, module } = alias
    if (!item.type) return UNKNOWN_TYPE
    const given = new Map<string, RustType>()
    for (const [at, { name, fallback }] of (item.generics?.parameters ?? []).entries()) {
      given.set(name, args[at] ?? (fallback ? this.#resolve(fallback, { module, given }) : UNKNOWN_TYPE))
    }
    const type = this.#resolve(item.type, { module, given })
    return this.exports.isPromised(item) ? { ...type, alias: this.declaredBy(alias, args) } : type
  }
}
