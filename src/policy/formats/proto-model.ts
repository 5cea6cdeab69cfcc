// What a .proto file says about the wire, alike for proto2, proto3 and editions.

export interface ProtoFile {
  readonly path: string
  /** Empty if it has none. */
  readonly package: string
  readonly packageLine: number
  readonly isDeprecated: boolean
  readonly imports: readonly { readonly path: string; readonly isPublic: boolean }[]
  /** Nested ones too. */
  readonly definitions: readonly Definition[]
}

export interface Declaration {
  readonly name: string
  readonly line: number
  readonly isDeprecated: boolean
}

/** A definition's `name` lacks the package: `Outer.Inner`. */
export type Definition = Message | Enum | Service | Extension

export interface Message extends Declaration {
  readonly kind: 'message'
  readonly members: readonly Field[]
  readonly reserved: Reserved
}

export interface Enum extends Declaration {
  readonly kind: 'enum'
  readonly members: readonly Member[]
  readonly byName: ReadonlyMap<string, Member>
  readonly reserved: Reserved
}

export interface Service extends Declaration {
  readonly kind: 'service'
  readonly rpcs: readonly Rpc[]
}

export interface Extension extends Declaration {
  readonly kind: 'extension'
  readonly extendee: TypeName
  readonly field: Field
}

/** A field, or an enum's value. */
export interface Member extends Declaration {
  readonly number: number
}

export interface Field extends Member {
  readonly label: 'singular' | 'required' | 'repeated'
  /** For a map, the type of its values. */
  readonly type: TypeName
  readonly mapKey: string | undefined
  readonly oneof: string | undefined
  readonly default: string | undefined
  /** If its type is a message, that is encoded as a group. */
  readonly isDelimited: boolean
}

export interface Rpc extends Declaration {
  readonly request: Payload
  readonly response: Payload
}

export interface Payload {
  readonly type: TypeName
  readonly isStream: boolean
}

/** A type as written, and the message in which it is written, if any. */
export interface TypeName {
  readonly text: string
  readonly scope: string
}

/** Both ends are included. */
export type NumberRange = readonly [number, number]

export interface Reserved {
  readonly ranges: readonly NumberRange[]
  readonly names: readonly string[]
}

/** `name` within a package or a message, either of which may be empty. */
export function qualified(scope: string, name: string): string {
  return scope && name ? `${scope}.${name}` : scope || name
}

/** `a.b` for `a.b.c`, and empty for `a`. */
export function parentOf(name: string): string {
  return name.slice(0, Math.max(name.lastIndexOf('.'), 0))
}
