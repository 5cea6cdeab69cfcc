import type { Octokit } from '@octokit/rest'
import { z } from 'zod'
import { type Clock, SECOND } from '../core/clock.js'
import { GitHubError } from '../core/errors.js'
import { asGitHubError, graphqlFailure } from './failures.js'
import type { Pacer } from './pacer.js'

/** Probot's client or a plain one, with no retries or throttling of its own. */
export type Client = Pick<Octokit, 'request' | 'graphql'>
export type Params = Readonly<Record<string, unknown>>

const API_VERSION = '2022-11-28'
const TIMEOUT = 30 * SECOND
const BACKOFF = [0.25 * SECOND, SECOND, 4 * SECOND]

interface Response {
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
}

/** Requests to GitHub: paced, retried where that is safe, and parsed into narrow types. */
export class Connection {
  constructor(
    private readonly client: Client,
    private readonly pacer: Pick<Pacer, 'take'>,
    private readonly clock: Clock,
    /** Filled into every route, such as `owner` and `repo`. */
    private readonly scope: Params = {},
  ) {}

  read<Result>(route: string, params: Params, schema: z.ZodType<Result>): Promise<Result> {
    return this.#retrying(async () => parse(schema, (await this.#request(route, params)).data))
  }

  /** Every entry of a REST list. `schema` finds the entries in one page. */
  async list<Entry>(route: string, params: Params, schema: z.ZodType<Entry[]>): Promise<Entry[]> {
    const entries: Entry[] = []
    let next: [string, Params] | undefined = [route, { ...params, per_page: 100 }]
    while (next) {
      const request: [string, Params] = next
      const link: string | undefined = await this.#retrying(async () => {
        const { data, headers } = await this.#request(...request)
        entries.push(...parse(schema, data))
        return /<([^>]+)>;\s*rel="next"/.exec(headers.link ?? '')?.[1]
      })
      next = link === undefined ? undefined : [`GET ${link}`, {}]
    }
    return entries
  }

  write<Result>(
    route: string,
    params: Params,
    schema: z.ZodType<Result>,
    { findLanded }: WriteOptions<Result> = {},
  ): Promise<Result> {
    return this.#retrying(async () => {
      await this.pacer.take()
      return parse(schema, (await this.#request(route, params)).data)
    }, findLanded)
  }

  /** A GraphQL query. Whatever GitHub cannot find comes back as null; any other error rejects. */
  query<Result>(query: string, variables: Params, schema: z.ZodType<Result>): Promise<Result> {
    return this.#retrying(async () => {
      const request = { signal: AbortSignal.timeout(TIMEOUT) }
      const data = await this.client.graphql<unknown>(query, { ...variables, request }).catch((error: unknown) => {
        const partial = graphqlFailure.safeParse(error).data
        const errors = partial?.errors.filter(({ type }) => type !== 'NOT_FOUND')
        if (partial?.data && errors?.length === 0) return partial.data
        throw errors?.length ? asGitHubError({ ...partial, errors }, this.clock.now()) : error
      })
      return parse(schema, data)
    })
  }

  async #request(route: string, params: Params): Promise<Response> {
    const scope = Object.entries(this.scope).filter(([name]) => route.includes(`{${name}}`))
    const response: Response = await this.client.request(route, {
      ...Object.fromEntries(scope),
      ...params,
      headers: { 'x-github-api-version': API_VERSION },
      // A transferred issue redirects to another repository, where nobody asked us to act.
      request: { redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT) },
    })
    if (response.status < 300) return response
    throw new GitHubError(`GitHub answered ${response.status}: it has been moved or renamed`, response.status)
  }

  async #retrying<Result>(
    attempt: () => Promise<Result>,
    findLanded?: () => Promise<Result | undefined>,
  ): Promise<Result> {
    for (let failures = 0; ; failures++) {
      try {
        return await attempt()
      } catch (thrown) {
        const error = asGitHubError(thrown, this.clock.now())
        const backoff = BACKOFF[failures]
        if (!error.isTransient) throw error
        if (backoff !== undefined) await this.clock.sleep(error.retryAfterMs ?? backoff)
        const landed = error.retryAfterMs === undefined ? await findLanded?.() : undefined
        if (landed !== undefined) return landed
        if (backoff === undefined) throw error
      }
    }
  }
}

function parse<Result>(schema: z.ZodType<Result>, data: unknown): Result {
  const parsed = schema.safeParse(data)
  if (parsed.success) return parsed.data
  // Octokit hands over a body that was cut off as if it were whole, so this is worth another try.
  throw new GitHubError(`GitHub's answer was not understood: ${z.prettifyError(parsed.error)}`, 502)
}
