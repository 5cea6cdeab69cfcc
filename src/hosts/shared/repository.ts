import { Octokit } from '@octokit/rest'
import { z } from 'zod'
import type { BulkRepository } from '../../core/backlog.js'
import { systemClock } from '../../core/clock.js'
import { GitHubError, UsageError } from '../../core/errors.js'
import type { Repo } from '../../core/item.js'
import type { Client } from '../../github/client/connection.js'
import { Gateway } from '../../github/gateway.js'
import { apiUrl, type Environment, variable, writesPerMinute } from './environment.js'

const ignore = (): void => {}

export function parseRepository(argument: string): Repo {
  const [, owner, name] = /^([\w-]+)\/(?!\.\.?$)([\w.-]+)$/.exec(argument) ?? []
  if (!owner || !name) throw new UsageError(`"${argument}" is not a repository: write it as OWNER/REPO`)
  return { owner, name }
}

export function userToken(env: Environment): string | undefined {
  const name = ['GITHUB_TOKEN', 'GH_TOKEN'].find((candidate) => variable(env, candidate))
  const token = name && variable(env, name)
  // The error that fetch would raise quotes the header, token and all.
  if (token && /[^!-~]/.test(token)) {
    throw new UsageError(`${name} holds a space, a line end or the like: set it to the token alone`)
  }
  return token
}

export function requiredToken(env: Environment): string {
  const token = userToken(env)
  if (!token) throw new UsageError('set GITHUB_TOKEN (or GH_TOKEN) to a token that can read the repository')
  return token
}

export function createClient(auth: string | undefined, env: Environment): Client {
  // Octokit would print each failed request, even one that is then retried.
  const log = { debug: ignore, info: ignore, warn: ignore, error: ignore }
  const client = new Octokit({ auth, baseUrl: apiUrl(env), userAgent: 'plimsoll', log })
  client.hook.after('request', (response) => refuseWebPage(response, env))
  client.hook.error('request', (error) => {
    refuseWebPage('response' in error ? error.response : undefined, env)
    throw error
  })
  return client
}

/** The API itself sends pages only for outages and rate limits, which have other statuses. */
const webPage = z.object({
  status: z.literal([200, 404, 405, 406, 422]),
  headers: z.object({ 'content-type': z.string().startsWith('text/html') }),
  data: z.string().min(1),
})

function refuseWebPage(response: unknown, env: Environment): void {
  const page = webPage.safeParse(response).data
  if (!page) return
  const fix = 'check GITHUB_API_URL, which is https://api.github.com, or https://HOST/api/v3 for Enterprise Server'
  // Never as a 404, which callers take for "no such thing". A 200 may be a proxy's passing trouble.
  const status = page.status === 200 ? 502 : 406
  throw new GitHubError(`${new URL(apiUrl(env)).host} answered with an HTML page, not as an API: ${fix}`, status)
}

/** Opens `OWNER/REPO` with the user's token. Whatever the command line writes is bulk work. */
export function openRepository(argument: string, env: Environment): BulkRepository {
  const repo = parseRepository(argument)
  return new Gateway(writesPerMinute(env), systemClock).openInBulk(createClient(requiredToken(env), env), repo)
}
