import { z } from 'zod'
import type { Repo } from '../../core/item.js'
import type { Connection } from '../client/connection.js'

const installations = z
  .array(z.object({ id: z.number(), suspended_at: z.string().nullish() }))
  .transform((all) => all.filter((installation) => !installation.suspended_at).map(({ id }) => id))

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
export function listInstallations(connection: Connection): Promise<number[]> {
  return connection.list('GET /app/installations', {}, installations)
}

/** The repositories, other than archived ones, of the installation as which the connection is authenticated. */
export function listRepositories(connection: Connection): Promise<Repo[]> {
  return connection.list('GET /installation/repositories', {}, repositories)
}
