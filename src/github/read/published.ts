import { z } from 'zod'
import { fullName } from '../../core/item.js'
import type { PublishedReader, ReleasedItem } from '../../core/published.js'
import { Batches } from '../client/batches.js'
import { inRepository, type RepoConnection } from '../client/repo-connection.js'
import { nodesOf, oid, time, WHO, who } from '../client/shapes.js'
import { fetchComments } from './comments.js'

const RECENT_COMMENTS = 10

const RELEASES = inRepository(
  'PublishedReleases',
  '',
  `isArchived
  releases(first: 100, orderBy: { field: CREATED_AT, direction: DESC }) { nodes { tagName url isDraft isPrerelease publishedAt } }`,
)
const LAST_CHANGE = inRepository(
  'LastChange',
  '$path: String!, $until: GitTimestamp!',
  'defaultBranchRef { target { ... on Commit { history(first: 1, path: $path, until: $until) { nodes { oid } } } } }',
)
const TEXT = inRepository(
  'PastText',
  '$expression: String!',
  'object(expression: $expression) { ... on Blob { text } }',
)
const COMMON = `number locked closed comments(last: ${RECENT_COMMENTS}) { nodes { body createdAt author ${WHO} } }`
const ITEMS = {
  name: 'ReleasedItems',
  type: 'Int!',
  field: 'issueOrPullRequest(number: $key) { ...issue ...pull }',
  fragment: `fragment issue on Issue { ${COMMON} }
  fragment pull on PullRequest {
    ${COMMON} merged closingIssuesReferences(first: 100) { nodes { number repository { nameWithOwner } } }
  }`,
}

const release = z.object({
  tagName: z.string(),
  url: z.string(),
  isDraft: z.boolean(),
  isPrerelease: z.boolean(),
  publishedAt: time.nullable(),
})
const releases = z.object({ isArchived: z.boolean(), releases: nodesOf(release) })
const lastChange = z.object({
  defaultBranchRef: z.object({ target: z.object({ history: nodesOf(oid) }) }).nullable(),
})
const pastText = z.object({ object: z.object({ text: z.string().nullish() }).nullable() })
const reference = z.object({ number: z.number(), repository: z.object({ nameWithOwner: z.string() }) })
const item = z.object({
  number: z.number(),
  locked: z.boolean(),
  closed: z.boolean(),
  comments: nodesOf(z.object({ body: z.string(), createdAt: time, author: who })),
  merged: z.boolean().optional(),
  closingIssuesReferences: nodesOf(reference).nullish(),
})

export function publishedReader(connection: RepoConnection): PublishedReader {
  const batches = new Batches(connection)
  const ours = fullName(connection.repo).toLowerCase()
  return {
    async releasesSince(since) {
      const answer = await connection.queryRepository(RELEASES, {}, releases)
      return (answer.isArchived ? [] : answer.releases)
        .flatMap(({ tagName: tag, isDraft, publishedAt, ...rest }) =>
          isDraft || publishedAt === null || publishedAt < since ? [] : [{ tag, publishedAt, ...rest }],
        )
        .sort((a, b) => a.publishedAt - b.publishedAt)
    },

    async configAt(file, at) {
      const [, owner, name, path = file] = /^([^/:]+)\/([^/:]+):(.+)$/.exec(file) ?? []
      const repo = owner && name ? { owner, name } : connection.repo
      const until = new Date(at).toISOString()
      const { defaultBranchRef } = await connection.queryRepository(LAST_CHANGE, { ...repo, path, until }, lastChange)
      const [commit] = defaultBranchRef?.target.history ?? []
      if (!commit) return undefined
      const { object } = await connection.queryRepository(TEXT, { ...repo, expression: `${commit}:${path}` }, pastText)
      return object?.text ?? undefined
    },

    async items(numbers, since) {
      const items: ReleasedItem[] = []
      for (const found of await batches.each(numbers, ITEMS, item)) {
        const { number, merged, comments } = found
        const mayHaveMore = comments.length === RECENT_COMMENTS && comments.every(({ createdAt }) => createdAt >= since)
        items.push({
          number,
          isPull: merged !== undefined,
          isDone: merged ?? found.closed,
          isLocked: found.locked,
          closes: (found.closingIssuesReferences ?? [])
            .filter(({ repository }) => repository.nameWithOwner.toLowerCase() === ours)
            .map((issue) => issue.number),
          comments: mayHaveMore ? await fetchComments(connection, number) : comments,
        })
      }
      return items
    },
  }
}
