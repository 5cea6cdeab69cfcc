import { z } from 'zod'
import { GitHubError } from '../../core/errors.js'
import type { Pull, Repo } from '../../core/item.js'
import type { PullSnapshot } from '../../core/pull-state.js'
import type { Connection } from '../client/connection.js'
import { body, labelNames, milestoneTitle, time, WHO, who } from '../client/shapes.js'
import { GitData } from '../git-data.js'
import { commentsPage, commentsSelection, fetchComments } from './comments.js'
import { fetchReviews, reviewsPage, reviewsSelection } from './reviews.js'

export const PULL_FIELDS = `number title body state isDraft updatedAt changedFiles author ${WHO}
  headRefOid baseRefName baseRefOid baseRef { target { oid } } milestone { title } labels(first: 100) { nodes { name } }`
export const POST_FIELDS = `${commentsSelection()} ${reviewsSelection()}`

export const pullState = z.enum(['OPEN', 'CLOSED', 'MERGED'])
const STATES = { OPEN: 'open', CLOSED: 'closed', MERGED: 'merged' } as const

export const pullNode = z.object({
  number: z.number(),
  title: z.string(),
  body,
  state: pullState,
  isDraft: z.boolean(),
  updatedAt: time,
  changedFiles: z.number(),
  author: who,
  headRefOid: z.string(),
  baseRefName: z.string(),
  baseRefOid: z.string(),
  baseRef: z.object({ target: z.object({ oid: z.string() }) }).nullable(),
  stack: z.object({ baseRefName: z.string() }).nullish(),
  labels: z.object({ nodes: labelNames }),
  milestone: milestoneTitle,
  comments: commentsPage.optional(),
  reviews: reviewsPage.optional(),
})
type PullNode = z.output<typeof pullNode>

/** What this GitHub's schema has, as far as is known. */
export interface SchemaSupport {
  hasStacks: boolean
}

/** Enterprise Server has no stacks, and one unknown field fails a whole query. */
export async function withStacks<Answer>(
  schema: SchemaSupport,
  ask: (hasStacks: boolean) => Promise<Answer>,
): Promise<Answer> {
  try {
    return await ask(schema.hasStacks)
  } catch (error) {
    if (!(error instanceof GitHubError && /Field 'stack' doesn't exist/.test(error.message))) throw error
    schema.hasStacks = false
    return ask(false)
  }
}

/** It takes more requests only in a stack, or past a hundred comments or reviews. */
export async function toSnapshot(connection: Connection, repo: Repo, node: PullNode): Promise<PullSnapshot> {
  const pull = toPull(node)
  const trunkSha = pull.trunk === pull.baseRef ? pull.baseSha : await new GitData(connection).tipOf(pull.trunk)
  if (trunkSha === undefined) throw new GitHubError(`the stack's base, ${pull.trunk}, has been deleted`, 404)
  return {
    pull,
    trunkSha,
    comments: node.comments ? await fetchComments(connection, repo, pull.number, node.comments) : [],
    reviews: node.reviews ? await fetchReviews(connection, repo, pull.number, node.reviews) : [],
  }
}

function toPull(node: PullNode): Pull {
  const { number, title, body, author, isDraft, updatedAt, changedFiles } = node
  const tip = node.state === 'OPEN' ? node.baseRef?.target.oid : undefined
  return {
    number,
    title,
    body,
    author,
    isDraft,
    updatedAt,
    changedFiles,
    isPull: true,
    state: STATES[node.state],
    labels: node.labels.nodes,
    milestone: node.milestone,
    headSha: node.headRefOid,
    baseRef: node.baseRefName,
    baseSha: tip ?? node.baseRefOid,
    trunk: node.stack?.baseRefName ?? node.baseRefName,
  }
}
