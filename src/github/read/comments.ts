import { z } from 'zod'
import type { Comment } from '../../core/item.js'
import type { PullReview } from '../../core/pull-state.js'
import { allNodes, PAGE_INFO, type Page, pageOf } from '../client/pages.js'
import { inRepository, type RepoConnection } from '../client/repo-connection.js'
import { nodesOf, oid, time, WHO, who } from '../client/shapes.js'

const STATES = { APPROVED: 'approved', CHANGES_REQUESTED: 'changes_requested', DISMISSED: 'dismissed' } as const

const commentsField = (after = ''): string => `comments(first: 100 ${after}) {
  ${PAGE_INFO} nodes { fullDatabaseId body author ${WHO} editor ${WHO} lastEditedAt }
}`
const reviewsField = (
  after = '',
): string => `reviews(first: 100, ${after} states: [${Object.keys(STATES).join(', ')}]) {
  ${PAGE_INFO} nodes { fullDatabaseId state submittedAt author ${WHO} commit { oid } }
}`
/** The first page of each, for another query on a pull request. */
export const POST_FIELDS = `${commentsField()} ${reviewsField()}`

const VARIABLES = '$number: Int!, $after: String'
const LATER_COMMENTS = commentsField('after: $after')
const COMMENTS = inRepository(
  'Comments',
  VARIABLES,
  `item: issueOrPullRequest(number: $number) { ... on Issue { ${LATER_COMMENTS} } ... on PullRequest { ${LATER_COMMENTS} } }`,
)
const REVIEWS = inRepository(
  'Reviews',
  VARIABLES,
  `item: pullRequest(number: $number) { ${reviewsField('after: $after,')} }`,
)
const DISMISSED = inRepository(
  'DismissedReviews',
  VARIABLES,
  `item: pullRequest(number: $number) {
    reviews(first: 100, after: $after, states: [DISMISSED]) { ${PAGE_INFO} nodes { comments(first: 100) { nodes { fullDatabaseId } } } }
  }`,
)

const id = z.object({ fullDatabaseId: z.coerce.number() })
const comment = id
  .extend({ body: z.string(), author: who, editor: who, lastEditedAt: z.string().nullable() })
  .transform(({ fullDatabaseId, body, author, editor, lastEditedAt }): Comment => {
    return { id: fullDatabaseId, body, author, lastWriter: lastEditedAt === null ? author : editor }
  })
const review = id
  .extend({
    state: z.enum(['APPROVED', 'CHANGES_REQUESTED', 'DISMISSED']),
    submittedAt: time,
    author: who,
    commit: oid.nullable(),
  })
  .transform(({ fullDatabaseId, state, submittedAt, author, commit }): PullReview => {
    return { id: fullDatabaseId, author, state: STATES[state], at: submittedAt, commit: commit ?? undefined }
  })

export const postFields = z.object({ comments: pageOf(comment), reviews: pageOf(review) })
const commentsPage = postFields.pick({ comments: true }).transform(({ comments }) => comments)
const reviewsPage = postFields.pick({ reviews: true }).transform(({ reviews }) => reviews)
const dismissedPage = z
  .object({ reviews: pageOf(z.object({ comments: nodesOf(id) })) })
  .transform(({ reviews }) => reviews)

/** Through GraphQL, since REST does not say who edited a comment. */
export function fetchComments(connection: RepoConnection, number: number, first?: Page<Comment>): Promise<Comment[]> {
  return allNodes((after) => connection.queryItem(COMMENTS, { number, after }, commentsPage), first)
}

/** Anyone may review, so a request for changes can lie on any page. */
export function fetchReviews(
  connection: RepoConnection,
  number: number,
  first: Page<PullReview>,
): Promise<PullReview[]> {
  return allNodes((after) => connection.queryItem(REVIEWS, { number, after }, reviewsPage), first)
}

export async function fetchDismissedComments(connection: RepoConnection, number: number): Promise<number[]> {
  const reviews = await allNodes((after) => connection.queryItem(DISMISSED, { number, after }, dismissedPage))
  return reviews.flatMap(({ comments }) => comments.map(({ fullDatabaseId }) => fullDatabaseId))
}
