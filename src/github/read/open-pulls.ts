import { z } from 'zod'
import type { ListedCheck, ListedPull } from '../../core/backlog.js'
import { COMPATIBILITY_CHECK, CONCLUSIONS, MERGE_GATE } from '../../core/check.js'
import type { Repo } from '../../core/item.js'
import { subjectOf } from '../check-subject.js'
import type { Connection } from '../client/connection.js'
import { Queries } from '../client/queries.js'
import { nodesOf, time } from '../client/shapes.js'
import { POST_FIELDS, PULL_FIELDS, pullNode, toSnapshot, withStacks } from './pull-snapshot.js'

/** By suite, since a commit's rollup takes the permission to read statuses, which the App lacks. */
const runsOf = (name: string): string => `checkSuites(last: 5, filterBy: { checkName: "${name}" }) {
  nodes { app { slug } checkRuns(last: 5, filterBy: { checkName: "${name}" }) { nodes { name externalId conclusion completedAt } } }
}`

/** In order of creation, which no write changes. */
const queryFor = (withPosts: boolean, hasStacks: boolean): string =>
  `query PullChecks($owner: String!, $name: String!, $after: String, $size: Int!) {
  repository(owner: $owner, name: $name) {
    pullRequests(states: OPEN, first: $size, after: $after, orderBy: { field: CREATED_AT, direction: ASC }) {
      pageInfo { hasNextPage endCursor }
      nodes {
        ${PULL_FIELDS} ${withPosts ? POST_FIELDS : ''} ${hasStacks ? 'stack { baseRefName }' : ''}
        commits(last: 1) { nodes { commit { gate: ${runsOf(MERGE_GATE)} compatibility: ${runsOf(COMPATIBILITY_CHECK)} } } }
      }
    }
  }
}`

const run = z.object({
  name: z.string(),
  externalId: z.string().nullable(),
  conclusion: z.string().nullable(),
  completedAt: time.nullable(),
})
const suites = nodesOf(z.object({ app: z.object({ slug: z.string() }).nullable(), checkRuns: nodesOf(run) }))
const node = pullNode.extend({
  commits: nodesOf(z.object({ commit: z.object({ gate: suites, compatibility: suites }) })),
})
const page = z.object({
  pullRequests: z.object({
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
    nodes: z.array(node),
  }),
})

export async function* listOpenPulls(
  connection: Connection,
  repo: Repo,
  withPosts: boolean,
): AsyncIterable<ListedPull> {
  const [queries, schema] = [new Queries(connection, repo), { hasStacks: true }]
  let after: string | null = null
  do {
    const variables: { after: string | null } = { after }
    const { pullRequests }: z.output<typeof page> = await withStacks(schema, (hasStacks) =>
      queries.ask(
        (size) => ({ query: queryFor(withPosts, hasStacks), variables: { ...variables, size: Math.ceil(size / 2) } }),
        page,
      ),
    )
    for (const found of pullRequests.nodes)
      yield { ...(await toSnapshot(connection, repo, found)), checks: checksOf(found) }
    after = pullRequests.pageInfo.hasNextPage ? pullRequests.pageInfo.endCursor : null
  } while (after !== null)
}

/** A run that never finished is left out, and so counts as missing. */
function checksOf({ commits }: z.output<typeof node>): ListedCheck[] {
  return commits
    .flatMap(({ commit }) => [...commit.gate, ...commit.compatibility])
    .flatMap(({ app, checkRuns }) =>
      checkRuns.map((each) => ({ ...each, publisher: app ? `${app.slug}[bot]` : undefined })),
    )
    .sort((a, b) => (a.completedAt ?? 0) - (b.completedAt ?? 0))
    .flatMap(({ name, externalId, publisher, ...rest }) => {
      const subject = subjectOf(name, externalId)
      const conclusion = CONCLUSIONS.find((known) => known === rest.conclusion?.toLowerCase())
      return subject && conclusion ? [{ name, subject, conclusion, publisher }] : []
    })
}
