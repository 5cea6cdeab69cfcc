import type { ChangedFile } from '../../../core/source.js'
import type { Settings } from '../../settings.js'
import type { Tree, Trees } from './tree.js'

export interface Place {
  readonly path: string
  readonly line: number
}

/** A type as a language's reader keeps it. Only that language's `mismatch` looks inside. */
export interface WrittenType {
  /** As a message shows it. */
  readonly text: string
}

/** A name under which users reach a symbol. One symbol may have several. */
export interface Export<Type extends WrittenType> {
  readonly name: string
  readonly symbol: ApiSymbol<Type>
  /** The re-exports and declarations that make the name reachable. Deleting one of them removes it too. */
  readonly via?: readonly Place[]
  /** It works, but promises nothing: it is not judged at the base, and is not missing at the head. */
  readonly isHidden?: boolean
  /** Users who take on the owner's `duty` must supply or handle it. */
  readonly isRequired?: boolean
  /** An entry point or a whole package. Its removal is the `package` family's to report. */
  readonly isInManifest?: boolean
  readonly isDeprecated?: boolean
  /** Changes to it, and to its members, are only notices. */
  readonly isExperimental?: boolean
}

/** A module, type, function or value. The comparison skips whatever either side leaves undefined. */
export interface ApiSymbol<Type extends WrittenType> {
  /** In the language's own words: `struct`, `method`, `module`. `name` is for one that could not be resolved. */
  readonly kind: string
  readonly place: Place
  /** By any key that is the same on both sides, inherited ones included. A getter may make them on first use. */
  readonly members?: ReadonlyMap<string, Export<Type>>
  /** Where else members and traits may come from: a macro, a foreign base class. A new one makes a loss a notice. */
  readonly unresolved?: readonly string[]
  /** A source that may supply this member of the base's, and not every kind of member. Its loss is then a notice. */
  readonly sourceFor?: (member: Export<WrittenType>) => string | undefined
  /** Whether it may have a member that the reader cannot list, such as one that a macro's input names. */
  readonly mayHave?: (name: string, lost?: ApiSymbol<WrittenType>) => boolean
  /** Follows a newly required member: "which users' implementations lack". Undefined if users never supply its members. */
  readonly duty?: Consequence
  /** Several are overloads. */
  readonly signatures?: readonly Signature<Type>[]
  /** Whether users write their own, as they do an interface's method, so that the signature may not loosen either. */
  readonly isImplemented?: boolean
  readonly type?: Type
  /** Whether users give values of `type`, receive them, or both, which is the default. */
  readonly direction?: 'in' | 'out' | 'both'
  readonly typeParameters?: readonly TypeParameter<Type>[]
  /** What users may do with it, by key. The text tells of its loss: "no longer implements `Clone`". */
  readonly traits?: ReadonlyMap<string, Consequence>
  /** What users must do to use it, by key. The text tells of its arrival: "is now `unsafe`". */
  readonly requirements?: ReadonlyMap<string, Consequence>
}

export interface Consequence {
  /** Markdown, with users' text in `code` spans. */
  readonly text: string
  readonly isNotice?: boolean
  /** Where it is stated, if not with the symbol. */
  readonly place?: Place
}

export interface Signature<Type extends WrittenType> {
  /** Without the receiver. */
  readonly parameters: readonly Parameter<Type>[]
  readonly result?: Type
}

export interface Parameter<Type extends WrittenType> {
  readonly name: string
  /** How a call passes it. `position` is the default. */
  readonly passedBy?: 'position' | 'name' | 'either'
  /** It takes any number of arguments. */
  readonly isRest?: boolean
  readonly isOptional?: boolean
  /** For a rest parameter, that of each argument. */
  readonly type?: Type
}

export interface TypeParameter<Type extends WrittenType> {
  readonly name: string
  readonly constraint?: Type
  /** It has a default, or calls infer it. */
  readonly isOptional?: boolean
}

/** Why a value of one type does not serve where another is wanted. */
export interface Mismatch {
  /** Something on the way could not be resolved. */
  readonly isNotice?: boolean
  /** The part that differs, as a Markdown clause, for types that are spelled alike. */
  readonly detail?: string
  /** At the head. */
  readonly place?: Place
}

/** One way in which a symbol that both sides have hurts its users. `text` follows the symbol's name. */
export interface ApiDifference extends Consequence {
  /** Tells it from the symbol's other differences, in any two versions: never a line or an old value. */
  readonly key: string
  /** Where the base stated what is lost, if not with the symbol. */
  readonly basePlace?: Place
}

/** What is released as one: a Go module, an npm package, a Python distribution or a crate. */
export interface Package<Type extends WrittenType> {
  /** The changed files that belong to it. */
  readonly files: readonly string[]
  /** What users import from it on one side, by import path. Parts that `files` cannot affect may be left out. */
  read(tree: Tree): Promise<readonly Export<Type>[]>
}

/** A language's reader. Its module exports one as `language`. */
export interface Language<Type extends WrittenType = WrittenType> {
  /**
   * A file's declarations, imports and exports, each as one string without bodies, comments or lines. A change that
   * keeps them all breaks nobody, and nothing more is read. Use `tree.peek`, which reports no fault.
   * Undefined if the file cannot be parsed.
   */
  outline(tree: Tree, path: string): Promise<readonly string[] | undefined>
  /** The packages that own these files and promised something at the base. */
  packages(trees: Trees, files: readonly ChangedFile[], settings: Settings): Promise<Package<Type>[]>
  /** A symbol as users write it, in Markdown, from the names that lead to it. */
  qualify(names: readonly string[]): string
  /** Undefined if `given` serves where `wanted` is. One comes from each side, either way round. */
  mismatch(wanted: Type, given: Type): Mismatch | undefined
  /** Whether only users who turn on something that the base lacked have this new member of `owner`. */
  isOptIn?(member: ApiSymbol<Type>, owner: ApiSymbol<Type>): boolean
  /** Differences that only this language has. */
  differences?(base: ApiSymbol<Type>, head: ApiSymbol<Type>): Iterable<ApiDifference>
}
