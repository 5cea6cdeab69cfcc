import { z } from 'zod'
import type { Comment, Repo } from '../../core/item.js'
import type { Connection } from '../client/connection.js'
import { queryItem } from '../client/item-query.js'
import { WHO, who } from '../client/shapes.js'

export const commentsSelection = (after = ''): string => `comments(first: 100 ${after}) {
  pageInfo { hasNextPage endCursor }
  nodes { fullDatabaseId body author ${WHO} editor ${WHO} lastEditedAt }
}`

const COMMENTS = commentsSelection('after: $after')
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

export const commentsPage = z.object({
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
  nodes: z.array(comment),
})

type Page = z.output<typeof commentsPage>

/** Through GraphQL, since REST does not say who edited a comment. `first` is a first page that came with another query. */
export async function fetchComments(
  connection: Connection,
  repo: Repo,
  number: number,
  first?: Page,
): Promise<Comment[]> {
  const pageAfter = async (after: string | null): Promise<Page> =>
    (await queryItem(connection, QUERY, { ...repo, number, after }, z.object({ comments: commentsPage }))).comments
  let page = first ?? (await pageAfter(null))
  const comments = [...page.nodes]
  while (page.pageInfo.hasNextPage) {
    page = await pageAfter(page.pageInfo.endCursor)
    comments.push(...page.nodes)
  }
  return comments
}
