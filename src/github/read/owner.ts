import { z } from 'zod'
import { actorOf, isActions, sameLogin } from '../../core/actor.js'
import { GitHubError } from '../../core/errors.js'
import type { Repo } from '../../core/item.js'
import type { Connection } from '../client/connection.js'
import { allNodes, PAGE_INFO, type Page, pageOf } from '../client/pages.js'

/** Without `ownerAffiliations`, a user's list would include what they only collaborate on. */
const QUERY = `query Repositories($owner: String!, $after: String) {
  viewer { login }
  owner: repositoryOwner(login: $owner) {
    repositories(first: 100, after: $after, ownerAffiliations: [OWNER], orderBy: { field: NAME, direction: ASC }) {
      ${PAGE_INFO} nodes { name owner { login } archived: isArchived fork: isFork }
    }
  }
}`

const listed = z.object({
  name: z.string(),
  owner: z.object({ login: z.string() }),
  archived: z.boolean(),
  fork: z.boolean(),
})
type Listed = z.output<typeof listed>
const answer = z.object({
  viewer: z.object({ login: z.string() }),
  owner: z.object({ repositories: pageOf(listed) }).nullable(),
})
const installed = z.object({ repositories: z.array(listed) }).transform(({ repositories }) => repositories)

/** A user's or an organisation's repositories, by name, other than archived ones and forks. */
export async function listRepositoriesOf(connection: Connection, owner: string): Promise<Repo[]> {
  async function fetchPage(after: string | null): Promise<Page<Listed> & { viewer: string }> {
    const found = await connection.query(QUERY, { owner, after }, answer)
    if (!found.owner) throw new GitHubError(`there is no user or organisation ${owner}`, 404)
    return { ...found.owner.repositories, viewer: found.viewer.login }
  }
  const first = await fetchPage(null)
  // An App can see every public repository, but was asked to work only on those where it is installed.
  const isApp = actorOf(first.viewer).isBot && !isActions(first.viewer)
  const granted = (isApp ? await connection.list('GET /installation/repositories', {}, installed) : []).filter((repo) =>
    sameLogin(repo.owner.login, owner),
  )
  return (granted.length > 0 ? granted : await allNodes(fetchPage, first))
    .filter(({ archived, fork }) => !archived && !fork)
    .map((repo): Repo => ({ owner: repo.owner.login, name: repo.name }))
    .sort((a, b) => a.name.localeCompare(b.name, 'en'))
}
