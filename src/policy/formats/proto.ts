import { FormatError } from './format-error.js'
import {
  type Declaration,
  type Definition,
  type Field,
  type Member,
  type NumberRange,
  type Payload,
  type ProtoFile,
  qualified,
  type Reserved,
  type Rpc,
} from './proto-model.js'
import { MAX_DEPTH, parseStatements, type Statement } from './proto-statements.js'

// The grammar is at protobuf.dev/reference/protobuf/edition-2023-spec, beside those of proto2 and proto3.

const MAX_NAME_LENGTH = 300
const MAX_FIELD_NUMBER = 2 ** 29 - 1
const MAX_ENUM_NUMBER = 2 ** 31 - 1

const TYPE = String.raw`(?:\. ?)?\w+(?: ?\. ?\w+)*`
const INTEGER = String.raw`(?:- ?)?(?:0[xX][\da-fA-F]+|\d+)`
const PAYLOAD = String.raw`\( (stream )?(${TYPE}) \)`
const PACKAGE = new RegExp(`^package (${TYPE})$`)
const EXTEND = new RegExp(`^extend (${TYPE})$`)
const FIELD = new RegExp(
  String.raw`^(?:(optional|required|repeated) )?(?:map < (\w+) , (${TYPE}) >|(${TYPE})) (\w+) = (${INTEGER})$`,
)
const VALUE = new RegExp(String.raw`^(\w+) = (${INTEGER})$`)
const RANGE = new RegExp(`^(${INTEGER})(?: to (${INTEGER}|max))?$`)
const RPC = new RegExp(String.raw`^rpc (\w+) ${PAYLOAD} returns ${PAYLOAD}$`)

/** Other tools use the extension .proto too. */
export function looksLikeProto(text: string): boolean {
  return /\b(syntax|edition)\s*=\s*["']|\b(message|enum|service|extend)\s+[\w.]+\s*[{/]/.test(text)
}

export function parseProto(text: string, path: string): ProtoFile {
  const { body = [], options } = parseStatements(text)
  const reader = new DefinitionReader(options)
  const imports: ProtoFile['imports'][number][] = []
  let [name, packageLine] = ['', 1]
  for (const statement of body) {
    const [, modifier, imported] = /^import (public |weak |option )?"(.*)"$/.exec(statement.text) ?? []
    if (imported !== undefined) {
      imports.push({ path: imported, isPublic: modifier === 'public ' })
    } else if (statement.text.startsWith('package ')) {
      name = bounded(match(PACKAGE, statement, 'a package')[1]?.replaceAll(' ', '') ?? '', statement)
      packageLine = statement.line
    } else if (!/^(syntax|edition) = "\w+"$/.test(statement.text) && !reader.define(statement, '')) {
      throw unexpected(statement, 'a definition')
    }
  }
  const isDeprecated = options.get('deprecated') === 'true'
  return { path, package: name, packageLine, isDeprecated, imports, definitions: reader.definitions }
}

/** Decimal, hexadecimal or octal. */
export function parseInteger(text: string): bigint | undefined {
  const [, minus, digits] = /^(- ?)?(0x[\da-f]{1,20}|0[0-7]{0,30}|[1-9]\d{0,30})$/i.exec(text) ?? []
  return digits === undefined ? undefined : BigInt(digits.replace(/^0(?=\d)/, '0o')) * (minus ? -1n : 1n)
}

class DefinitionReader {
  readonly definitions: Definition[] = []

  constructor(private readonly fileOptions: ReadonlyMap<string, string>) {}

  /** False if the statement defines nothing. */
  define(statement: Statement, scope: string): boolean {
    const { text, body } = statement
    if (!body) return false
    const [, kind, own = ''] = /^(?:export |local )?(message|enum|service) (\w+)$/.exec(text) ?? []
    const declaration = declared(qualified(scope, own), statement)
    if (kind === 'message') this.#message(declaration, body)
    else if (kind === 'service') this.definitions.push({ ...declaration, kind, rpcs: body.map(rpcOf) })
    else if (kind === 'enum') this.#enum(declaration, body)
    else if (text.startsWith('extend ')) this.#extend(statement, scope)
    else return false
    return true
  }

  #message(declaration: Declaration, body: readonly Statement[]): void {
    const members: Field[] = []
    this.definitions.push({ ...declaration, kind: 'message', members, reserved: reservedIn(body, MAX_FIELD_NUMBER) })
    for (const statement of body) {
      const oneof = statement.body && /^oneof (\w+)$/.exec(statement.text)?.[1]
      if (oneof) {
        for (const member of statement.body ?? []) members.push(this.#field(member, declaration.name, oneof))
      } else if (!isReserved(statement) && !/^extensions \d[^=]*$/.test(statement.text)) {
        if (!this.define(statement, declaration.name)) members.push(this.#field(statement, declaration.name))
      }
    }
  }

  #enum(declaration: Declaration, body: readonly Statement[]): void {
    const members = body.filter((statement) => !isReserved(statement)).map(valueOf)
    const byName = new Map(members.map((member) => [member.name, member]))
    this.definitions.push({
      ...declaration,
      kind: 'enum',
      members,
      byName,
      reserved: reservedIn(body, MAX_ENUM_NUMBER),
    })
  }

  #extend(statement: Statement, scope: string): void {
    const extendee = { text: match(EXTEND, statement, 'an extension')[1]?.replaceAll(' ', '') ?? '', scope }
    for (const member of statement.body ?? []) {
      const field = this.#field(member, scope)
      this.definitions.push({ ...declared(qualified(scope, field.name), member), kind: 'extension', extendee, field })
    }
  }

  #field(statement: Statement, scope: string, oneof?: string): Field {
    const [, label, mapKey, mapValue, type = mapValue, name = '', number = ''] = match(FIELD, statement, 'a field')
    const { body, options } = statement
    if (body && type !== 'group') throw unexpected(statement, 'a definition')
    if (body) this.#message(declared(qualified(scope, name), statement), body)
    const feature = (key: string): string | undefined => options.get(key) ?? this.fileOptions.get(key)
    const isRequired = label === 'required' || feature('features.field_presence') === 'LEGACY_REQUIRED'
    return {
      ...declared(body ? name.toLowerCase() : name, statement),
      number: integerOf(number, statement),
      label: label === 'repeated' || mapKey ? 'repeated' : isRequired ? 'required' : 'singular',
      type: { text: bounded(body ? name : (type?.replaceAll(' ', '') ?? ''), statement), scope },
      mapKey,
      oneof,
      default: options.get('default'),
      isDelimited: body !== undefined || (!mapKey && feature('features.message_encoding') === 'DELIMITED'),
    }
  }
}

function valueOf(statement: Statement): Member {
  const [, name = '', number = ''] = match(VALUE, statement, "an enum's value")
  return { ...declared(name, statement), number: integerOf(number, statement) }
}

function rpcOf(statement: Statement): Rpc {
  const [, name = '', ...payloads] = match(RPC, statement, 'an RPC')
  const payload = ([stream, type = '']: readonly string[]): Payload => ({
    type: { text: type.replaceAll(' ', ''), scope: '' },
    isStream: stream !== undefined,
  })
  return { ...declared(name, statement), request: payload(payloads), response: payload(payloads.slice(2)) }
}

function isReserved({ text }: Statement): boolean {
  return text.startsWith('reserved ') && !text.includes(' = ')
}

function reservedIn(body: readonly Statement[], max: number): Reserved {
  const [ranges, names]: [NumberRange[], string[]] = [[], []]
  for (const statement of body.filter(isReserved)) {
    for (const item of statement.text.slice('reserved '.length).split(' , ')) {
      const [, start, end = start] = RANGE.exec(item) ?? []
      if (start && end) ranges.push([integerOf(start, statement), end === 'max' ? max : integerOf(end, statement)])
      else if (/^(".*"|\w+)$/.test(item)) names.push(item.replaceAll('"', ''))
      else throw unexpected(statement, 'a list of reserved numbers or names')
    }
  }
  return { ranges, names }
}

function declared(name: string, statement: Statement): Declaration {
  const isDeprecated = statement.options.get('deprecated') === 'true'
  return { name: bounded(name, statement), line: statement.line, isDeprecated }
}

/** Resolving a type takes a step for each part of the names around it. */
function bounded(name: string, { line }: Statement): string {
  if (name.length <= MAX_NAME_LENGTH && name.split('.').length <= MAX_DEPTH) return name
  throw new FormatError(`a name is past the limit of ${MAX_NAME_LENGTH} characters or ${MAX_DEPTH} parts`, line)
}

function integerOf(text: string, statement: Statement): number {
  const value = Number(parseInteger(text))
  if (Math.abs(value) <= MAX_ENUM_NUMBER + 1) return value
  throw new FormatError(`${text} is not a valid number`, statement.line)
}

function match(pattern: RegExp, statement: Statement, expected: string): RegExpExecArray {
  const found = statement.text.length <= 4 * MAX_NAME_LENGTH ? pattern.exec(statement.text) : null
  if (!found) throw unexpected(statement, expected)
  return found
}

function unexpected({ text, line }: Statement, expected: string): FormatError {
  return new FormatError(`expected ${expected}, not: ${text}`, line)
}
