import { z } from 'zod'
import { ifDenied } from '../../../core/errors.js'
import { fullName } from '../../../core/item.js'
import type { OpenedIssue, TriageReader } from '../../../core/triage.js'
import type { Caches } from '../../client/caches.js'
import type { Params } from '../../client/connection.js'
import type { RepoConnection } from '../../client/repo-connection.js'
import { item, nodesOf, WHO, who } from '../../client/shapes.js'
import { threadsReader } from './threads.js'

const logins = z.array(z.object({ login: z.string() }).transform(({ login }) => login))

const AUTHORS = `query IssueAuthors($terms: String!) {
  search(type: ISSUE, query: $terms, first: 100) { nodes { ... on Issue { author ${WHO} } } }
}`
const authors = z.object({ search: nodesOf(z.object({ author: who })) })

export function triageReader(connection: RepoConnection, caches: Caches): TriageReader {
  const { owner } = connection.repo
  const people = (route: string, params: Params = {}): Promise<string[] | undefined> =>
    connection.list(route, params, logins).catch(ifDenied(undefined))

  return {
    ...threadsReader(connection),
    // The filter goes by each person's `permissions`, in which a role includes those below it.
    collaborators: () => people('GET /repos/{owner}/{repo}/collaborators', { permission: 'triage' }),
    members: () => caches.people.get(`${owner} `, () => people('GET /orgs/{owner}/members')),

    async firstIssueBy(creator, isWanted) {
      const params = { creator, state: 'all', sort: 'created', direction: 'asc' }
      for await (const page of connection.pages('GET /repos/{owner}/{repo}/issues', params, z.array(item))) {
        const found = page
          .filter(({ isPull }) => !isPull)
          .map(({ number, title, body, state }): OpenedIssue => ({ number, title, body, isOpen: state === 'open' }))
          .find(isWanted)
        if (found) return found
      }
      return undefined
    },

    async botsThatWrote(phrase) {
      const terms = `repo:${fullName(connection.repo)} is:issue in:body "${phrase}" sort:created-asc`
      const { search } = await connection.query(AUTHORS, { terms }, authors)
      return search.flatMap(({ author }) => (author.isBot ? [author.login] : []))
    },
  }
}
