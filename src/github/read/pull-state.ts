import { z } from 'zod'
import { GitHubError } from '../../core/errors.js'
import { fullName, type Pull, type Repo } from '../../core/item.js'
import type { Moves, PullState } from '../../core/pull-state.js'
import type { Connection } from '../client/connection.js'
import { queryItem } from '../client/item-query.js'
import { Queries } from '../client/queries.js'
import { nodesOf, time } from '../client/shapes.js'
import { CONFIG_OID_FIELDS, configOid } from './config-file.js'
import {
  POST_FIELDS,
  PULL_FIELDS,
  pullNode,
  pullState,
  type SchemaSupport,
  toSnapshot,
  withStacks,
} from './pull-snapshot.js'

const STACK = 'stack { baseRefName entries(first: 100) { nodes { position pullRequest { number state } } } }'

const queryFor = (hasStacks: boolean): string => `query PullState($owner: String!, $name: String!, $number: Int!) {
  ${CONFIG_OID_FIELDS}
  repository(owner: $owner, name: $name) {
    item: pullRequest(number: $number) {
      ${PULL_FIELDS} ${POST_FIELDS} isInMergeQueue ${hasStacks ? STACK : ''}
      commits(last: 1) {
        nodes { commit { associatedPullRequests(last: 100) { nodes { number state headRefOid repository { nameWithOwner } } } } }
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

const move = z.object({ createdAt: time, afterCommit: z.object({ oid: z.string() }).nullish() })
const other = z.object({ number: z.number(), state: pullState })
const head = other.extend({ headRefOid: z.string() })
const associated = head.extend({ repository: z.object({ nameWithOwner: z.string() }) })
const stackEntry = z.object({ position: z.number(), pullRequest: other.nullable() })
const item = pullNode.extend({
  isInMergeQueue: z.boolean(),
  stack: z.object({ baseRefName: z.string(), entries: nodesOf(stackEntry) }).nullish(),
  commits: nodesOf(z.object({ commit: z.object({ associatedPullRequests: nodesOf(associated).nullable() }) })),
  forced: nodesOf(move),
  retargeted: nodesOf(move),
  latest: nodesOf(z.object({ fullDatabaseId: z.coerce.string().optional() })),
})
type Answer = z.output<typeof item>
const answer = z.object({ repository: z.object({ item: item.nullable() }).nullable() }).and(configOid)

export async function fetchPullState(
  connection: Connection,
  repo: Repo,
  number: number,
  schema: SchemaSupport,
): Promise<PullState & { readonly configOid: string | undefined }> {
  const answered = await withStacks(schema, (has) => connection.query(queryFor(has), { ...repo, number }, answer))
  const found = answered.repository?.item
  if (!found) throw new GitHubError(`#${number} was not found`, 404)
  const sameHead = (found.commits[0]?.commit.associatedPullRequests ?? []).filter(
    (sibling) =>
      sibling.number !== number &&
      isOpenAt(sibling, found.headRefOid) &&
      sibling.repository.nameWithOwner.toLowerCase() === fullName(repo).toLowerCase(),
  )
  return {
    ...(await toSnapshot(connection, repo, found)),
    configOid: answered.configOid,
    moves: movesOf(found),
    sameHead: sameHead.map((sibling) => sibling.number),
    below: openBelow(found),
    isQueued: found.isInMergeQueue,
  }
}

function isOpenAt({ state, headRefOid }: z.output<typeof head>, headSha: string): boolean {
  return state === 'OPEN' && headRefOid === headSha
}

function openBelow({ stack, number }: Answer): number[] {
  const entries = stack?.entries ?? []
  const own = entries.find(({ pullRequest }) => pullRequest?.number === number)?.position ?? Infinity
  return entries.flatMap(({ position, pullRequest }) =>
    position < own && pullRequest?.state === 'OPEN' ? [pullRequest.number] : [],
  )
}

const HEADS = {
  name: 'Heads',
  type: 'Int!',
  field: 'pullRequest(number: $key) { ...pull }',
  fragment: 'fragment pull on PullRequest { number state headRefOid }',
}

export async function fetchOpenWithHead(
  connection: Connection,
  repo: Repo,
  numbers: readonly number[],
  headSha: string,
): Promise<number[]> {
  const pulls = await new Queries(connection, repo).each(numbers, HEADS, head)
  return pulls.filter((pull) => isOpenAt(pull, headSha)).map(({ number }) => number)
}

function movesOf({ forced: [forced], retargeted: [retargeted], latest }: Answer): Moves {
  const lastMove = latest.findLastIndex(({ fullDatabaseId }) => fullDatabaseId === undefined)
  return {
    forcePush: forced && { at: forced.createdAt, sha: forced.afterCommit?.oid },
    retargetedAt: retargeted?.createdAt,
    overtaken: latest.slice(0, lastMove + 1).flatMap(({ fullDatabaseId: id }) => (id ? [`comment-${id}`] : [])),
  }
}

const QUEUED = `query QueuedCommit($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    item: pullRequest(number: $number) { mergeQueueEntry { baseCommit { oid } headCommit { oid } } }
  }
}`

const commit = z.object({ oid: z.string() }).nullable()
const queued = z.object({ mergeQueueEntry: z.object({ baseCommit: commit, headCommit: commit }).nullable() })

export async function fetchQueuedRange(
  connection: Connection,
  repo: Repo,
  number: number,
): Promise<Pick<Pull, 'baseSha' | 'headSha'> | undefined> {
  const { baseCommit, headCommit } =
    (await queryItem(connection, QUEUED, { ...repo, number }, queued)).mergeQueueEntry ?? {}
  return baseCommit && headCommit ? { baseSha: baseCommit.oid, headSha: headCommit.oid } : undefined
}
