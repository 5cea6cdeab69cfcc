import { z } from 'zod'
import type { PullPost } from '../../core/cherry-pick.js'
import { Batches } from '../client/batches.js'
import { PAGE_INFO, pageInfo } from '../client/pages.js'
import { onPull, type RepoConnection } from '../client/repo-connection.js'
import { time, WHO, who } from '../client/shapes.js'

const POST = `body createdAt lastEditedAt author ${WHO} editor ${WHO}`
/** A dismissed review takes its commands with it, and a pending one has given none yet. */
const SUBMITTED = 'states: [COMMENTED, APPROVED, CHANGES_REQUESTED]'

const QUERY = onPull(
  'PullPosts',
  '$comment: String, $review: String',
  `${POST}
  comments(first: 100, after: $comment) { ${PAGE_INFO} nodes { ${POST} } }
  reviews(first: 100, after: $review, ${SUBMITTED}) { ${PAGE_INFO} nodes { ${POST} comments(first: 100) { nodes { ${POST} } } } }`,
)

const post = z.object({ body: z.string(), createdAt: time, lastEditedAt: time.nullable(), author: who, editor: who })
const review = post.extend({ comments: z.object({ nodes: z.array(post) }) })
const page = post.extend({
  comments: z.object({ pageInfo, nodes: z.array(post) }),
  reviews: z.object({ pageInfo, nodes: z.array(review) }),
})

function toPost({ body, author, editor, createdAt, lastEditedAt }: z.output<typeof post>): PullPost {
  return { body, author, lastWriter: lastEditedAt === null ? author : editor, writtenAt: createdAt }
}

/** One request for each hundred comments or reviews, whichever there are more of. */
export async function fetchPullPosts(connection: RepoConnection, number: number): Promise<PullPost[]> {
  const posts: z.output<typeof post>[] = []
  const after: Record<'comment' | 'review', string | null> = { comment: null, review: null }
  for (;;) {
    const { comments, reviews, ...body } = await connection.queryItem(QUERY, { number, ...after }, page)
    posts.push(...comments.nodes, ...reviews.nodes.flatMap((each) => [each, ...each.comments.nodes]))
    if (!comments.pageInfo.hasNextPage && !reviews.pageInfo.hasNextPage) return [body, ...posts].map(toPost)
    after.comment = comments.pageInfo.endCursor ?? after.comment
    after.review = reviews.pageInfo.endCursor ?? after.review
  }
}

const FIRST_POSTS = {
  name: 'FirstPosts',
  type: 'Int!',
  field: 'pullRequest(number: $key) { ...posts }',
  fragment: `fragment posts on PullRequest {
    number ${POST}
    comments(first: 100) { ${PAGE_INFO} nodes { ${POST} } }
    reviews(first: 20, ${SUBMITTED}) { ${PAGE_INFO} nodes { ${POST} comments(first: 20) { ${PAGE_INFO} nodes { ${POST} } } } }
  }`,
}
const firstPosts = page.extend({
  number: z.number(),
  reviews: z.object({ pageInfo, nodes: z.array(post.extend({ comments: page.shape.comments })) }),
})

/** One request for each hundred pull requests, and more only for those with a long discussion. */
export async function fetchPostsOfPulls(
  connection: RepoConnection,
  numbers: readonly number[],
): Promise<Map<number, PullPost[]>> {
  const posts = new Map<number, PullPost[]>()
  for (const pull of await new Batches(connection).each(numbers, FIRST_POSTS, firstPosts)) {
    const lists = [pull.comments, pull.reviews, ...pull.reviews.nodes.map(({ comments }) => comments)]
    const first = [pull, ...lists.flatMap(({ nodes }) => nodes)].map(toPost)
    const isCut = lists.some((list) => list.pageInfo.hasNextPage)
    posts.set(pull.number, isCut ? await fetchPullPosts(connection, pull.number) : first)
  }
  return posts
}
