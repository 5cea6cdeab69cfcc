import { Octokit } from '@octokit/rest'
import type { BulkRepository } from '../../core/backlog.js'
import { systemClock } from '../../core/clock.js'
import { UsageError } from '../../core/errors.js'
import type { Repo } from '../../core/item.js'
import type { Client } from '../../github/connection.js'
import { Gateway } from '../../github/gateway.js'
import { apiUrl, type Environment, variable, writesPerMinute } from '../environment.js'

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

export function createClient(auth: string | undefined, env: Environment): Client {
  // Octokit would print each failed request, even one that is then retried.
  const log = { debug: ignore, info: ignore, warn: ignore, error: ignore }
  return new Octokit({ auth, baseUrl: apiUrl(env), userAgent: 'plimsoll', log })
}

/** Opens `OWNER/REPO` with the user's token. Whatever the command line writes is bulk work. */
export function openRepository(argument: string, env: Environment): BulkRepository {
  const repo = parseRepository(argument)
  const token = userToken(env)
  if (!token) throw new UsageError('set GITHUB_TOKEN (or GH_TOKEN) to a token that can read the repository')
  return new Gateway(writesPerMinute(env), systemClock).openInBulk(createClient(token, env), repo)
}
