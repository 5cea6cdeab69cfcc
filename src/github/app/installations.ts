import { z } from 'zod'
import { sameLogin } from '../../core/actor.js'
import type { Repo } from '../../core/item.js'
import type { Connection } from '../client/connection.js'

/** An enterprise has no login. */
const account = z.object({ login: z.string().optional() })
const installations = z
  .array(z.object({ id: z.number(), suspended_at: z.string().nullish(), account: account.nullish() }))
  .transform((all) => all.filter((installation) => !installation.suspended_at))

const repositories = z
  .object({
    repositories: z.array(
      z.object({ name: z.string(), owner: z.object({ login: z.string() }), archived: z.boolean().optional() }),
    ),
  })
  .transform((page) =>
    page.repositories
      .filter(({ archived }) => !archived)
      .map(({ owner, name }): Repo => ({ owner: owner.login, name })),
  )

/** The ids of the installations that are not suspended. The connection must be authenticated as the App itself. */
export async function listInstallations(connection: Connection): Promise<number[]> {
  return (await connection.list('GET /app/installations', {}, installations)).map(({ id }) => id)
}

/** The same for one user or organisation. */
export async function findInstallation(connection: Connection, owner: string): Promise<number | undefined> {
  const all = await connection.list('GET /app/installations', {}, installations)
  return all.find(({ account }) => sameLogin(account?.login ?? '', owner))?.id
}

/** The repositories, other than archived ones, of the installation as which the connection is authenticated. */
export function listRepositories(connection: Connection): Promise<Repo[]> {
  return connection.list('GET /installation/repositories', {}, repositories)
}
