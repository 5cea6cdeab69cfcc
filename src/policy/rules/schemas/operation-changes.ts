import { code } from '../../../core/text.js'
import { child, isTrue, itemsOf, type Located, type Place, textOf } from '../../formats/schema/located.js'
import { type Parameter, type Payload, requestOf, responsesOf } from '../../formats/schema/messages.js'
import type { Operation } from '../../formats/schema/openapi.js'
import { Schema } from '../../formats/schema/schema.js'
import { SchemaComparison } from './comparison.js'
import type { Kind } from './differences.js'
import type { ScopedDifference } from './findings.js'

type Direction = 'request' | 'response'
/** One for each direction, kept across a document so that a shared schema is reported once. */
export type Comparisons = Readonly<Record<Direction, SchemaComparison>>

export function newComparisons(): Comparisons {
  return { request: new SchemaComparison('request'), response: new SchemaComparison('response') }
}

/** What changed between two revisions of one operation. */
export function operationChanges(base: Operation, head: Operation, comparisons: Comparisons): ScopedDifference[] {
  const comparison = new OperationComparison(base, head, comparisons)
  comparison.outline()
  comparison.request()
  comparison.responses()
  return comparison.found
}

class OperationComparison {
  readonly found: ScopedDifference[] = []

  constructor(
    private readonly base: Operation,
    private readonly head: Operation,
    private readonly comparisons: Comparisons,
  ) {}

  outline(): void {
    const { base, head } = this
    const note = (kind: Kind, key: string, detail?: string): void =>
      this.#note('request', kind, '', child(head.entry, key) ?? head.entry, detail)
    if (becomesDeprecated(base.entry, head.entry)) note('deprecated', 'deprecated')
    const [wasId = 'none', id = 'none'] = [base, head].map(({ entry }) => textOf(child(entry, 'operationId')))
    if (wasId !== id) note('operation-id', 'operationId', `${wasId} → ${id}`)
    if (securityOf(base) !== securityOf(head)) note('security', 'security')
  }

  request(): void {
    const [was, is] = [requestOf(this.base), requestOf(this.head)]
    const isKnown = was.isKnown && is.isKnown
    const { entry } = this.head
    this.#parameters('request', '', was.parameters, is.parameters, isKnown ? entry : undefined)
    if (was.body && is.body) this.#content('request', 'body', was.body, is.body)
    if (!isKnown) return
    if (was.body && !is.body) this.#note('request', 'withdrawn', 'body', entry)
    else if (is.body?.isRequired && !was.body?.isRequired) this.#note('request', 'required', 'body', is.body.entry)
    else if (is.body && !was.body) this.#note('request', 'added', 'body', is.body.entry)
    else if (is.body && was.body?.isRequired && !is.body.isRequired) {
      this.#note('request', 'optional', 'body', is.body.entry)
    }
  }

  responses(): void {
    const [was, is] = [responsesOf(this.base), responsesOf(this.head)]
    const place = child(this.head.entry, 'responses') ?? this.head.entry
    for (const [status, before] of was) {
      const after = is.get(status) ?? is.get(`${status[0]}XX`)
      if (!after) {
        const isSpelledOut = status === '2XX' && [...is.keys()].some((other) => other.startsWith('2'))
        this.#note('response', status.startsWith('2') && !isSpelledOut ? 'withdrawn' : 'dropped', status, place)
      } else if (before.isKnown && after.isKnown) {
        this.#parameters('response', `${status} `, before.headers, after.headers, after.entry)
        this.#content('response', `${status} body`, before, after)
      }
    }
    for (const [status, { entry }] of is) if (!was.has(status)) this.#note('response', 'added', status, entry)
  }

  /** With no `owner` to report them on, some parameters are unknown, and none is called new or gone. */
  #parameters(
    direction: Direction,
    prefix: string,
    was: ReadonlyMap<string, Parameter>,
    is: ReadonlyMap<string, Parameter>,
    owner: Place | undefined,
  ): void {
    for (const id of new Set([...was.keys(), ...is.keys()])) {
      const [before, after] = [was.get(id), is.get(id)]
      const name = `${prefix}${(before ?? after)?.name}`
      const note = (kind: Kind, place: Place): void => this.#note(direction, kind, name, place)
      if (before && after) {
        this.#schemas(direction, name, before.schema, after.schema)
        if (becomesDeprecated(before.entry, after.entry)) note('deprecated', after.entry)
        if (styleOf(before) !== styleOf(after) && this.base.api.isSwagger === this.head.api.isSwagger) {
          note('serialization', after.entry)
        }
      }
      // A path parameter is there, and required, whether or not it is declared so.
      if (!owner || id.startsWith('path ')) continue
      const place = child(after?.entry, 'required') ?? after?.entry ?? owner
      if (!after) note(before?.isRequired ? 'removed' : 'dropped', place)
      else if (after.isRequired && !before?.isRequired) note('required', place)
      else if (!before) note('added', after.entry)
      else if (before.isRequired && !after.isRequired) note('optional', place)
    }
  }

  #content(direction: Direction, name: string, was: Payload, is: Payload): void {
    const unmatched = new Set(is.content.values())
    const detailed = new Map(Array.from(is.content.keys(), (type) => [type.split(';')[0], type]))
    for (const [type, before] of was.content) {
      // Parameters may come or go, but one version of a type is not another.
      const bare = type.split(';')[0] ?? type
      const covering = [type, bare, detailed.get(type) ?? type, `${type.split('/')[0]}/*`, '*/*', ''].map((range) =>
        is.content.get(range),
      )
      // Where the base named no type, or promised only a range, the head may be more exact.
      const isVague = type === '' || (direction === 'response' && type.endsWith('/*'))
      const exact = isVague ? (is.content.get('application/json') ?? [...is.content.values()][0]) : undefined
      const after = covering.find((media) => media !== undefined) ?? exact
      if (after) {
        unmatched.delete(after)
        this.#schemas(direction, name, before.schema, after.schema)
      } else {
        this.#note(direction, 'withdrawn', name, is.entry, type)
      }
    }
    for (const [type, media] of is.content) {
      if (unmatched.has(media)) this.#note(direction, 'added', name, media.entry, type)
    }
  }

  #schemas(direction: Direction, part: string, was: Located | undefined, is: Located | undefined): void {
    const name = `${this.base.name} ${part}`
    if (was && is) {
      const base = new Schema([{ ...was, name }], this.base.api.context)
      const head = new Schema([{ ...is, name }], this.head.api.context)
      for (const difference of this.comparisons[this.#roleOf(direction)].differences(base, head)) {
        const isShared = !difference.name.startsWith(name)
        const where = isShared ? ` in the ${direction} of ${code(this.head.name)}` : ''
        this.found.push({ ...difference, role: this.#roleOf(direction), scope: direction, where })
      }
    } else if (was || is) {
      this.#note(direction, is ? 'added' : 'untyped', part, is ?? this.head.entry)
    }
  }

  /** A webhook's request is read by the API's users, and its response is written by them. */
  #roleOf(direction: Direction): Direction {
    if (!this.base.isWebhook) return direction
    return direction === 'request' ? 'response' : 'request'
  }

  #note(direction: Direction, kind: Kind, part: string, { path, line }: Place, detail?: string): void {
    const { budget } = this.head.api.context
    const name = budget.read(`${this.base.name} ${part}`.trimEnd())
    budget.spend(30)
    const role = this.#roleOf(direction)
    this.found.push({
      kind,
      name,
      role,
      scope: direction,
      where: '',
      place: { path, line },
      detail: detail ? [detail] : [],
    })
  }
}

function becomesDeprecated(base: Located, head: Located): boolean {
  return isTrue(child(head, 'deprecated')) && !isTrue(child(base, 'deprecated'))
}

function styleOf({ entry, name }: Parameter): string {
  const stated = textOf(child(entry, 'style') ?? child(entry, 'collectionFormat'))
  const style = stated === 'csv' || !stated ? (/^(query|cookie) /.test(name) ? 'form' : 'simple') : stated
  const explode = child(entry, 'explode')
  return `${style} ${explode ? isTrue(explode) : style === 'form'}`
}

/** What the operation asks for, with the definitions of those schemes. */
function securityOf({ entry, api }: Operation): string {
  const { budget } = api.context
  const schemes = child(child(api.root, 'components'), 'securitySchemes') ?? child(api.root, 'securityDefinitions')
  const requirements = itemsOf(child(entry, 'security') ?? child(api.root, 'security')).map(({ node }) => {
    const names = node.kind === 'map' ? [...node.entries.keys()].sort() : []
    const kinds = names.map((name) =>
      ['type', 'in', 'name', 'scheme'].map((key) => textOf(child(child(schemes, name), key))),
    )
    return budget.read(`${budget.canonical(node)} ${kinds.join()}`)
  })
  return requirements.sort().join()
}
