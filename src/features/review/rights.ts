import { type Actor, actorOf, atLeast, sameLogin } from '../../core/actor.js'
import { ifDenied } from '../../core/errors.js'
import type { Comment, Pull } from '../../core/item.js'
import { APPROVED, LGTM } from '../../core/labels.js'
import { latestReviews, type PullReview, type PullSnapshot } from '../../core/pull-state.js'
import type { Reader } from '../../core/repository.js'
import { hasAllowList, mayCommand, mayRun } from '../../framework/commands/permission.js'
import { dismissedAmong, type RecordContext, writerOf } from '../../framework/commands/records.js'
import { type RunContext } from '../../framework/context.js'
import { hasAccess } from '../../framework/permissions.js'
import { approvalBehind, isTakenBack } from './approving-reviews.js'
import type { Ownership } from './owners/ownership.js'
import { type Approval, emptyRecord, liveVotes, type ReviewRecord, trustedRecord, type Vote, voteOf } from './record.js'
import { type Approver, isNamedInOwners, type Review, type Rights } from './review.js'

export const LGTM_COMMAND = { name: 'lgtm', audience: ['write'] } as const
export const APPROVE_COMMAND = { name: 'approve', audience: ['anyone'] } as const

export async function gatherRights(
  { pull, reviews }: Pick<PullSnapshot, 'pull' | 'reviews'>,
  record: ReviewRecord,
  { config, reader }: Pick<RunContext, 'config' | 'reader'>,
): Promise<Rights> {
  const isPermitted = async (actor: Actor, command: typeof LGTM_COMMAND | typeof APPROVE_COMMAND): Promise<boolean> =>
    mayCommand(actor, config) && mayRun(actor, command, pull, { config, reader }).catch(ifDenied(false))

  async function lgtmRight(actor: Actor): Promise<Rights['lgtm']> {
    if (await isPermitted(actor, LGTM_COMMAND)) return 'allowed'
    const goesByOwners = !hasAllowList(LGTM_COMMAND, config) && mayCommand(actor, config)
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
    changeRequesters: await approversAmong(requests.map(({ author }) => ({ by: author.login, isWriter: true }))),
    returned: record.departed && (await Promise.all(record.departed.map((login) => hasAccess(actorOf(login), reader)))),
  }
}

/**
 * The approvers of the paths whose approvers have all lost access. Such a path goes to the OWNERS files above, and at
 * last to writers, or nobody could even replace them. `likely` is looked up first, since one with access is enough.
 */
export async function departedApprovers(
  ownership: Ownership,
  paths: readonly string[],
  reader: Reader,
  likely = '',
): Promise<string[]> {
  const [departed, present] = [new Set<string>(), new Set<string>()]
  async function hasAnyAccess(approvers: readonly string[]): Promise<boolean> {
    if (approvers.some((login) => present.has(login))) return true
    // The farthest file's approvers answer for the most paths.
    for (const login of new Set([...approvers.filter((each) => sameLogin(each, likely)), ...approvers.toReversed()])) {
      if (!(await hasAccess(actorOf(login), reader))) continue
      present.add(login)
      return true
    }
    return false
  }
  for (let known = -1; known < departed.size; ) {
    known = departed.size
    const rest = ownership.without([...departed])
    for (const { approvers } of new Set(paths.map((path) => rest.of(path)))) {
      if (!(await hasAnyAccess(approvers))) for (const login of approvers) departed.add(login)
    }
  }
  return [...departed].sort()
}

export function requestsForChanges(reviews: readonly PullReview[]): PullReview[] {
  return latestReviews(reviews).filter(({ state }) => state === 'changes_requested')
}

/** As much of the status comment's record as can be verified. A marker grants nothing by itself. */
export async function verifiedRecord(
  comment: Comment | undefined,
  pull: Pull,
  context: RecordContext,
): Promise<ReviewRecord> {
  const record = trustedRecord(comment, context.self)
  if (record?.base !== pull.trunk) {
    return { ...emptyRecord(pull.trunk), labels: record?.labels ?? [], pushers: record?.pushers }
  }
  if (context.tokenKind !== 'workflow') return record
  // Any writer's workflow can post under this login, so each command must still be there.
  const approvals: Approval[] = []
  for (const approval of record.approvals) {
    const isKept = approval.paths.length === 0 || (await wasGiven(approval, APPROVE_COMMAND.name, APPROVED, context))
    if (isKept) approvals.push(approval)
  }
  const isLgtmKept = !record.lgtm?.diff || (await wasGiven(record.lgtm, LGTM_COMMAND.name, LGTM, context))
  const earlier: Vote[] = []
  for (const vote of record.lgtm?.earlier ?? []) {
    if (await wasGiven(vote, LGTM_COMMAND.name, LGTM, context)) earlier.push(vote)
  }
  const lgtm = record.lgtm && { ...record.lgtm, earlier: earlier.length > 0 ? earlier : undefined }
  return { ...record, approvals, lgtm: isLgtmKept ? lgtm : lgtmBefore(lgtm) }
}

/** The `lgtm` that this one took over from, which is about the same diff. */
function lgtmBefore(lgtm: ReviewRecord['lgtm']): ReviewRecord['lgtm'] {
  const [before, rest] = [lgtm?.earlier?.at(-1), lgtm?.earlier?.slice(0, -1)]
  return lgtm && before && { ...lgtm, ...voteOf(before), earlier: rest?.length ? rest : undefined }
}

async function wasGiven(vote: Vote, command: string, label: string, context: RecordContext): Promise<boolean> {
  const { by, post } = vote
  if (vote.isButton) return approvalBehind(vote, context.reviews) !== undefined
  if (post !== undefined) {
    return (await writerOf(by, ({ name, args }) => name === command && !/^cancel/i.test(args), context)) !== undefined
  }
  const events = await context.reader.labelEvents(context.item.number)
  return events.some(
    (event) => event.added && sameLogin(event.actor.login, by) && context.config.labelNames.has([event.label], label),
  )
}

/** The review with today's rights, less what was said in a review that is dismissed or taken back, and an `lgtm` from someone who may not give it. */
export async function withRights(review: Review, context: RecordContext): Promise<Review> {
  const { lgtm, approvals, pushers = [] } = review.record
  const posts = liveVotes(review.record).flatMap(({ post }) => post ?? [])
  const dismissed = await dismissedAmong(posts, context)
  const isGone = (vote: Vote): boolean =>
    dismissed.includes(vote.post ?? '') || isTakenBack(vote, review.reviews, review.hasButton)
  const record = {
    ...review.record,
    approvals: approvals.map((approval) => (isGone(approval) ? { ...approval, paths: [] } : approval)),
  }
  const rights = await gatherRights(review, record, context)
  if (!lgtm?.diff) return { ...review, record, rights }

  const isAuthor = [{ by: review.pull.author.login, at: 0 }, ...pushers].some(
    ({ by, at }) => sameLogin(by, lgtm.by) && at <= lgtm.at,
  )
  const isPermitted = rights.lgtm === 'allowed' || (rights.lgtm === 'if-named' && isNamedInOwners(lgtm.by, review))
  if (isPermitted && !isAuthor && !isGone(lgtm)) return { ...review, record, rights }
  const before = lgtmBefore(lgtm)
  if (before) return withRights({ ...review, record: { ...record, lgtm: before } }, context)
  return { ...review, record: { ...record, lgtm: { ...lgtm, diff: null } }, rights: { ...rights, lgtm: undefined } }
}
