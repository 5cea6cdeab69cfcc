import type { Octokit } from '@octokit/rest'
import { z } from 'zod'
import { type Clock, SECOND } from '../../core/clock.js'
import { GitHubError, OutdatedError, Postponed, RateLimitLow } from '../../core/errors.js'
import { asGitHubError, graphqlFailure } from './failures.js'
import { refusedFields, withoutFields } from './optional-fields.js'
import type { Pacer } from './pacer.js'
import type { RateLimit } from './rate-limit.js'

/** Probot's client or a plain one, with no retries or throttling of its own. */
export type Client = Pick<Octokit, 'request' | 'graphql' | 'auth'>
export type Params = Readonly<Record<string, unknown>>

const API_VERSION = '2022-11-28'
const TIMEOUT = 30 * SECOND
const BACKOFF = [0.25 * SECOND, SECOND, 4 * SECOND]
/** An event that would wait longer gives up its place, and is tried again. */
const MAX_WAIT = 5 * SECOND

interface RestResponse {
  readonly status: number
  readonly headers: { readonly link?: string }
  readonly data: unknown
}

export interface WriteOptions<Result> {
  /**
   * For a write that must not happen twice. After a failure that may have come after the write landed,
   * this looks for its result, and the write is repeated only if there is none.
   */
  readonly findLanded?: () => Promise<Result | undefined>
  /** For a write that rests on a fresh read. Held up for longer than this, it rejects with an `OutdatedError`. */
  readonly maxDelay?: number
}

export interface ConnectionOptions {
  readonly pacer: Pick<Pacer, 'take'>
  readonly clock: Clock
  readonly rateLimit: RateLimit
  readonly onResponse?: (response: { readonly method: string; readonly status: number }) => void
  /** Whether a failure that may pass rejects with `Postponed`, for a caller that will run the event again. */
  readonly canPostpone?: boolean
  /** Whether a spent budget rejects with `RateLimitLow`, for a caller that would rather say what it lacks than wait. */
  readonly stopsAtLimit?: boolean
  /** Shared between connections, so that a process learns of each only once. */
  readonly missingFields?: Set<string>
  /** Filled into every route, such as `owner` and `repo`. */
  readonly scope?: Params
}

export interface QueryOptions {
  /** For a caller that would rather ask for less than try again: a query that GitHub cuts off rejects at once. */
  readonly canShrink?: boolean
  /** A longer answer is dropped unparsed, and rejects with an error that `isTooLong`. */
  readonly maxBytes?: number
}

const TOO_LONG = 413

export function isTooLong(error: unknown): boolean {
  return error instanceof GitHubError && error.status === TOO_LONG
}

/** GitHub gives a query ten seconds. */
export function isCutOff(error: unknown): boolean {
  return error instanceof GitHubError && (error.status === 502 || error.status === 504)
}

/** Requests to GitHub: paced, retried where that is safe, and parsed into narrow types. */
export class Connection {
  constructor(
    private readonly client: Client,
    private readonly options: ConnectionOptions,
  ) {}

  read<Result>(route: string, params: Params, schema: z.ZodType<Result>): Promise<Result> {
    return this.#retrying(async () => parse(schema, (await this.#request(route, params)).data))
  }

  /** For an answer of megabytes. Octokit's parser looks for large integers, which holds the thread many times longer. */
  readLarge<Result>(route: string, params: Params, schema: z.ZodType<Result>): Promise<Result> {
    return this.#retrying(async () => {
      const { data } = await this.#request(route, params, { parseSuccessResponseBody: false })
      return parse(schema, await new Response(z.instanceof(ReadableStream).parse(data)).json())
    })
  }

  /** The entries of a REST list, in whole pages until there are `enough`. `schema` finds the entries in one page. */
  async list<Entry>(route: string, params: Params, schema: z.ZodType<Entry[]>, enough = Infinity): Promise<Entry[]> {
    const entries: Entry[] = []
    for await (const page of this.pages(route, params, schema)) if (entries.push(...page) >= enough) break
    return entries
  }

  /** The same list, for a caller that may stop early. */
  async *pages<Entry>(route: string, params: Params, schema: z.ZodType<Entry[]>): AsyncGenerator<Entry[]> {
    let next: [string, Params] | undefined = [route, { ...params, per_page: 100 }]
    while (next) {
      const request: [string, Params] = next
      const { entries, link } = await this.#retrying(async () => {
        const { data, headers } = await this.#request(...request)
        return { entries: parse(schema, data), link: /<([^>]+)>;\s*rel="next"/.exec(headers.link ?? '')?.[1] }
      })
      yield entries
      next = link === undefined ? undefined : [`GET ${link}`, {}]
    }
  }

  write<Result>(
    route: string,
    params: Params,
    schema: z.ZodType<Result>,
    options: WriteOptions<Result> = {},
  ): Promise<Result> {
    return this.#paced(async () => parse(schema, (await this.#request(route, params)).data), options)
  }

  /** A write that only GraphQL offers. */
  mutate<Result>(
    mutation: string,
    variables: Params,
    schema: z.ZodType<Result>,
    options: WriteOptions<Result> = {},
  ): Promise<Result> {
    return this.#paced(
      async () => parse(schema, await this.client.graphql(mutation, { ...variables, request: this.#transport() })),
      options,
    )
  }

  #paced<Result>(
    send: () => Promise<Result>,
    { findLanded, maxDelay = Infinity }: WriteOptions<Result>,
  ): Promise<Result> {
    const { pacer, clock } = this.options
    const deadline = clock.now() + maxDelay
    return this.#retrying(
      async () => {
        await pacer.take()
        if (clock.now() > deadline) throw new OutdatedError()
        return send()
      },
      { findLanded },
    )
  }

  /** A GraphQL query. Whatever GitHub cannot find comes back as null; any other error rejects. */
  query<Result>(
    query: string,
    variables: Params,
    schema: z.ZodType<Result>,
    { canShrink, maxBytes }: QueryOptions = {},
  ): Promise<Result> {
    return this.#retrying(
      async () => {
        const data = await this.#graphql(query, variables, maxBytes)
        if (data === TOO_LONG) throw new GitHubError(`GitHub's answer is over ${maxBytes} bytes`, TOO_LONG)
        return parse(schema, data)
      },
      { isFinal: (error) => Boolean(canShrink) && isCutOff(error) },
    )
  }

  async #graphql(query: string, variables: Params, maxBytes?: number): Promise<unknown> {
    const { missingFields = new Set<string>(), clock } = this.options
    for (;;) {
      const sent = withoutFields(query, missingFields)
      try {
        return await this.client.graphql<unknown>(sent, { ...variables, request: this.#transport(maxBytes) })
      } catch (error) {
        const partial = graphqlFailure.safeParse(error).data
        const errors = partial?.errors.filter(({ type }) => type !== 'NOT_FOUND')
        if (partial?.data && errors?.length === 0) return partial.data
        // What is left may be more than nothing, and yet less than this query costs.
        if (partial && !partial.headers['retry-after'] && errors?.some(({ type }) => type === 'RATE_LIMITED'))
          this.options.rateLimit.observe(new Headers({ ...partial.headers, 'x-ratelimit-remaining': '0' }))
        const refused = refusedFields(sent, errors ?? [])
        if (refused.length === 0) throw errors?.length ? asGitHubError({ ...partial, errors }, clock.now()) : error
        for (const name of refused) missingFields.add(name)
      }
    }
  }

  #transport(maxBytes?: number): { signal: AbortSignal; fetch: typeof fetch } {
    return {
      signal: AbortSignal.timeout(TIMEOUT),
      fetch: async (...request) => {
        const response = await fetch(...request)
        this.options.rateLimit.observe(response.headers)
        this.options.onResponse?.({ method: request[1]?.method ?? 'GET', status: response.status })
        return maxBytes === undefined || !response.ok ? response : within(maxBytes, response)
      },
    }
  }

  async #request(route: string, params: Params, extra: Params = {}): Promise<RestResponse> {
    const scope = Object.entries(this.options.scope ?? {}).filter(([name]) => route.includes(`{${name}}`))
    const response: RestResponse = await this.client.request(route, {
      ...Object.fromEntries(scope),
      ...params,
      headers: { 'x-github-api-version': API_VERSION },
      // A transferred issue redirects to another repository, where nobody asked us to act.
      request: { redirect: 'manual', ...this.#transport(), ...extra },
    })
    if (response.status < 300) return response
    throw new GitHubError(`GitHub answered ${response.status}: it has been moved or renamed`, response.status)
  }

  async #retrying<Result>(
    attempt: () => Promise<Result>,
    { findLanded, isFinal }: WriteOptions<Result> & { isFinal?: (error: GitHubError) => boolean } = {},
  ): Promise<Result> {
    const { clock, rateLimit } = this.options
    let isTokenFresh = false
    for (let failures = 0; ; failures++) {
      await this.#waitOutRateLimit()
      try {
        return await attempt()
      } catch (thrown) {
        let error = asGitHubError(thrown, clock.now())
        if (error.status === 401 && !isTokenFresh) {
          const refreshed = await this.#refreshToken()
          isTokenFresh = refreshed === true
          if (isTokenFresh) continue
          if (refreshed instanceof GitHubError) error = refreshed
        }
        if (!error.isTransient || isFinal?.(error)) throw error

        const backoff = BACKOFF[failures]
        if (error.retryAfterMs !== undefined) {
          rateLimit.holdUntil(clock.now() + error.retryAfterMs)
        } else {
          if (backoff !== undefined) await clock.sleep(backoff)
          const landed = await findLanded?.()
          if (landed !== undefined) return landed
        }
        if (backoff === undefined) throw this.options.canPostpone ? new Postponed(error) : error
      }
    }
  }

  /** Once GitHub has told one request to wait, all of the installation's do: pressing on risks a ban. */
  async #waitOutRateLimit(): Promise<void> {
    const { clock, rateLimit, canPostpone, stopsAtLimit } = this.options
    if (stopsAtLimit && rateLimit.heldUntil > clock.now() && !(await rateLimit.hasSpare(clock)))
      throw new RateLimitLow()
    const wait = rateLimit.heldUntil - clock.now()
    if (wait <= 0) return
    if (canPostpone && wait > MAX_WAIT)
      throw new Postponed(new GitHubError("GitHub's rate limit is reached", 429, wait))
    await clock.sleep(wait)
  }

  /** An installation's token can expire or be revoked while it is cached. Any other kind cannot be renewed. */
  async #refreshToken(): Promise<boolean | GitHubError> {
    try {
      const renewed: unknown = await this.client.auth({ type: 'installation', refresh: true })
      return z.object({ installationId: z.number() }).safeParse(renewed).success
    } catch (error) {
      const wasRequest = z.object({ status: z.number() }).safeParse(error).success
      return wasRequest && asGitHubError(error, this.options.clock.now())
    }
  }
}

/** Octokit would log a rejection as a failed request, so an answer that is too long is replaced by a mark. */
async function within(maxBytes: number, response: Response): Promise<Response> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length
    if (size > maxBytes) return Response.json({ data: TOO_LONG })
    chunks.push(chunk)
  }
  return new Response(Buffer.concat(chunks), response)
}

function parse<Result>(schema: z.ZodType<Result>, data: unknown): Result {
  const parsed = schema.safeParse(data)
  if (parsed.success) return parsed.data
  // Octokit hands over a body that was cut off as if it were whole, so this is worth another try.
  throw new GitHubError(`GitHub's answer was not understood: ${z.prettifyError(parsed.error)}`, 502)
}
