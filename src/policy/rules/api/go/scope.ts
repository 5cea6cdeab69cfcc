import { posix } from 'node:path'
import { groupBy } from '../../../../core/grouping.js'
import { type Expression, UNKNOWN } from '../../../formats/go/expressions.js'
import { type Declaration, type GoFile, parseGoFile } from '../../../formats/go/file.js'
import { isExported } from '../../../formats/go/structs.js'
import { BASIC, STANDARD_LIBRARY } from './standard.js'

/** Aliases that go further than this are a cycle. */
const MAX_STEPS = 20

/** A name may be declared once for each platform. The first is Linux's, if it has one. */
export type Variants = readonly [Declaration, ...Declaration[]]

export interface GoPackage {
  readonly files: readonly GoFile[]
  readonly names: ReadonlyMap<string, Variants>
  /** By the receiver's name as written. */
  readonly methods: ReadonlyMap<string, readonly Declaration[]>
  /** A changed file could not be read, and may declare anything. */
  readonly isPartial: boolean
}

export function packageOf(all: readonly GoFile[], isPartial = false): GoPackage {
  const rank = ({ systems }: GoFile): number => (systems.includes('linux') ? 0 : systems.length > 0 ? 1 : 2)
  const files = all.filter(({ name }) => name !== 'main').sort((a, b) => rank(a) - rank(b))
  const declarations = files.flatMap((file) => file.declarations)
  const methods = declarations.filter(({ receiver }) => receiver)
  const others = declarations.filter(({ receiver }) => !receiver)
  return {
    files,
    names: groupBy(others, ({ name }) => name),
    methods: groupBy(methods, ({ receiver }) => receiver?.name ?? ''),
    isPartial,
  }
}

/** Under homes that start with a slash, as no directory of a repository does. */
const STANDARD = new Map<string, GoPackage>(
  Array.from(STANDARD_LIBRARY, ([path, source]) => {
    return [`/${path}`, packageOf([parseGoFile(`package standard\n${source}\n`, `/${path}/standard.go`)])] as const
  }),
)

/** Resolves names among the packages of one module that have been read, on one side of the change. */
export class Scope {
  /** By directory. */
  readonly packages = new Map<string, GoPackage>()
  /** By key, what each type that users cannot name has been seen to become. */
  readonly successors = new Map<string, string>()
  /** The other side. */
  opposite: Scope = this

  constructor(
    readonly side: 'base' | 'head',
    readonly root: string,
    readonly modulePath: string,
  ) {}

  importPath(directory: string): string {
    return posix.join(this.modulePath, posix.relative(`/${this.root}`, `/${directory}`))
  }

  /** The directory of a name's package; for one outside the module, a slash and its import path. */
  homeOf({ from, home = '', name = '' }: Expression): string {
    if (from === undefined) {
      const isBuiltin = BASIC.test(name) || /^(any|byte|rune|error|comparable)$/.test(name)
      return isBuiltin && !this.packageAt(home)?.names.has(name) ? '/builtin' : home
    }
    const rest = `${from}/`.startsWith(`${this.modulePath}/`) ? from.slice(this.modulePath.length) : undefined
    return rest === undefined || !this.modulePath ? `/${from}` : posix.join(this.root, `.${rest}`)
  }

  packageAt(home: string): GoPackage | undefined {
    return this.packages.get(home) ?? STANDARD.get(home)
  }

  /** The same on both sides, whatever the file calls the package. */
  keyOf(name: Expression): string {
    return `${this.homeOf(name)}.${name.name}`
  }

  find(name: Expression): Declaration | undefined {
    return name.form === 'name' ? this.packageAt(this.homeOf(name))?.names.get(name.name ?? '')?.[0] : undefined
  }

  /** Users cannot write its name, so only its members matter to them. */
  isUnnameable(name: Expression): boolean {
    const home = this.homeOf(name)
    if (name.form !== 'name' || home.startsWith('/')) return false
    return !isExported(name.name ?? '') || isInternal(home)
  }

  /** What an alias stands for. */
  resolve(type: Expression): Expression {
    return this.#follow(type, ['alias'])
  }

  /** Still a name if its declaration is not known. */
  underlying(type: Expression): Expression {
    return this.#follow(type, ['alias', 'type'])
  }

  /** Of a function, variable or constant. */
  typeOf({ type, value }: Declaration): Expression {
    return type ?? (value ? this.#infer(value, { steps: MAX_STEPS * 5 }) : UNKNOWN)
  }

  #infer(value: Expression, budget: { steps: number }): Expression {
    const [first = UNKNOWN] = value.parts
    if (budget.steps-- <= 0) return UNKNOWN
    if (value.form === 'untyped') return value
    if (value.form === 'literal') return first
    if (value.form === 'operation') {
      const operands = value.parts.map((operand) => this.#infer(operand, budget))
      const widest = operands.find(({ name }) => /^(float|complex)/.test(name ?? ''))
      return operands.find(({ form }) => form !== 'untyped') ?? widest ?? operands[0] ?? UNKNOWN
    }
    const found = this.find(value.form === 'call' ? first : value)
    if (found?.kind === 'function' && found.typeParameters?.length) return UNKNOWN
    if (value.form !== 'call') return found?.type ?? (found?.value ? this.#infer(found.value, budget) : UNKNOWN)
    if (found?.kind === 'function') return found.type?.parts[1]?.parts[0] ?? UNKNOWN
    const isType = found ? /type|alias/.test(found.kind) : BASIC.test(first.name ?? '') || first.form === '[]'
    return isType && !found?.typeParameters?.length ? first : UNKNOWN
  }

  #follow(start: Expression, kinds: readonly string[]): Expression {
    let type = start
    for (let step = 0; step < MAX_STEPS; step++) {
      const found = this.find(type)
      if (!found?.type || !kinds.includes(found.kind)) return type
      type = instantiate(found.type, type.parts)
    }
    return UNKNOWN
  }
}

export function isInternal(directory: string): boolean {
  return /(^|\/)internal(\/|$)/.test(directory)
}

/** Puts type arguments in place of type parameters. */
export function instantiate(type: Expression, given: readonly Expression[]): Expression {
  if (given.length === 0) return type
  if (type.form === 'parameter') return { ...(given[Number(type.name)] ?? UNKNOWN), label: type.label }
  return { ...type, parts: type.parts.map((part) => instantiate(part, given)) }
}

export function nameOf({ name, file }: Declaration): Expression {
  return { form: 'name', name, text: name, home: posix.dirname(file.path), parts: [] }
}

/** Less one pointer. */
export function pointee(type: Expression): Expression {
  return type.form === '*' ? (type.parts[0] ?? UNKNOWN) : type
}
