import { z } from 'zod'
import type { Comment, Repo } from '../core/item.js'
import type { Connection } from './connection.js'
import { queryItem } from './item-query.js'
import { WHO, who } from './shapes.js'

const COMMENTS = `comments(first: 100, after: $after) {
  pageInfo { hasNextPage endCursor }
  nodes { fullDatabaseId body author ${WHO} editor ${WHO} lastEditedAt }
}`

const QUERY = `query Comments($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    item: issueOrPullRequest(number: $number) { ... on Issue { ${COMMENTS} } ... on PullRequest { ${COMMENTS} } }
  }
}`

const comment = z
  .object({
    fullDatabaseId: z.coerce.number(),
    body: z.string(),
    author: who,
    editor: who,
    lastEditedAt: z.string().nullable(),
  })
  .transform(
    ({ fullDatabaseId, body, author, editor, lastEditedAt }): Comment => ({
      id: fullDatabaseId,
      body,
      author,
      lastWriter: lastEditedAt === null ? author : editor,
    }),
  )

const page = z.object({
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  nodes: z.array(comment),
})

/** Through GraphQL, since REST does not say who edited a comment. */
export async function fetchComments(connection: Connection, repo: Repo, number: number): Promise<Comment[]> {
  const comments: Comment[] = []
  let after: string | null = null
  do {
    const found: { comments: z.output<typeof page> } = await queryItem(
      connection,
      QUERY,
      { ...repo, number, after },
      z.object({ comments: page }),
    )
    comments.push(...found.comments.nodes)
    after = found.comments.pageInfo.hasNextPage ? found.comments.pageInfo.endCursor : null
  } while (after !== null)
  return comments
}
