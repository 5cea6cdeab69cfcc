import { z } from 'zod'
import { ROLES, type Role, sameLogin } from '../../core/actor.js'
import { ifNotFound } from '../../core/errors.js'
import { fullName } from '../../core/item.js'
import type { Reader } from '../../core/repository.js'
import type { Caches } from '../client/caches.js'
import type { Params } from '../client/connection.js'
import type { RepoConnection } from '../client/repo-connection.js'

const role = z
  .object({
    permission: z.enum(ROLES),
    role_name: z.string().optional(),
    user: z.object({ permissions: z.record(z.string(), z.boolean()).optional() }).nullish(),
  })
  // `permission` shows maintain as write and triage as read, and a custom role has a name of its own.
  .transform(
    (raw): Role =>
      ROLES.find((name) => name === raw.role_name) ??
      (['admin', 'maintain'] as const).find((name) => raw.user?.permissions?.[name]) ??
      (raw.permission === 'read' && raw.user?.permissions?.triage ? 'triage' : raw.permission),
  )

const found = z.unknown().transform(() => true)
/** Someone who was only invited is `pending`. */
const isActive = z.object({ state: z.string() }).transform(({ state }) => state === 'active')

type PermissionsReader = Pick<Reader, 'roleOf' | 'isCollaborator' | 'isMember' | 'isInTeam'>

export function permissionsReader(connection: RepoConnection, caches: Caches): PermissionsReader {
  const { repo } = connection
  const belongs = (key: string, route: string, params: Params, schema: z.ZodType<boolean> = found): Promise<boolean> =>
    caches.memberships.get(key, () => connection.read(route, params, schema).catch(ifNotFound(false)))

  return {
    roleOf: (login) =>
      caches.roles.get(`${fullName(repo)} ${login}`, () =>
        connection
          .read('GET /repos/{owner}/{repo}/collaborators/{login}/permission', { login }, role)
          .catch(ifNotFound<Role>('none')),
      ),
    isCollaborator: (login) =>
      belongs(`${fullName(repo)} collaborator ${login}`, 'GET /repos/{owner}/{repo}/collaborators/{login}', { login }),
    isMember: async (login) =>
      sameLogin(login, repo.owner) || belongs(`${repo.owner} ${login}`, 'GET /orgs/{owner}/members/{login}', { login }),
    isInTeam: (slug, login) =>
      belongs(
        `${repo.owner}/${slug} ${login}`,
        'GET /orgs/{owner}/teams/{slug}/memberships/{login}',
        { slug, login },
        isActive,
      ),
  }
}
