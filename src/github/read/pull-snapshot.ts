import { z } from 'zod'
import { GitHubError } from '../../core/errors.js'
import type { Pull } from '../../core/item.js'
import type { PullSnapshot } from '../../core/pull-state.js'
import type { RepoConnection } from '../client/repo-connection.js'
import { body, itemState, labelNodes, milestoneTitle, oid, time, WHO, who } from '../client/shapes.js'
import { GitData } from '../git-data.js'
import { fetchComments, fetchReviews, postFields } from './comments.js'

export const PULL_FIELDS = `number title body state isDraft updatedAt changedFiles additions deletions author ${WHO}
  headRefOid baseRefName baseRefOid baseRef { target { oid } } milestone { title } labels(first: 100) { nodes { name } }`

export const pullNode = postFields.partial().extend({
  number: z.number(),
  title: z.string(),
  body,
  state: itemState,
  isDraft: z.boolean(),
  updatedAt: time,
  changedFiles: z.number(),
  additions: z.number(),
  deletions: z.number(),
  author: who,
  headRefOid: z.string(),
  baseRefName: z.string(),
  baseRefOid: z.string(),
  baseRef: z.object({ target: oid }).nullable(),
  stack: z.object({ baseRefName: z.string() }).nullish(),
  labels: labelNodes,
  milestone: milestoneTitle,
})
type PullNode = z.output<typeof pullNode>

/** What this GitHub's schema has, as far as is known. */
export interface SchemaSupport {
  hasStacks: boolean
}

/** Enterprise Server has no stacks, and one unknown field fails a whole query. */
export async function withStacks<Result>(
  schema: SchemaSupport,
  ask: (hasStacks: boolean) => Promise<Result>,
): Promise<Result> {
  try {
    return await ask(schema.hasStacks)
  } catch (error) {
    if (!(error instanceof GitHubError && /Field 'stack' doesn't exist/.test(error.message))) throw error
    schema.hasStacks = false
    return ask(false)
  }
}

/** It takes more requests only in a stack, or past a hundred comments or reviews. */
export async function toSnapshot(connection: RepoConnection, node: PullNode): Promise<PullSnapshot> {
  const pull = toPull(node)
  const trunkSha = pull.trunk === pull.baseRef ? pull.baseSha : await new GitData(connection).tipOf(pull.trunk)
  if (trunkSha === undefined) throw new GitHubError(`the stack's base, ${pull.trunk}, has been deleted`, 404)
  return {
    pull,
    trunkSha,
    comments: node.comments ? await fetchComments(connection, pull.number, node.comments) : [],
    reviews: node.reviews ? await fetchReviews(connection, pull.number, node.reviews) : [],
  }
}

export function toPull(node: PullNode): Pull {
  const { number, title, body, author, state, labels, milestone, isDraft, updatedAt, changedFiles } = node
  const item = { number, isPull: true, title, body, author, state, labels, milestone }
  const { headRefOid: headSha, baseRefName: baseRef } = node
  const baseSha = (state === 'open' ? node.baseRef?.target : undefined) ?? node.baseRefOid
  const trunk = node.stack?.baseRefName ?? baseRef
  const diffStat = [node.additions, node.deletions]
  return { ...item, isDraft, updatedAt, changedFiles, diffStat, headSha, baseRef, baseSha, trunk }
}
