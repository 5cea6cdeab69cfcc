import { z } from 'zod'
import { type Clock, SECOND } from '../../core/clock.js'
import { GitHubError, OutdatedError } from '../../core/errors.js'
import type { MergeEffect, MergeOutcome } from '../../core/merge.js'
import type { WriteOptions } from '../client/connection.js'
import { onPull, type RepoConnection } from '../client/repo-connection.js'
import { itemState } from '../client/shapes.js'

const PULL = '/repos/{owner}/{repo}/pulls/{number}'
const ENQUEUE = `mutation Enqueue($id: ID!, $sha: GitObjectID!) {
  enqueuePullRequest(input: { pullRequestId: $id, expectedHeadOid: $sha }) { clientMutationId }
}`
const DEQUEUE = 'mutation Dequeue($id: ID!) { dequeuePullRequest(input: { id: $id }) { clientMutationId } }'
const PROGRESS = onPull('MergeProgress', '', 'state isInMergeQueue')

/** A verdict that has waited longer than this for its turn to write must be worked out again. */
const MAX_DELAY = 5 * SECOND
const POLLS = [0.5, 1, 2, 4, 8].map((seconds) => seconds * SECOND)
/** The head or the base has just moved, or GitHub has yet to try the merge. */
const MOVED = /branch was modified|is not mergeable|merge already in progress/i

const progress = z
  .object({ state: itemState, isInMergeQueue: z.boolean() })
  .transform(({ state, isInMergeQueue }): MergeOutcome => {
    if (state === 'merged') return 'merged'
    return isInMergeQueue ? 'queued' : 'unknown'
  })

const asyncResult = z.object({
  status: z.enum(['pending', 'merged', 'enqueued', 'failed']),
  details: z.object({ message: z.string(), uuid: z.string().optional() }),
})

const progressOf = (connection: RepoConnection, number: number): Promise<MergeOutcome> =>
  connection.queryItem(PROGRESS, { number }, progress)

/** A request that fails is never simply repeated, since a hold may have come in the meantime. */
export async function merge(
  connection: RepoConnection,
  clock: Clock,
  number: number,
  { id, headSha: sha, method, hasQueue, isInStack }: MergeEffect,
): Promise<MergeOutcome> {
  const once = { maxDelay: MAX_DELAY, findLanded: () => progressOf(connection, number) }
  const means = (outcome: MergeOutcome): z.ZodType<MergeOutcome> => z.unknown().transform(() => outcome)
  const params = { number, sha, merge_method: hasQueue ? undefined : method }
  try {
    if (isInStack) return await mergeInBackground(connection, clock, params, once)
    if (hasQueue) return await connection.mutate(ENQUEUE, { id, sha }, means('queued'), once)
    return await connection.write(`PUT ${PULL}/merge`, params, means('merged'), once)
  } catch (error) {
    if (!(error instanceof GitHubError) || error instanceof OutdatedError) throw error
    // An earlier request, whose answer was lost, may be what stands in the way.
    const outcome = await progressOf(connection, number)
    if (outcome !== 'unknown') return outcome
    throw error.status === 409 || MOVED.test(error.message) ? new OutdatedError(error.message) : error
  }
}

/** Only this call merges from a stack. Its first answer has checked no rule. */
async function mergeInBackground(
  connection: RepoConnection,
  clock: Clock,
  params: { readonly number: number },
  options: WriteOptions<MergeOutcome>,
): Promise<MergeOutcome> {
  type Answer = z.output<typeof asyncResult> | MergeOutcome
  let answer = await connection.write<Answer>(`PUT ${PULL}/merge-async`, params, asyncResult, options)
  if (typeof answer === 'string') return answer
  const request = { number: params.number, uuid: answer.details.uuid }
  for (const wait of POLLS) {
    if (answer.status !== 'pending') break
    await clock.sleep(wait)
    answer = await connection.read(`GET ${PULL}/merge-async/{uuid}`, request, asyncResult)
  }
  if (answer.status === 'failed') throw new GitHubError(`GitHub answered: ${answer.details.message}`, 405)
  return ({ merged: 'merged', enqueued: 'queued', pending: 'unknown' } as const)[answer.status]
}

export async function dequeue(connection: RepoConnection, number: number, id: string): Promise<void> {
  await connection.mutate(DEQUEUE, { id }, z.unknown()).catch(async (error: unknown) => {
    // A failed check may have taken it out first.
    if (!(error instanceof GitHubError) || (await progressOf(connection, number)) === 'queued') throw error
  })
}
