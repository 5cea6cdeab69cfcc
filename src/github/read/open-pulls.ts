import { z } from 'zod'
import type { ListedCheck, ListedPull } from '../../core/backlog.js'
import { COMPATIBILITY_CHECK, CONCLUSIONS, MERGE_GATE } from '../../core/check.js'
import { ifDenied } from '../../core/errors.js'
import { subjectOf } from '../check-subject.js'
import { Batches } from '../client/batches.js'
import { eachPage, OLDEST_FIRST, PAGE_INFO, pageOf } from '../client/pages.js'
import { inRepository, type RepoConnection } from '../client/repo-connection.js'
import { nodesOf, time } from '../client/shapes.js'
import { POST_FIELDS } from './comments.js'
import { PULL_FIELDS, pullNode, toSnapshot, withStacks } from './pull-snapshot.js'

/** By suite, since a commit's rollup takes the permission to read statuses, which the App lacks. */
const runsOf = (name: string): string => `checkSuites(last: 5, filterBy: { checkName: "${name}" }) {
  nodes { app { slug } checkRuns(last: 5, filterBy: { checkName: "${name}" }) { nodes { name externalId conclusion completedAt } } }
}`

const queryFor = (withPosts: boolean, hasStacks: boolean): string =>
  inRepository(
    'PullChecks',
    '$after: String, $size: Int!',
    `pullRequests(states: OPEN, first: $size, after: $after, ${OLDEST_FIRST}) {
      ${PAGE_INFO}
      nodes {
        ${PULL_FIELDS} ${withPosts ? POST_FIELDS : ''} ${hasStacks ? 'stack { baseRefName }' : ''}
        commits(last: 1) { nodes { commit { gate: ${runsOf(MERGE_GATE)} compatibility: ${runsOf(COMPATIBILITY_CHECK)} } } }
      }
    }`,
  )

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
const page = z.object({ pullRequests: pageOf(node) }).transform(({ pullRequests }) => pullRequests)

export async function* listOpenPulls(connection: RepoConnection, withPosts: boolean): AsyncIterable<ListedPull> {
  const [batches, schema] = [new Batches(connection), { hasStacks: true }]
  const pages = eachPage((after) =>
    withStacks(schema, (hasStacks) =>
      batches.query((size) => [queryFor(withPosts, hasStacks), { after, size: Math.ceil(size / 2) }], page),
    ),
  )
  for await (const nodes of pages) {
    for (const found of nodes) yield await toListed(connection, found)
  }
}

/** When GitHub refuses the rest of a pull request, nothing shows that its checks are current, so they lose their hashes. */
async function toListed(connection: RepoConnection, found: z.output<typeof node>): Promise<ListedPull> {
  const snapshot = await toSnapshot(connection, found).catch(ifDenied(undefined))
  if (snapshot) return { ...snapshot, checks: checksOf(found) }
  const bare = await toSnapshot(connection, { ...found, stack: null, comments: undefined, reviews: undefined })
  const subject = { kind: 'pull', pull: found.number } as const
  return { ...bare, checks: checksOf(found).map((check) => ({ ...check, subject })) }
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
