import { code } from '../../../../core/text.js'
import { type Expression, type Marks, UNKNOWN } from '../../../formats/go/expressions.js'
import type { Declaration, GoHeader } from '../../../formats/go/file.js'
import { isExported } from '../../../formats/go/structs.js'
import type { Export, Place } from '../model.js'
import { Recent } from '../recent.js'
import { PackageTooLarge, type Tree } from '../tree.js'
import { type Members, membersOf } from './members.js'
import type { GoType } from './mismatch.js'
import { nameOf, type Scope, type Variants } from './scope.js'
import { aliasDifferences, embeddingDifferences, isSealed, lostMembers, typeFacts } from './types.js'
import { consequences, type GoSymbol, memberSymbol, valueSymbol } from './values.js'

/** Starts the name of a type that users reach only through another symbol. */
export const EXPOSED = '\0'
const EXPERIMENTAL_DIRECTORY = /(^|\/)(v\d+alpha\d*|alpha|exp|experimental|unstable)(\/|$)/
const MAX_STEPS = 100
const MAX_EXPOSED = 1000
/** Embedding multiplies them. */
const MAX_MEMBERS = 100_000

type Entry = Export<GoType>

/** Makes the symbols of one side. */
export class Symbols {
  readonly #types = new Map<Declaration, GoSymbol>()
  readonly #recent = new Recent()

  #memberCount = 0
  #exposedCount = 0

  constructor(
    private readonly scope: Scope,
    private readonly tree: Tree,
  ) {}

  package(directory: string): Entry[] {
    const found = this.scope.packages.get(directory)
    const file = found?.files.find(({ systems }) => systems.length > 0)
    const name = this.scope.importPath(directory)
    const place = { path: file?.path ?? directory, line: file?.line ?? 1 }
    if (!found || (!file && !found.isPartial)) return []
    // A member is met first in the type that declares it, and only then in those that embed that type.
    const embeds = ([{ type }]: Variants): number =>
      Number(type?.parts.some(({ form }) => form === 'embedded') ?? false)
    const exported = [...found.names.values()].filter(([each]) => isExported(each.name))
    const symbol: GoSymbol = {
      kind: 'package',
      place,
      members: new Map(
        exported
          .sort((a, b) => embeds(a) - embeds(b) || (a[0].name < b[0].name ? -1 : 1))
          .map((each) => [each[0].name, this.#entry(each)]),
      ),
      mayHave: (member) => this.#mayDeclare(directory, member),
      requirements: file && consequences([`name ${file.name}`, `is now named ${code(file.name)}`]),
    }
    const isExperimental =
      EXPERIMENTAL_DIRECTORY.test(directory) || found.files.some(({ marks }) => marks?.isExperimental)
    const isDeprecated = found.files.some(({ marks }) => marks?.isDeprecated)
    const via = found.files.map(({ path, line }) => ({ path, line }))
    return [{ name, symbol, via, isExperimental, isDeprecated, isHidden: file && found.files.every(isUnpromised) }]
  }

  #mayDeclare(directory: string, name: string): boolean {
    const found = this.scope.packages.get(directory)
    return found !== undefined && (found.isPartial || found.files.some(({ unparsed }) => unparsed.has(name)))
  }

  #entry(variants: Variants): Entry {
    const [declaration] = variants
    const { kind, name, file, line, marks } = declaration
    const isType = kind === 'type' || kind === 'alias'
    const symbol = isType ? this.#named(declaration) : valueSymbol(this.scope, declaration)
    const systems = ['linux', 'darwin', 'windows'].filter((each) =>
      variants.some(({ file }) => file.systems.includes(each)),
    )
    const traits = consequences(
      ...systems.map((each) => [each, `is no longer declared for ${code(each)}`, true] as const),
    )
    const whole = extended(symbol, { traits: new Map([...(symbol.traits ?? []), ...traits]) })
    return {
      name,
      symbol: isType ? whole : this.#exposing(whole, this.scope.typeOf(declaration)),
      via: [{ path: file.path, line }],
      ...flags(file, marks),
    }
  }

  /** An exported type or alias. */
  #named(declaration: Declaration): GoSymbol {
    const { scope } = this
    if (declaration.kind === 'type') return this.#type(declaration)
    const target = scope.resolve(declaration.type ?? UNKNOWN)
    const found = scope.find(target)
    const place = { path: declaration.file.path, line: declaration.line }
    // Where users can name the target, a change to it is reported there.
    const isJudgedHere = scope.side === 'head' || target.form !== 'name' || scope.isUnnameable(target)
    const isKnown = target.form !== 'unknown' && (found !== undefined || target.form !== 'name')
    const symbol = isJudgedHere && isKnown ? this.#type(declaration) : undefined
    return {
      ...(symbol ?? { kind: 'type', traits: consequences(['type', 'is no longer a type']) }),
      place,
      declaration,
      differences: (head) => [...aliasDifferences(scope, declaration, head), ...(symbol?.differences?.(head) ?? [])],
    }
  }

  #type(declaration: Declaration): GoSymbol {
    const known = this.#types.get(declaration)
    if (known) return known
    const { scope } = this
    const type = nameOf(declaration)
    const all = membersOf(scope, type)
    if ((this.#memberCount += all.byName.size) > MAX_MEMBERS) throw new PackageTooLarge(`${MAX_MEMBERS} members`)
    const homes = [type, scope.resolve(type)].map((each) => scope.homeOf(each))
    const symbol = withMembers(
      this.#recent.keep(() => this.#members(declaration, all)),
      {
        ...typeFacts(scope, declaration, all),
        unresolved: all.unresolved,
        mayHave: (name) =>
          name.startsWith(EXPOSED) ||
          homes.some((home) => this.#mayDeclare(home, name)) ||
          lostMembers(scope, type, all).has(name),
        differences: (head) => embeddingDifferences(scope, declaration, all, head),
      },
    )
    this.#types.set(declaration, symbol)
    return symbol
  }

  #members(declaration: Declaration, all: Members): Map<string, Entry> {
    const underlying = this.scope.underlying(nameOf(declaration))
    const isInterface = underlying.form === 'interface'
    const own = [...all.byName.values()].filter(({ kind, through }) => kind === 'method' && through.length === 0)
    const owner = {
      isImplemented: isInterface && !isSealed(all) && !declaration.marks?.mayGrow,
      isUsedByPointer: own.filter(({ needsPointer }) => needsPointer).length > own.length / 2,
    }
    const place = { path: declaration.file.path, line: declaration.line }
    const staysDefined = declaration.kind === 'type' && this.scope.opposite.find(nameOf(declaration))?.kind === 'type'
    const members = this.#exposed(isInterface || underlying.form === 'struct' ? UNKNOWN : underlying, place)
    for (const [name, member] of all.byName) {
      if (!isExported(name) && !isInterface) continue
      const marked = flags(member.file, member.marks)
      // Most of a large package's methods are the same on both sides, and need only be there.
      const path = member.file?.path ?? ''
      const isSame =
        staysDefined &&
        member.kind === 'method' &&
        member.through.length === 0 &&
        !this.tree.isChanged(path) &&
        !this.#mentionsUnnameable(member.type)
      members.set(name, {
        name,
        symbol: isSame
          ? { kind: 'method', place: { path, line: member.line } }
          : this.#exposing(memberSymbol(this.scope, member, owner), member.type),
        via: member.through,
        isRequired: isInterface,
        ...marked,
        isHidden: marked.isHidden || !isExported(name),
      })
    }
    return members
  }

  #mentionsUnnameable(type: Expression): boolean {
    return this.scope.isUnnameable(type) || type.parts.some((part) => this.#mentionsUnnameable(part))
  }

  /** Gives a value, as its members, the types that it hands to users. */
  #exposing(symbol: GoSymbol, type: Expression): GoSymbol {
    // The comparison starts from the base, where most values expose nothing.
    if (this.scope.side === 'base' && this.#exposed(type, symbol.place).size === 0) return symbol
    return withMembers(
      this.#recent.keep(() => this.#exposed(type, symbol.place)),
      { mayHave: () => true, ...symbol },
    )
  }

  /** By position in the type, so that one may be renamed, or give way to an exported one. */
  #exposed(whole: Expression, place: Place): Map<string, Entry> {
    const { scope } = this
    const entries = new Map<string, Entry>()
    let steps = MAX_STEPS
    const visit = (written: Expression, key: string): void => {
      if (steps-- <= 0) return
      const type = scope.resolve(written)
      const found = scope.find(type)
      const isHidden = !scope.isUnnameable(written) || !scope.isUnnameable(type)
      if (type.form === 'name' && (!isHidden || scope.side === 'head')) {
        const name = `${EXPOSED}${type.name}`
        if (found?.kind === 'type') {
          if (!isHidden && !this.#types.has(found) && ++this.#exposedCount > MAX_EXPOSED) return
          const marked = flags(found.file, found.marks)
          entries.set(key, { name, symbol: this.#type(found), ...marked, isHidden: isHidden || marked.isHidden })
        } else if (scope.homeOf(type) === '/builtin') {
          entries.set(key, { name, isHidden: true, symbol: { kind: 'type', place, members: new Map() } })
        }
      }
      const parts = type.form === 'func' ? type.parts.slice(1) : type.parts
      for (const [at, part] of parts.entries()) visit(part, type.form === '*' ? key : `${key}.${at}`)
    }
    visit(whole, EXPOSED)
    return entries
  }
}

/** Members are made when they are asked for, since types form cycles and long chains. */
function withMembers(make: () => Map<string, Entry>, symbol: GoSymbol): GoSymbol {
  return Object.defineProperty(symbol, 'members', { get: make, enumerable: true })
}

/** A spread would make the members, and keep them. */
function extended(symbol: GoSymbol, more: Partial<GoSymbol>): GoSymbol {
  return Object.defineProperties(
    { kind: symbol.kind, place: symbol.place },
    { ...Object.getOwnPropertyDescriptors(symbol), ...Object.getOwnPropertyDescriptors(more) },
  )
}

/** What a generator writes follows its source, and a file that needs a build tag is not there by default. */
function isUnpromised({ isGenerated, systems }: GoHeader): boolean {
  return isGenerated || systems.length === 0
}

function flags(
  file: GoHeader | undefined,
  marks: Marks | undefined,
): Pick<Entry, 'isHidden' | 'isDeprecated' | 'isExperimental'> {
  return {
    isHidden: file && isUnpromised(file),
    isDeprecated: marks?.isDeprecated,
    isExperimental: marks?.isExperimental,
  }
}
