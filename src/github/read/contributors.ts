import { z } from 'zod'
import type { Contributors } from '../../core/pull-state.js'
import { onPull, type RepoConnection } from '../client/repo-connection.js'
import { nodesOf, WHO, who } from '../client/shapes.js'

const USER = '{ user { login } }'
const QUERY = onPull(
  'Contributors',
  '',
  `author ${WHO} headRefName
  commits(last: 100) { nodes { commit { author ${USER} committer ${USER} authors(first: 10) { nodes ${USER} } } } }
  forced: timelineItems(last: 100, itemTypes: [HEAD_REF_FORCE_PUSHED_EVENT]) {
    nodes { ... on HeadRefForcePushedEvent { actor ${WHO} } }
  }
  assigned: timelineItems(first: 20, itemTypes: [ASSIGNED_EVENT]) {
    nodes { ... on AssignedEvent { actor ${WHO} assignee { ... on User { login } } } }
  }`,
)

const signature = z
  .object({ user: z.object({ login: z.string() }).nullable() })
  .nullable()
  .transform((signed) => (signed?.user ? [signed.user.login] : []))
const commit = z.object({ author: signature, committer: signature, authors: nodesOf(signature) })
const answer = z.object({
  author: who,
  headRefName: z.string(),
  commits: nodesOf(z.object({ commit })),
  forced: nodesOf(z.object({ actor: who })),
  assigned: nodesOf(z.object({ actor: who, assignee: z.object({ login: z.string().optional() }).nullable() })),
})

export async function fetchContributors(connection: RepoConnection, number: number): Promise<Contributors> {
  const { author, headRefName, commits, forced, assigned } = await connection.queryItem(QUERY, { number }, answer)
  return {
    author,
    headRef: headRefName,
    committers: [
      ...commits.flatMap((each) => [...each.commit.author, ...each.commit.committer]),
      ...forced.map(({ actor }) => actor.login),
    ],
    coAuthors: commits.flatMap((each) => each.commit.authors.flat()),
    assignments: assigned.flatMap(({ actor, assignee }) =>
      assignee?.login ? [{ assignee: assignee.login, by: actor }] : [],
    ),
  }
}
