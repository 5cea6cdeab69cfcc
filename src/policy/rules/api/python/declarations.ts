import type { Signature, WrittenType } from '../model.js'

/** What a docstring or a decorator says of a name. */
export interface Marks {
  readonly isDeprecated?: boolean
  readonly isExperimental?: boolean
  /** Not meant for users, though it has no underscore. */
  readonly isInternal?: boolean
}

interface Bound extends Marks {
  readonly line: number
  /** Bound only under `if TYPE_CHECKING`. */
  readonly isTypeOnly?: boolean
}

export interface Import extends Bound {
  readonly kind: 'import'
  /** As written, with its leading dots. Empty for a name that `__getattr__` serves. */
  readonly module: string
  /** Undefined for the module itself. */
  readonly name?: string
  /** `x as x`. */
  readonly isExplicit?: boolean
  /** The functions and classes of its `__init__.py` use it. */
  readonly isUsed?: boolean
}

export interface Callable extends Bound {
  readonly kind: 'function'
  readonly signatures: readonly Signature<WrittenType>[]
  /** Undefined for a plain function that may return something to await. */
  readonly isAsync: boolean | undefined
  /** Those that may change the signature, as written. */
  readonly decorators: readonly string[]
  readonly needsInstance: boolean
  readonly isAbstract: boolean
  readonly isOverload: boolean
}

export interface Property extends Bound {
  readonly kind: 'property'
  /** Undefined for a cached one, which can be set only as any attribute can. */
  readonly isWritable: boolean | undefined
  readonly isAbstract: boolean
}

export interface Value extends Bound {
  readonly kind: 'value'
  /** The dotted name that is all of its value. */
  readonly alias?: string
  /** A number, string or collection, which nobody can call. */
  readonly isLiteral?: boolean
  /** How a generated constructor would take it. */
  readonly parameter?: { readonly isOptional: boolean; readonly isKeywordOnly: boolean; readonly alias?: string }
}

export interface Class extends Bound {
  readonly kind: 'class'
  /** Dotted names, or the text of whatever else stands there. */
  readonly bases: readonly string[]
  readonly metaclass: string | undefined
  readonly decorators: readonly string[]
  readonly members: ReadonlyMap<string, Binding>
  /** Whatever its code reaches through `self`, which instances must have from somewhere. */
  readonly mentioned: readonly string[]
  /** What it makes at run time: values that it looks up, or any attribute. */
  readonly makes: 'values' | 'any' | undefined
}

export type Binding = Import | Callable | Property | Value | Class

export interface ExportList {
  /** With their lines. */
  readonly names: ReadonlyMap<string, number>
  /** Dotted names of modules whose own `__all__` it takes in. */
  readonly modules: readonly string[]
  /** Part of it is computed. */
  readonly isPartial: boolean
}

/** What is kept of one file. */
export interface Module extends Marks {
  readonly bindings: ReadonlyMap<string, Binding>
  readonly stars: readonly Import[]
  readonly all: ExportList | undefined
  /** Set if it has a `__getattr__` or writes to its own globals: the names that it quotes, and so may serve. */
  readonly quoted: ReadonlySet<string> | undefined
  /** What may serve names that it does not even quote. */
  readonly dynamic: string | undefined
}
