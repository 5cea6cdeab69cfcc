import { z } from 'zod'
import { GitHubError } from '../../core/errors.js'
import { fullName, type Pull } from '../../core/item.js'
import type { HeadChanges, PullState } from '../../core/pull-state.js'
import type { ParentName } from '../../core/repository.js'
import { Batches } from '../client/batches.js'
import { onPull, type RepoConnection } from '../client/repo-connection.js'
import { itemState, nodesOf, oid, time, WHO, who } from '../client/shapes.js'
import { POST_FIELDS } from './comments.js'
import { configVersion, configVersionFields } from './config-file.js'
import { PULL_FIELDS, pullNode, type SchemaSupport, toSnapshot, withStacks } from './pull-snapshot.js'

const STACK =
  'stack { baseRefName entries(first: 100) { nodes { position pullRequest { number state isInMergeQueue } } } }'

const POST = `fullDatabaseId body author ${WHO}`

const queryFor = (
  hasStacks: boolean,
  parents: readonly ParentName[],
): string => `query PullState($owner: String!, $name: String!, $number: Int!) {
  ${configVersionFields(parents)}
  repository(owner: $owner, name: $name) {
    item: pullRequest(number: $number) {
      ${PULL_FIELDS} ${POST_FIELDS} createdAt isInMergeQueue ${hasStacks ? STACK : ''}
      commits(last: 1) {
        nodes { commit { associatedPullRequests(last: 100) { nodes { number state headRefOid repository { nameWithOwner } } } } }
      }
      latestPosts: reviews(last: 20, states: [COMMENTED, APPROVED, CHANGES_REQUESTED]) {
        nodes { ${POST} comments(last: 50) { nodes { ${POST} } } }
      }
      forced: timelineItems(last: 1, itemTypes: [HEAD_REF_FORCE_PUSHED_EVENT]) {
        nodes { ... on HeadRefForcePushedEvent { createdAt afterCommit { oid } } }
      }
      retargeted: timelineItems(last: 1, itemTypes: [BASE_REF_CHANGED_EVENT]) {
        nodes { ... on BaseRefChangedEvent { createdAt } }
      }
      latest: timelineItems(
        last: 50
        itemTypes: [ISSUE_COMMENT, PULL_REQUEST_COMMIT, HEAD_REF_FORCE_PUSHED_EVENT, BASE_REF_CHANGED_EVENT]
      ) { nodes { ... on IssueComment { fullDatabaseId } } }
    }
  }
}`

const move = z.object({ createdAt: time, afterCommit: oid.nullish() })
const post = z.object({ fullDatabaseId: z.coerce.string(), body: z.string(), author: who })
const other = z.object({ number: z.number(), state: itemState })
const head = other.extend({ headRefOid: z.string() })
const associated = head.extend({ repository: z.object({ nameWithOwner: z.string() }) })
const stackEntry = z.object({
  position: z.number(),
  pullRequest: other.extend({ isInMergeQueue: z.boolean() }).nullable(),
})
const item = pullNode.extend({
  createdAt: time,
  isInMergeQueue: z.boolean(),
  stack: z.object({ baseRefName: z.string(), entries: nodesOf(stackEntry) }).nullish(),
  commits: nodesOf(z.object({ commit: z.object({ associatedPullRequests: nodesOf(associated).nullable() }) })),
  latestPosts: nodesOf(post.extend({ comments: nodesOf(post) })),
  forced: nodesOf(move),
  retargeted: nodesOf(move),
  latest: nodesOf(z.object({ fullDatabaseId: z.coerce.string().optional() })),
})
type StateNode = z.output<typeof item>
const answer = z.object({ repository: z.object({ item: item.nullable() }).nullable() }).and(configVersion)

export async function fetchPullState(
  connection: RepoConnection,
  number: number,
  schema: SchemaSupport,
  parents: readonly ParentName[],
): Promise<PullState & { readonly configVersion: string | undefined }> {
  const answered = await withStacks(schema, (has) =>
    connection.query(queryFor(has, parents), { ...connection.repo, number }, answer),
  )
  const found = answered.repository?.item
  if (!found) throw new GitHubError(`#${number} was not found`, 404)
  const sameHead = (found.commits[0]?.commit.associatedPullRequests ?? []).filter(
    (sibling) =>
      sibling.number !== number &&
      isOpenAt(sibling, found.headRefOid) &&
      sibling.repository.nameWithOwner.toLowerCase() === fullName(connection.repo).toLowerCase(),
  )
  return {
    ...(await toSnapshot(connection, found)),
    configVersion: answered.configVersion,
    moves: movesOf(found),
    reviewPosts: reviewPostsOf(found),
    sameHead: sameHead.map((sibling) => sibling.number),
    ...openInStack(found),
    isQueued: found.isInMergeQueue,
  }
}

function reviewPostsOf({ latestPosts }: StateNode): PullState['reviewPosts'] {
  return latestPosts.flatMap((review) =>
    [review, ...review.comments].map(({ fullDatabaseId, body, author }, index) => {
      return { id: `${index === 0 ? 'review' : 'review-comment'}-${fullDatabaseId}`, body, author }
    }),
  )
}

function isOpenAt({ state, headRefOid }: z.output<typeof head>, headSha: string): boolean {
  return state === 'open' && headRefOid === headSha
}

function openInStack({ stack, number }: StateNode): Pick<PullState, 'below' | 'above'> {
  const entries = stack?.entries ?? []
  const own = entries.find(({ pullRequest }) => pullRequest?.number === number)?.position ?? Infinity
  const open = entries.flatMap(({ position, pullRequest }) =>
    pullRequest?.state === 'open' ? [{ position, ...pullRequest }] : [],
  )
  return {
    below: open.filter(({ position }) => position < own).map((each) => each.number),
    above: open
      .filter(({ position }) => position > own)
      .map((each) => ({ number: each.number, isQueued: each.isInMergeQueue })),
  }
}

const HEADS = {
  name: 'Heads',
  type: 'Int!',
  field: 'pullRequest(number: $key) { ...pull }',
  fragment: 'fragment pull on PullRequest { number state headRefOid }',
}

export async function fetchOpenWithHead(
  connection: RepoConnection,
  numbers: readonly number[],
  headSha: string,
): Promise<number[]> {
  const pulls = await new Batches(connection).each(numbers, HEADS, head)
  return pulls.filter((pull) => isOpenAt(pull, headSha)).map(({ number }) => number)
}

function movesOf({ createdAt, forced: [forced], retargeted: [retargeted], latest }: StateNode): HeadChanges {
  const lastMove = latest.findLastIndex(({ fullDatabaseId }) => fullDatabaseId === undefined)
  return {
    openedAt: createdAt,
    forcePush: forced && { at: forced.createdAt, sha: forced.afterCommit ?? undefined },
    retargetedAt: retargeted?.createdAt,
    overtaken: latest.slice(0, lastMove + 1).flatMap(({ fullDatabaseId: id }) => (id ? [`comment-${id}`] : [])),
  }
}

const QUEUED = onPull('QueuedCommit', '', `mergeQueueEntry { baseCommit { oid } headCommit { oid } }`)

const queued = z.object({
  mergeQueueEntry: z.object({ baseCommit: oid.nullable(), headCommit: oid.nullable() }).nullable(),
})

export async function fetchQueuedRange(
  connection: RepoConnection,
  number: number,
): Promise<Pick<Pull, 'baseSha' | 'headSha'> | undefined> {
  const { baseCommit, headCommit } = (await connection.queryItem(QUEUED, { number }, queued)).mergeQueueEntry ?? {}
  return baseCommit && headCommit ? { baseSha: baseCommit, headSha: headCommit } : undefined
}
