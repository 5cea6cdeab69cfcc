import { z } from 'zod'
import type { Repo } from '../../core/item.js'
import type { PullReview } from '../../core/pull-state.js'
import type { Connection } from '../client/connection.js'
import { queryItem } from '../client/item-query.js'
import { nodesOf, time, WHO, who } from '../client/shapes.js'

const STATES = { APPROVED: 'approved', CHANGES_REQUESTED: 'changes_requested', DISMISSED: 'dismissed' } as const
const PAGE = 'pageInfo { hasNextPage endCursor }'

export function reviewsSelection(after = ''): string {
  return `reviews(first: 100, ${after} states: [${Object.keys(STATES).join(', ')}]) {
    ${PAGE} nodes { fullDatabaseId state submittedAt author ${WHO} commit { oid } }
  }`
}

const onPull = (name: string, selection: string): string =>
  `query ${name}($owner: String!, $name: String!, $number: Int!, $after: String) {
    repository(owner: $owner, name: $name) { item: pullRequest(number: $number) { ${selection} } }
  }`
const REVIEWS = onPull('Reviews', reviewsSelection('after: $after,'))
const DISMISSED = onPull(
  'DismissedReviews',
  `reviews(first: 100, after: $after, states: [DISMISSED]) { ${PAGE} nodes { comments(first: 100) { nodes { fullDatabaseId } } } }`,
)

const id = z.object({ fullDatabaseId: z.coerce.number() })
const review = id
  .extend({
    state: z.enum(['APPROVED', 'CHANGES_REQUESTED', 'DISMISSED']),
    submittedAt: time,
    author: who,
    commit: z.object({ oid: z.string() }).nullable(),
  })
  .transform(
    ({ fullDatabaseId, state, submittedAt, author, commit }): PullReview => ({
      id: fullDatabaseId,
      author,
      state: STATES[state],
      at: submittedAt,
      commit: commit?.oid,
    }),
  )

export interface Page<Node> {
  readonly pageInfo: { readonly hasNextPage: boolean; readonly endCursor: string | null }
  readonly nodes: Node[]
}

function pageOf<Node>(node: z.ZodType<Node>): z.ZodType<Page<Node>> {
  const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() })
  return z.object({ pageInfo, nodes: z.array(node) })
}
export const reviewsPage = pageOf(review)

async function readAll<Node>(
  connection: Connection,
  query: string,
  pull: Repo & { number: number },
  node: z.ZodType<Node>,
  first?: Page<Node>,
): Promise<Node[]> {
  const pageAfter = async (after: string | null): Promise<Page<Node>> =>
    (await queryItem(connection, query, { ...pull, after }, z.object({ reviews: pageOf(node) }))).reviews
  let page = first ?? (await pageAfter(null))
  const nodes = [...page.nodes]
  while (page.pageInfo.hasNextPage) {
    page = await pageAfter(page.pageInfo.endCursor)
    nodes.push(...page.nodes)
  }
  return nodes
}

/** `first` came with another query. Anyone may review, so a request for changes can lie on any page. */
export function fetchReviews(
  connection: Connection,
  repo: Repo,
  number: number,
  first: Page<PullReview>,
): Promise<PullReview[]> {
  return readAll(connection, REVIEWS, { ...repo, number }, review, first)
}

export async function fetchDismissedComments(connection: Connection, repo: Repo, number: number): Promise<number[]> {
  const reviews = await readAll(connection, DISMISSED, { ...repo, number }, z.object({ comments: nodesOf(id) }))
  return reviews.flatMap(({ comments }) => comments.map(({ fullDatabaseId }) => fullDatabaseId))
}
