import { UsageError } from '../../../core/errors.js'
import { fullName, type Repo } from '../../../core/item.js'
import type { Client } from '../../../github/client/connection.js'
import type { Gateway } from '../../../github/gateway.js'
import { listRepositoriesOf } from '../../../github/read/owner.js'
import { fetchAccess, type RepositoryAccess } from '../../../github/read/settings.js'
import type { Environment } from '../../shared/environment.js'
import { createClient, userToken } from '../../shared/repository.js'
import { diagnoseContents } from './contents.js'
import { asProblem, type Diagnosis, ok, skipped, warning } from './diagnosis.js'

export function clientFor(env: Environment): Client {
  const token = userToken(env)
  if (!token) {
    throw new UsageError(
      'set GITHUB_TOKEN (or GH_TOKEN), or to check an App, APP_ID and PRIVATE_KEY (or PRIVATE_KEY_PATH)',
    )
  }
  return createClient(token, env)
}

export function listWithToken(owner: string, gateway: Gateway, env: Environment): Promise<Repo[]> {
  return listRepositoriesOf(gateway.connect(clientFor(env)), owner)
}

export async function diagnoseWithToken(repo: Repo, gateway: Gateway, env: Environment): Promise<Diagnosis[]> {
  const client = clientFor(env)
  const connection = gateway.connectTo(client, repo)
  const access = await fetchAccess(connection).catch(
    asProblem(
      'credentials',
      'Set GITHUB_TOKEN to a token that has not expired, and may read the repository.',
      [401, 403],
    ),
  )
  if (Array.isArray(access)) return access
  return [
    ok('credentials', `The token can read ${fullName(repo)}.`),
    diagnoseRole(access),
    skipped('installation', "To check an App's permissions, events and webhook, set APP_ID and PRIVATE_KEY."),
    ...(await diagnoseContents(gateway.open(client, repo), connection, access, env)),
  ]
}

function diagnoseRole({ canPush }: RepositoryAccess): Diagnosis {
  if (canPush === undefined) return skipped('permissions', 'GitHub does not say what this kind of token may write.')
  if (canPush) return ok('permissions', "The token's owner has write access. The token itself may be narrower.")
  const fix = 'Previews work. For --apply, use the token of someone who has it.'
  return warning('permissions', "The token's owner has no write access.", fix)
}
