import { Octokit } from '@octokit/rest'
import type { BulkRepository } from '../../core/backlog.js'
import { systemClock } from '../../core/clock.js'
import { UsageError } from '../../core/errors.js'
import { Gateway } from '../../github/gateway.js'
import { apiUrl, type Environment, variable, writesPerMinute } from '../environment.js'

const ignore = (): void => {}

/** Opens `OWNER/REPO` with the user's token. Whatever the command line writes is bulk work. */
export function openRepository(argument: string, env: Environment): BulkRepository {
  const [, owner, name] = /^([\w-]+)\/([\w.-]+)$/.exec(argument) ?? []
  if (!owner || !name) throw new UsageError(`"${argument}" is not a repository: write it as OWNER/REPO`)
  const auth = variable(env, 'GITHUB_TOKEN') ?? variable(env, 'GH_TOKEN')
  if (!auth) throw new UsageError('set GITHUB_TOKEN (or GH_TOKEN) to a token that can read the repository')

  // Octokit would print each failed request, even one that is then retried.
  const log = { debug: ignore, info: ignore, warn: ignore, error: ignore }
  const client = new Octokit({ auth, baseUrl: apiUrl(env), userAgent: 'plimsoll', log })
  return new Gateway(writesPerMinute(env), systemClock).openInBulk(client, { owner, name })
}
