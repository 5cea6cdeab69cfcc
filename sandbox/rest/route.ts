import type { Caller } from '../credentials.js'
import { type ApiRequest, found, HttpError, type Reply } from '../exchange.js'
import type { Hub } from '../hub.js'
import type { Item } from '../item.js'
import type { Repository } from '../repository.js'

export interface Call extends ApiRequest {
  readonly hub: Hub
  readonly caller: Caller
  /** A `:name` or `*name` of the route's path. */
  readonly param: (name: string) => string
}

/** Keyed by method and path: `:name` takes one segment, `*name` the rest. */
export type Routes = Record<string, (call: Call) => Reply>

export function repoOf({ hub, param, kind }: Call): Repository {
  const repo = found(hub.repository(param('owner'), param('repo')))
  if (repo.archived && kind === 'write') throw new HttpError(403, 'Repository was archived so is read-only.')
  return repo
}

export function itemOf(call: Call): Item {
  return found(repoOf(call).item(Number(call.param('number'))))
}

export function ok(body: unknown): Reply {
  return { status: 200, body }
}

export function created(body: unknown): Reply {
  return { status: 201, body }
}

export function invalid(field: string, code = 'invalid'): HttpError {
  return new HttpError(422, 'Validation Failed', { errors: [{ field, code }] })
}

/** One page of a list, with a Link header if there is another. */
export function page<T>({ url }: Call, all: readonly T[], wrap: (rows: T[]) => unknown = (rows) => rows): Reply {
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100)
  const number = Number(url.searchParams.get('page') ?? 1)
  const next = new URL(url)
  next.searchParams.set('page', String(number + 1))
  return {
    ...ok(wrap(all.slice((number - 1) * size, number * size))),
    headers: number * size < all.length ? { link: `<${next.href}>; rel="next"` } : {},
  }
}

/** Refuses to pass over a field that the sandbox would not act on. */
export function fieldsOf<T extends object>({ body }: Call, ...known: (keyof T & string)[]): Partial<T> {
  const unknown = Object.keys(body).filter((key) => !known.some((name) => name === key))
  if (unknown.length > 0) throw new Error(`unknown fields: ${unknown.join(', ')}`)
  return body as Partial<T>
}
