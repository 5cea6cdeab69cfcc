import { z } from 'zod'
import { fullName, type Pull, type Repo } from '../core/item.js'
import type { Moves, PullState } from '../core/pull-state.js'
import { commentsPage, commentsSelection, fetchComments } from './comments.js'
import type { Connection } from './connection.js'
import { queryItem } from './item-query.js'
import { body, labelNames, milestoneTitle, time, WHO, who } from './shapes.js'

const QUERY = `query PullState($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    item: pullRequest(number: $number) {
      number title body state isDraft updatedAt changedFiles isInMergeQueue author ${WHO}
      headRefOid baseRefName baseRefOid baseRef { target { oid } }
      milestone { title } labels(first: 100) { nodes { name } }
      ${commentsSelection}
      commits(last: 1) {
        nodes { commit { associatedPullRequests(last: 20) { nodes { number state headRefOid repository { nameWithOwner } } } } }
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

const nodesOf = <Node>(node: z.ZodType<Node>): z.ZodType<Node[]> =>
  z.object({ nodes: z.array(node.nullable()) }).transform(({ nodes }) => nodes.filter((each) => each !== null))

const state = z.enum(['OPEN', 'CLOSED', 'MERGED'])
const STATES = { OPEN: 'open', CLOSED: 'closed', MERGED: 'merged' } as const
const move = z.object({ createdAt: time, afterCommit: z.object({ oid: z.string() }).nullish() })
const associated = z.object({
  number: z.number(),
  state,
  headRefOid: z.string(),
  repository: z.object({ nameWithOwner: z.string() }),
})

const answer = z.object({
  number: z.number(),
  title: z.string(),
  body,
  state,
  isDraft: z.boolean(),
  updatedAt: time,
  changedFiles: z.number(),
  isInMergeQueue: z.boolean(),
  author: who,
  headRefOid: z.string(),
  baseRefName: z.string(),
  baseRefOid: z.string(),
  baseRef: z.object({ target: z.object({ oid: z.string() }) }).nullable(),
  labels: z.object({ nodes: labelNames }),
  milestone: milestoneTitle,
  comments: commentsPage,
  commits: nodesOf(z.object({ commit: z.object({ associatedPullRequests: nodesOf(associated).nullable() }) })),
  forced: nodesOf(move),
  retargeted: nodesOf(move),
  latest: nodesOf(z.object({ fullDatabaseId: z.coerce.string().optional() })),
})
type Answer = z.output<typeof answer>

export async function fetchPullState(connection: Connection, repo: Repo, number: number): Promise<PullState> {
  const found = await queryItem(connection, QUERY, { ...repo, number }, answer)
  const twins = (found.commits[0]?.commit.associatedPullRequests ?? []).filter(
    (other) =>
      other.number !== number &&
      other.state === 'OPEN' &&
      other.headRefOid === found.headRefOid &&
      other.repository.nameWithOwner.toLowerCase() === fullName(repo).toLowerCase(),
  )
  return {
    pull: pullOf(found),
    comments: await fetchComments(connection, repo, number, found.comments),
    moves: movesOf(found),
    twins: twins.map((twin) => twin.number),
    isQueued: found.isInMergeQueue,
  }
}

function pullOf(found: Answer): Pull {
  const { number, title, body, author, isDraft, updatedAt, changedFiles } = found
  const tip = found.state === 'OPEN' ? found.baseRef?.target.oid : undefined
  return {
    number,
    title,
    body,
    author,
    isDraft,
    updatedAt,
    changedFiles,
    isPull: true,
    state: STATES[found.state],
    labels: found.labels.nodes,
    milestone: found.milestone,
    headSha: found.headRefOid,
    baseRef: found.baseRefName,
    baseSha: tip ?? found.baseRefOid,
  }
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
