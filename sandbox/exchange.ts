import type { Json } from './model.js'

export interface ApiRequest {
  readonly method: string
  readonly url: URL
  /** A GraphQL query is a read; `auth` is what the App asks in its own name. */
  readonly kind: 'read' | 'write' | 'auth'
  readonly token: string
  readonly body: Json
}

export interface Reply {
  readonly status: number
  readonly body?: unknown
  /** In place of `body`, for JSON that `JSON.stringify` cannot write. */
  readonly json?: string
  readonly headers?: Record<string, string>
}

export type Handler = (request: ApiRequest) => Promise<Reply>

/** An error that GitHub itself would answer with. Any other error is something that the sandbox does not support. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly details: Json = {},
  ) {
    super(message)
  }
}

export function found<T>(value: T | undefined): T {
  if (value === undefined) throw new HttpError(404, 'Not Found')
  return value
}

/** The method and path, as in `POST /repos/acme/ship/issues/1/labels`. */
export function describeRequest({ method, url }: ApiRequest): string {
  return `${method} ${url.pathname}`
}
