import type { ApiSymbol, Consequence, Export, Place, WrittenType } from '../model.js'
import {
  type Ancestor,
  ancestorOf,
  basesOf,
  type Declared,
  EMPTY_BASE,
  ENUM_BASE,
  isFrozen,
  isWellKnown,
  lineageOf,
  otherDecorators,
  WELL_KNOWN_MEMBER,
} from './classes.js'
import type { Binding, Class } from './declarations.js'
import type { Names } from './names.js'

export interface PythonSymbol extends ApiSymbol<WrittenType> {
  readonly binding?: Binding
  /** A module's `__all__`. */
  readonly listed?: ReadonlySet<string>
  readonly heritage?: Heritage
}

interface Heritage {
  /** Those that users can name. */
  readonly bases: readonly Ancestor[]
  readonly lineage: readonly Ancestor[]
  /** What the other side's class is on this one. */
  counterpart(other: Declared): Ancestor
}

export type Members = Map<string, Export<WrittenType>>

export interface ClassContext {
  readonly names: Names
  readonly isHead: boolean
  isPromised(name: string): boolean
  membersOf(symbol: ClassSymbol): Members
}

/** It works out each fact when asked, so that tens of thousands of classes take little memory. */
export class ClassSymbol implements PythonSymbol {
  readonly kind: string
  readonly binding: Class
  readonly lineage: readonly Ancestor[]

  constructor(
    private readonly declared: Declared,
    readonly place: Place,
    private readonly context: ClassContext,
  ) {
    this.binding = declared.binding
    this.lineage = lineageOf(declared, context.names).slice()
    const isEnum = this.#foreign.some((base) => ENUM_BASE.test(base))
    this.kind = basesOf(declared, context.names).includes('Protocol') ? 'protocol' : isEnum ? 'enum' : 'class'
  }

  get members(): Members {
    return this.context.membersOf(this)
  }

  get unresolved(): string[] {
    if (!this.context.isHead) return this.#lesserSources
    return [
      ...this.#foreign.filter((base) => !isWellKnown(base)),
      ...(this.#classes.some(({ binding }) => binding.makes === 'any') ? ['__getattr__'] : []),
      ...(this.lineage.includes(undefined) ? this.binding.bases : []),
      ...this.#lesserSources,
    ]
  }

  sourceFor({ name, symbol }: Export<WrittenType>): string | undefined {
    return symbol.kind === 'method' && !name.startsWith('__') ? undefined : this.#lesserSources[0]
  }

  /** Unless they are new, these may stand in for a value or an operator, and hardly for a method. */
  get #lesserSources(): string[] {
    return [
      ...this.#classes.flatMap(({ name, binding }) => (binding.makes === 'values' ? [`${name}.__getattr__`] : [])),
      ...otherDecorators(this.binding).map((decorator) => `@${decorator}`),
    ]
  }

  mayHave(name: string): boolean {
    return (
      this.#classes.some(({ binding }) => binding.mentioned.includes(name)) ||
      (WELL_KNOWN_MEMBER.test(name) && this.#foreign.some((base) => !EMPTY_BASE.test(base)))
    )
  }

  get duty(): Consequence | undefined {
    if (this.lineage.includes(undefined)) return undefined
    return { text: `which users' ${this.kind === 'protocol' ? 'implementations' : 'subclasses'} lack` }
  }

  get requirements(): Map<string, Consequence> {
    const frozen = isFrozen(this.binding) || this.lineage.includes('NamedTuple')
    return new Map(frozen ? [['frozen', { text: 'is now frozen' }]] : [])
  }

  get heritage(): Heritage {
    return this
  }

  get bases(): Ancestor[] {
    const { context } = this
    return basesOf(this.declared, context.names).filter(
      (base) => typeof base !== 'object' || context.isPromised(base.name),
    )
  }

  counterpart({ source, name }: Declared): Ancestor {
    return ancestorOf(this.context.names.member(source.name, name))
  }

  get #classes(): Declared[] {
    return this.lineage.filter((each) => typeof each === 'object')
  }

  get #foreign(): string[] {
    return this.lineage.filter((each) => typeof each === 'string')
  }
}
