import type { Place } from '../../formats/schema/located.js'
import type { Severity } from '../../report.js'

/** Whom a schema binds: those who write a custom resource, send a request, read a response, or write a file. */
export type Role = 'resource' | 'request' | 'response' | 'document'

/**
 * Each kind of difference: how a message says it, and the roles in which it is breaking. Elsewhere it is a notice.
 * The names go into findings' ids, so they must not change.
 */
const KINDS = {
  removed: ['removes', 'resource', 'response'],
  refused: ['no longer accepts', 'document'],
  added: ['adds'],
  untyped: ['stops describing'],
  required: ['now requires', 'resource', 'request'],
  'required-with-default': ['now requires, with a default,', 'request'],
  optional: ['no longer requires', 'response'],
  retyped: ['changes the type of', 'resource', 'request', 'response'],
  'type-narrowed': ['narrows the type of', 'resource', 'request'],
  'type-widened': ['widens the type of', 'response'],
  'enum-added': ['puts an enum on', 'resource', 'request'],
  'enum-narrowed': ['narrows the enum of', 'resource', 'request'],
  'enum-widened': ['widens the enum of'],
  'enum-removed': ['drops the enum of'],
  'enum-replaced': ['puts bounds or a pattern in place of the enum of'],
  tightened: ['tightens the bounds of', 'resource', 'request'],
  loosened: ['loosens the bounds of'],
  'pattern-added': ['puts a pattern on', 'resource', 'request'],
  'pattern-changed': ['edits or drops the pattern of'],
  'pattern-narrowed': ['narrows the pattern of', 'document'],
  nullable: ['allows null in', 'response'],
  'not-nullable': ['no longer allows null in', 'resource', 'request'],
  opened: ['allows unknown fields in'],
  closed: ['no longer allows unknown fields in', 'resource', 'request'],
  pruned: ['starts to prune unknown fields from'],
  'branch-removed': ['removes an alternative from', 'request'],
  'branch-added': ['adds a `oneOf` alternative to', 'response'],
  'any-branch-added': ['adds an `anyOf` alternative to'],
  default: ['changes the default of'],
  format: ['changes the format of'],
  'format-narrowed': ['asks for another format in', 'document'],
  'list-type': ['changes the list or map type of'],
  rules: ['changes the validation rules of'],
  'rule-added': ['puts a first CEL rule on', 'resource'],
  deprecated: ['deprecates'],
  // The rest are about what surrounds a schema.
  withdrawn: ['no longer offers', 'resource', 'request', 'response'],
  dropped: ['drops'],
  'subresource-removed': ['removes the subresource', 'resource'],
  'subresource-added': ['adds the subresource'],
  'short-name-removed': ['drops the short name'],
  scope: ['changes', 'resource'],
  storage: ['moves storage to'],
  'target-removed': ['removes the target of the reference', 'request'],
  unresolved: ['has a reference that cannot be followed:'],
  serialization: ['changes the serialization of'],
  security: ['changes the security of'],
  'operation-id': ['changes the `operationId` of'],
} as const satisfies Record<string, readonly [string, ...Role[]]>

export type Kind = keyof typeof KINDS

export interface SchemaDifference {
  readonly kind: Kind
  /** What changed, such as `spec.ports[].name`. */
  readonly name: string
  /** At the head. */
  readonly place: Place
  /** What it was and is, or the values that came or went: users' text, and part of the finding's id. */
  readonly detail?: readonly string[]
}

/** A difference in what a schema says of its own value. */
export interface KeywordChange {
  readonly kind: Kind
  /** The keyword to point at, if the head has it. */
  readonly keyword: string
  /** A tighter bound that all the base's values already met. */
  readonly excludesNothing?: boolean
  readonly detail?: readonly string[]
}

export function severityOf(kind: Kind, role: Role): Severity {
  const [, ...roles]: readonly string[] = KINDS[kind]
  // A file is held to its schema as a request is.
  return roles.includes(role) || (role === 'document' && roles.includes('request')) ? 'breaking' : 'notice'
}

export function breaksDocuments({ kind }: SchemaDifference): boolean {
  return severityOf(kind, 'document') === 'breaking'
}

export function verbOf(kind: Kind): string {
  return KINDS[kind][0]
}
