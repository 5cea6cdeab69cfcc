import { z } from 'zod'
import type { Comment } from '../../core/item.js'
import type { PullReview } from '../../core/pull-state.js'
import { allNodes, PAGE_INFO, type Page, pageOf } from '../client/pages.js'
import { onItem, onPull, type RepoConnection } from '../client/repo-connection.js'
import { nodesOf, oid, time, WHO, who } from '../client/shapes.js'

const STATES = { APPROVED: 'approved', CHANGES_REQUESTED: 'changes_requested', DISMISSED: 'dismissed' } as const

const COMMENT = `${PAGE_INFO} nodes { fullDatabaseId body author ${WHO} editor ${WHO} lastEditedAt }`
const REVIEW = `${PAGE_INFO} nodes { fullDatabaseId state submittedAt author ${WHO} commit { oid } }`
const REVIEW_STATES = `states: [${Object.keys(STATES).join(', ')}]`
export const COMMENT_FIELDS = `comments(first: 100) { ${COMMENT} }`
/** The first page of each, for another query on a pull request. */
export const POST_FIELDS = `${COMMENT_FIELDS} reviews(first: 100, ${REVIEW_STATES}) { ${REVIEW} }`

const AFTER = '$after: String'
const COMMENTS = onItem('Comments', AFTER, `comments(first: 100, after: $after) { ${COMMENT} }`)
const REVIEWS = onPull('Reviews', AFTER, `reviews(first: 100, after: $after, ${REVIEW_STATES}) { ${REVIEW} }`)
const COMMENT_IDS = `${PAGE_INFO} nodes { comments(first: 100) { nodes { fullDatabaseId } } }`
const DISMISSED = onPull(
  'DismissedReviews',
  AFTER,
  `reviews(first: 100, after: $after, states: [DISMISSED]) { ${COMMENT_IDS} }`,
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
