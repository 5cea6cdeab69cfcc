import { type Actor, actorOf, atLeast } from '../../core/actor.js'
import { ifDenied } from '../../core/errors.js'
import { latestReviews, type PullReview, type PullSnapshot } from '../../core/pull-state.js'
import { mayCommand, permissionFor } from '../../framework/commands/permission.js'
import type { RunContext } from '../../framework/context.js'
import { hasAccess, isAllowed } from '../../framework/permissions.js'
import type { ReviewRecord } from './record.js'

export const LGTM_COMMAND = { name: 'lgtm', audience: ['write'] } as const
export const APPROVE_COMMAND = { name: 'approve', audience: ['anyone'] } as const

/** Someone who may still approve whatever the OWNERS files give them. */
export interface Approver {
  readonly by: string
  readonly isWriter: boolean
}

/** What those who have had a say in a review may do today. It goes by no path, so a recheck can work it out too. */
export interface Rights {
  /** Whether the giver of `lgtm` may give it outright, or only if an OWNERS file names them. */
  readonly lgtm: 'allowed' | 'if-named' | undefined
  readonly approvers: readonly Approver[]
  /** Those whose request for changes stands. */
  readonly objectors: readonly Approver[]
}

export const NO_RIGHTS: Rights = { lgtm: undefined, approvers: [], objectors: [] }

export async function gatherRights(
  { pull, reviews }: Pick<PullSnapshot, 'pull' | 'reviews'>,
  record: ReviewRecord,
  { config, reader }: Pick<RunContext, 'config' | 'reader'>,
): Promise<Rights> {
  const setting = { config, reader, author: pull.author }
  const isPermitted = async (actor: Actor, command: typeof LGTM_COMMAND | typeof APPROVE_COMMAND): Promise<boolean> =>
    mayCommand(actor, config) &&
    isAllowed(actor, permissionFor(command, config).audience, setting).catch(ifDenied(false))

  async function lgtmRight(actor: Actor): Promise<Rights['lgtm']> {
    if (await isPermitted(actor, LGTM_COMMAND)) return 'allowed'
    const goesByOwners = permissionFor(LGTM_COMMAND, config) === LGTM_COMMAND && mayCommand(actor, config)
    return goesByOwners && (await hasAccess(actor, reader)) ? 'if-named' : undefined
  }

  async function approversAmong(people: readonly { by: string; isWriter?: boolean }[]): Promise<Approver[]> {
    const approvers: Approver[] = []
    for (const { by, isWriter: mayBeWriter = false } of people) {
      const isWriter = mayBeWriter && atLeast(await reader.roleOf(by), 'write')
      const isIn = isWriter || (await hasAccess(actorOf(by), reader))
      if (isIn && (await isPermitted(actorOf(by), APPROVE_COMMAND))) approvers.push({ by, isWriter })
    }
    return approvers
  }

  const requests = requestsForChanges(reviews).filter(({ id }) => !record.withdrawn?.includes(id))
  return {
    lgtm: record.lgtm?.diff ? await lgtmRight(actorOf(record.lgtm.by)) : undefined,
    approvers: await approversAmong(record.approvals.filter(({ paths }) => paths.length > 0)),
    objectors: await approversAmong(requests.map(({ author }) => ({ by: author.login, isWriter: true }))),
  }
}

export function requestsForChanges(reviews: readonly PullReview[]): PullReview[] {
  return latestReviews(reviews).filter(({ state }) => state === 'changes_requested')
}
