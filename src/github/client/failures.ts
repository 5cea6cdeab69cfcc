import { z } from 'zod'
import { MINUTE, SECOND } from '../../core/clock.js'
import { GitHubError, messageOf } from '../../core/errors.js'
import { fullName, type Repo } from '../../core/item.js'

const headers = z.record(z.string(), z.coerce.string())
type Headers = z.output<typeof headers>

const restFailure = z.object({
  response: z.object({
    status: z.number(),
    headers,
    data: z
      .object({
        message: z.string(),
        errors: z.array(z.object({ message: z.string().optional(), code: z.string().optional() })).catch([]),
      })
      .catch({ message: '', errors: [] }),
  }),
})

export const graphqlFailure = z.object({
  headers,
  data: z.unknown().optional(),
  errors: z.array(
    z.object({ type: z.string().optional(), message: z.string(), path: z.array(z.unknown()).optional() }),
  ),
})

const GRAPHQL_STATUS: Readonly<Record<string, number>> = {
  NOT_FOUND: 404,
  FORBIDDEN: 403,
  RATE_LIMITED: 429,
  // Like one that runs out of time, such a query may pass when it asks for less.
  RESOURCE_LIMITS_EXCEEDED: 502,
}

/** Turns whatever Octokit throws into a `GitHubError` that holds no request, and so no token. */
export function asGitHubError(error: unknown, now: number): GitHubError {
  if (error instanceof GitHubError) return error

  const rest = restFailure.safeParse(error).data?.response
  if (rest) {
    const details = rest.data.errors.map((detail) => detail.message ?? detail.code ?? '')
    const message = [rest.data.message, ...details].filter(Boolean).join(': ')
    return refusal(rest.status, message, rest.headers, now)
  }

  const graphql = graphqlFailure.safeParse(error).data
  const first = graphql?.errors[0]
  if (graphql && first) {
    // A query that GitHub gave up on comes back as a 200 whose error has no type.
    const status =
      GRAPHQL_STATUS[first.type ?? ''] ?? (/something went wrong|time.?out/i.test(first.message) ? 502 : 422)
    return refusal(/rate limit/i.test(first.message) ? 429 : status, first.message, graphql.headers, now)
  }

  return new GitHubError(`GitHub could not be reached: ${messageOf(error)}`, 0)
}

function refusal(status: number, message: string, headers: Headers, now: number): GitHubError {
  const needed = status === 403 ? headers['x-accepted-github-permissions'] : undefined
  const hint = needed && /not accessible/i.test(message) ? ` (it needs the permission ${needed})` : ''
  const text = `GitHub answered ${status}${message ? `: ${message}` : ''}${hint}`
  return new GitHubError(text, status, rateLimitWait(status, message, headers, now))
}

/** A 403 is also how GitHub refuses a missing permission or an archived repository, so the status alone says little. */
function rateLimitWait(status: number, message: string, headers: Headers, now: number): number | undefined {
  if (status !== 403 && status !== 429) return undefined
  const retryAfter = Number(headers['retry-after'])
  if (retryAfter >= 0) return retryAfter * SECOND
  const reset = Number(headers['x-ratelimit-reset']) * SECOND
  if (headers['x-ratelimit-remaining'] === '0' && reset > 0) return Math.max(reset - now, 0) + SECOND
  return status === 429 || /rate limit|abuse detection/i.test(message) ? MINUTE : undefined
}

export function noSuchRepository(repo: Repo): GitHubError {
  return new GitHubError(`there is no repository ${fullName(repo)}, or this token cannot see it`, 404)
}
