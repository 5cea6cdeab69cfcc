import { nameArgument } from '../../data/go-flag-methods.js'
import type { Declarations } from './declarations.js'
import { wrappedName } from './flag-wrappers.js'
import { type Call, callOf, tailOf } from './literals.js'
import { GoStrings, type Piece } from './strings.js'
import { type GoSyntax, type Node, parts } from './syntax.js'
import { type GoValues } from './values.js'

export interface FlagUse {
  readonly name: readonly Piece[]
  readonly line: number
  /** Its variable and its help, as written: they identify a flag whose name is out of sight or has changed. */
  readonly traits: readonly string[]
  /** It is defined through one of the project's own functions. */
  readonly isWrapped?: boolean
}

/** What one file says about command-line flags. */
export interface GoFlags {
  readonly isAboutFlags: boolean
  readonly defined: FlagUse[]
  readonly deprecated: FlagUse[]
  /** Calls of functions in other files that may register flags. `callee` survives the renaming of a variable. */
  readonly registrars: { readonly callee: string; readonly written: string; readonly line: number }[]
  /** Strings through which a flag may be defined indirectly: a helper's arguments, a table's rows, an alias's case. */
  readonly mentions: string[]
  readonly constants: ReadonlyMap<string, readonly Piece[]>
}

/** True of every file that defines, deprecates or registers a flag. */
export const ABOUT_FLAGS =
  /flags?(\/v\d+)?"|Flags?(Set)?\b[({]|FlagSet|MarkDeprecated|NormalizedName|kingpin|VarP?F?\(|(fs|FS|[fF]lags?([sS]et)?)\.[A-Z]\w*\(\s*"/

const FLAG_PACKAGE = /(^|\/)(?!env|feature)[\w-]*flags?(\/v\d+)?$/
const FLAG_SET = /^(\w+\.)*(fs|\w*[fF]lag[sS]et|\w*Flags\(\)|FlagSet\(.*\)|CommandLine)$/
const REGISTERS = /^(add|register|bind|init|install|set_?up|define|attach|configure|with|new)\w*flag|.Flags$/i
/** Functions that take a flag's name, or a flag set, and define nothing. */
const READS =
  /^(get|lookup|changed|is|has|mark|visit|parse|validate|verify|check|bindPFlags?|bindEnv|setDefault)(?![a-z])|Completion|From(Env|Flag)/
const ACCESSES = /^(set|setFlags|bindFlag|flags?|(persistent|local|inherited)Flags|newFlagSet)$/
const LOGS = /^([sf]?print|log|info|warn|warning|error|debug|fatal|with(Values|Fields?|Name))(f|ln|S|w)?$/
const HOLDS_NAMES = /^(Arguments|Conversion|Element|Key|ConstSpec|VarSpec|VarDecl)$/
const LOOKALIKE = /^(Any|Bool|Duration|Float\d*|U?[iI]nt\d*|String|Time)(s|Slice)?$/

export function flagsOf(go: GoSyntax, declarations: Declarations, values: GoValues): GoFlags {
  return new FlagReader(go, declarations, values).found
}

class FlagReader {
  readonly found: GoFlags
  readonly #strings: GoStrings
  readonly #ownFunctions: ReadonlySet<string>
  readonly #hasFlagSets: boolean
  readonly #hasKingpin: boolean
  /** pflag keeps an old name working through a function that normalises names. */
  readonly #hasAliases: boolean
  /** The offsets of strings whose part is known, and which are therefore not mentions. */
  readonly #explained = new Set<number>()
  /** This file's functions that pass a parameter on as a flag's name, with its position. */
  readonly #wrappers = new Map<string, number>()
  readonly #otherCalls: { readonly node: Node; readonly call: Call; readonly onlyReads: boolean }[] = []

  constructor(
    private readonly go: GoSyntax,
    declarations: Declarations,
    private readonly values: GoValues,
  ) {
    const paths = [...go.imports.values()]
    this.#strings = new GoStrings(go, declarations)
    this.#ownFunctions = new Set(go.root.getChildren('FunctionDecl').map((node) => go.text(node.getChild('DefName'))))
    this.#hasFlagSets = paths.some((path) => FLAG_PACKAGE.test(path)) || /Flags\(\)|FlagSet/.test(go.source)
    this.#hasAliases = /Normaliz(e|ation)Func|NormalizedName/.test(go.source)
    this.#hasKingpin = paths.some((path) => path.includes('kingpin'))
    this.found = {
      isAboutFlags: ABOUT_FLAGS.test(go.source),
      defined: [],
      deprecated: [],
      registrars: [],
      mentions: [],
      constants: this.#strings.constants(),
    }

    for (const cursor = go.root.cursor(); cursor.next(); ) {
      // The grammar cannot always tell a call with one argument from a conversion.
      if (cursor.name === 'CallExpr' || cursor.name === 'Conversion') this.#call(cursor.node)
      else if (cursor.name === 'TypedLiteral') this.#urfaveFlag(cursor.node)
      else if (cursor.name === 'String' && !this.#explained.has(cursor.from)) this.#mention(cursor.node)
    }
    if (this.found.isAboutFlags) this.#wrappedFlags()
  }

  #wrappedFlags(): void {
    const ownPosition = ({ receiver, name }: Call): number | undefined =>
      this.go.imports.has(receiver) ? undefined : this.#wrappers.get(name)
    // A wrapper may call another.
    for (const { call } of this.#otherCalls) this.#noteWrapper(call.values[ownPosition(call) ?? -1])
    for (const { node, call, onlyReads } of this.#otherCalls) {
      const position = ownPosition(call) ?? (onlyReads ? undefined : wrappedName(this.go, this.values, call))
      if (position === undefined) continue
      const others = call.values.filter((_, index) => index !== position).map((value) => this.#tail(value))
      const traits = others.filter((text) => /^&|^".{12}/.test(text)).map((text) => text.replace(/^&\w+\./, '&.'))
      this.found.defined.push({ ...this.#use(call.values[position], node, traits), isWrapped: true })
    }
    this.found.defined.sort((a, b) => a.line - b.line)
  }

  #noteWrapper(name: Node | undefined): void {
    if (name?.name !== 'VariableName') return
    const value = this.values.of(name)
    if (typeof value !== 'string' && value.kind === 'parameter' && value.owner)
      this.#wrappers.set(value.owner, value.index)
  }

  #call(node: Node): void {
    const call = callOf(this.go, node)
    if (!call) return
    const { receiver, name: method, values } = call
    const written = receiver ? `${receiver}.${method}` : method
    const position = this.#namePosition(receiver, method, values)
    const verb = method.charAt(0).toLowerCase() + method.slice(1)
    const onlyReads = [READS, ACCESSES, LOGS].some((kind) => kind.test(verb))
    const isPassive = onlyReads || LOOKALIKE.test(method)

    if (position === undefined) this.#otherCalls.push({ node, call, onlyReads })
    else this.#noteWrapper(values[position])

    if (position !== undefined)
      this.found.defined.push(this.#use(values[position], node, this.#traits(values, position)))
    else if (method === 'MarkDeprecated') this.found.deprecated.push(this.#use(values.at(-2), node, []))
    else if (!isPassive && !this.#ownFunctions.has(written)) {
      if (REGISTERS.test(method) || values.some((value) => FLAG_SET.test(this.#tail(value)))) {
        const owner = this.go.imports.get(receiver) ?? receiver.replace(/^\w+/, '')
        this.found.registrars.push({ callee: `${owner}.${method}`, written, line: this.go.line(node) })
      }
    }
    if (position !== undefined || isPassive) for (const { from } of values) this.#explained.add(from)
  }

  /** Which argument is the name, if this call defines a flag. */
  #namePosition(receiver: string, method: string, values: readonly Node[]): number | undefined {
    if (method === 'Flag') return this.#hasKingpin && values.length === 2 ? 0 : undefined
    // A project's own kind of flag: `QuotedVar(flags, &variable, name, …)`.
    if (/.VarP?$/.test(method) && values.length > 3 && FLAG_SET.test(this.#tail(values[0]))) return 2
    const position = nameArgument(method, values.length)
    if (position === undefined || receiver === '') return undefined
    // A wrapper may have the method's name and arity, and the flag's name where the variable belongs.
    if (position === 1 && (values[0]?.name === 'String' || this.#tail(values.at(-1)).startsWith('&'))) return undefined
    const imported = this.go.imports.get(receiver)
    if (imported !== undefined) return FLAG_PACKAGE.test(imported) ? position : undefined
    return this.#hasFlagSets || /flag|fs$/i.test(receiver) || this.#tail(values[0]).startsWith('&')
      ? position
      : undefined
  }

  #traits(values: readonly Node[], position: number): string[] {
    const variable = position > 0 ? [this.#tail(values[position - 1]).replace(/^&\w+\./, '&.')] : []
    return [...variable, this.#tail(values.at(-1))].filter((trait) => trait.replace(/\W/g, '') !== '')
  }

  #urfaveFlag(node: Node): void {
    const [, owner = ''] = /^(\w+)\.\w+Flag$/.exec(this.#tail(node.firstChild)) ?? []
    if (!/\b(urfave|codegangsta|minio)\/cli\b/.test(this.go.imports.get(owner) ?? '')) return
    const elements = parts(node.getChild('LiteralValue')).map(parts)
    const field = (name: string): Node | undefined => elements.find(([key]) => this.#tail(key) === name)?.[1]
    const aliases = parts(field('Aliases')?.getChild('LiteralValue')).map((element) => parts(element)[0])
    const traits = [this.#tail(field('Destination')), this.#tail(field('Usage'))].filter((trait) => trait.length > 2)
    for (const value of [field('Name'), ...aliases].filter((each) => each !== undefined)) {
      this.#explained.add(value.from)
      const use = this.#use(value, value, traits)
      // Version 1 lists a flag's names in one string.
      const names = this.go.string(value)?.split(',')
      const long = names
        ?.map((name) => name.trim())
        .filter((name, index) => name.length > 1 || (index === 0 && !aliases.includes(value)))
      this.found.defined.push(...(long?.map((name) => ({ ...use, name: [name] })) ?? [use]))
    }
  }

  #mention(node: Node): void {
    const text = this.go.string(node) ?? ''
    const place = node.parent?.name ?? ''
    const mayDefine = HOLDS_NAMES.test(place) || (this.#hasAliases && /^(Case|BinaryExp)$/.test(place))
    if (mayDefine && /^\w[\w.-]*$/.test(text)) this.found.mentions.push(text)
  }

  #use(name: Node | undefined, place: Node, traits: readonly string[]): FlagUse {
    return { name: this.#strings.pieces(name), line: this.go.line(place), traits }
  }

  #tail(node: Node | null | undefined): string {
    return tailOf(this.go, node)
  }
}
