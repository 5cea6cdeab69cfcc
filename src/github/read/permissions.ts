import { z } from 'zod'
import { ROLES, type Role, sameLogin } from '../../core/actor.js'
import { ifDenied, ifNotFound } from '../../core/errors.js'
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

const logins = z.array(z.object({ login: z.string() }).transform(({ login }) => login))
const authors = z.array(
  z.object({
    author: z.object({ login: z.string().optional() }).nullish(),
    commit: z.object({ author: z.object({ email: z.string() }).nullish() }),
  }),
)

type PermissionsReader = Pick<Reader, 'roleOf' | 'isCollaborator' | 'isMember' | 'isInTeam' | 'teamMembers' | 'loginOf'>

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
    async teamMembers(team) {
      const [owner = '', slug = ''] = team.split('/')
      // A URL takes dots alone for a folder.
      if (!sameLogin(owner, repo.owner) || /^\.*$/.test(slug)) return undefined
      return caches.people.get(team, () =>
        connection.list('GET /orgs/{owner}/teams/{slug}/members', { slug }, logins).catch(ifDenied(undefined)),
      )
    },
    async loginOf(email) {
      const found = await caches.people.get(`${fullName(repo)} ${email}`, async () => {
        const commits = await connection.read(
          'GET /repos/{owner}/{repo}/commits',
          { author: email, per_page: 10 },
          authors,
        )
        return commits.flatMap(
          ({ author, commit }) => (sameLogin(commit.author?.email ?? '', email) && author?.login) || [],
        )
      })
      return found?.[0]
    },
    isInTeam: (slug, login) =>
      belongs(
        `${repo.owner}/${slug} ${login}`,
        'GET /orgs/{owner}/teams/{slug}/memberships/{login}',
        { slug, login },
        isActive,
      ),
  }
}
