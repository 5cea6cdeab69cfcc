import { sameLogin } from '../../core/actor.js'
import { type FeatureRequest, REVIEW_COMMANDS } from '../../framework/context.js'
import { directoriesOf } from './owners/ownership.js'
import { type Approval, liveVotes, type ReviewRecord, type Vote, voteOf } from './record.js'
import { isApprover, ownersLabels, type Review } from './review.js'
import { requestsForChanges } from './rights.js'

const MAX_LABELS = 100
const MAX_EARLIER = 10
/** The record must fit in a comment. */
const MAX_DIRECTORIES_LENGTH = 8000

/** A command that was allowed, half of an Approve, or a label that was set or taken off by hand. */
export interface ReviewAction extends Vote {
  /** `unapprove-all` is the label `approved` being taken off. */
  readonly kind: (typeof REVIEW_COMMANDS)[number] | 'unapprove-all'
  readonly isWriter?: boolean
}

export function actionsIn(requests: readonly FeatureRequest[], vote: Vote): ReviewAction[] {
  const isForReview = (request: FeatureRequest): request is Extract<FeatureRequest, { kind: ReviewAction['kind'] }> =>
    REVIEW_COMMANDS.some((kind) => kind === request.kind)
  return requests.filter(isForReview).map((request) => ({ ...request, ...vote }))
}

/** The review after the actions. Of one post's actions, the last about `lgtm` and the last about approval count. */
export function withActions(review: Review, actions: readonly ReviewAction[], hasLgtmLabel: boolean): Review {
  const last = (...kinds: ReviewAction['kind'][]): ReviewAction | undefined =>
    actions.findLast(({ kind }) => kinds.includes(kind))
  const directories = directoriesOf(review.paths)
  const lgtm = lgtmAfter(review, last('lgtm', 'unlgtm'), hasLgtmLabel)
  const approvals = approvalsAfter(review, last('approve', 'unapprove', 'unapprove-all'))
  const live = liveVotes({ lgtm, approvals })
  const record: ReviewRecord = {
    ...review.record,
    lgtm,
    approvals,
    labels: [...new Set([...review.record.labels, ...ownersLabels(review)])].slice(-MAX_LABELS),
    directories: directories.join().length > MAX_DIRECTORIES_LENGTH ? undefined : directories,
    codeOwners: review.codeOwners?.resolved.map(({ owner }) => owner),
    withdrawn: withdrawnAfter(review, actions, live),
  }
  return { ...review, record }
}

/** It lapses when the diff changes, or its label is gone. */
function lgtmAfter(
  { record: { lgtm }, diff, range }: Review,
  action: ReviewAction | undefined,
  hasLabel: boolean,
): ReviewRecord['lgtm'] {
  if (!action || isSuperseded(action, lgtm, Boolean(lgtm?.diff))) {
    return lgtm && { ...lgtm, diff: hasLabel && lgtm.diff === diff ? diff : null }
  }
  const { by, at, post, isButton } = action
  // Several people's reviews stand at once, and losing the last must not lose the others.
  const before = isButton && lgtm?.diff === diff ? [...(lgtm.earlier ?? []), voteOf(lgtm)] : []
  const others = before.filter((vote) => !sameLogin(vote.by, by)).slice(-MAX_EARLIER)
  const earlier = others.length > 0 ? others : undefined
  // Taking the label off undoes that post, which must not count again if it is delivered twice.
  return action.kind === 'lgtm'
    ? { by, at, post, isButton, diff, range, earlier }
    : { by, at, post: post ?? lgtm?.post, diff: null }
}

function approvalsAfter(
  { record: { approvals }, paths, ownership }: Review,
  action: ReviewAction | undefined,
): Approval[] {
  if (!action) return approvals
  const { kind, by, at, post, isButton, isWriter } = action
  if (kind === 'unapprove-all') return approvals.map((given) => (given.at > at ? given : { ...given, at, paths: [] }))

  const own = approvals.find((given) => sameLogin(given.by, by))
  if (isSuperseded(action, own, Boolean(own?.paths.length))) return approvals
  const seen = kind === 'approve' ? paths.filter((path) => isApprover(action, ownership.of(path))) : []
  return [...approvals.filter((given) => given !== own), { by, at, post, isButton, isWriter, paths: seen }]
}

/** A later `/lgtm` or `/approve` withdraws a request for changes, even once it lapses, unless it is cancelled. */
function withdrawnAfter(
  { record, reviews }: Review,
  actions: readonly ReviewAction[],
  live: readonly Vote[],
): number[] | undefined {
  const withdrawn = requestsForChanges(reviews).filter(({ id, author, at }) => {
    const isSince = (vote: Vote): boolean => sameLogin(vote.by, author.login) && vote.at > at
    const isCancelled = actions.some((action) => action.kind.startsWith('un') && isSince(action))
    return live.some(isSince) || (!isCancelled && record.withdrawn?.includes(id))
  })
  return withdrawn.length > 0 ? withdrawn.map(({ id }) => id) : undefined
}

/** Times have whole seconds, and within one the ids of comments rise. */
function isSuperseded(action: ReviewAction, recorded: Vote | undefined, isLive: boolean): boolean {
  if (!recorded) return false
  if (action.post !== undefined && action.post === recorded.post) return !isLive
  const idOf = ({ post = '' }: Vote): number => Number(/^comment-(\d+)$/.exec(post)?.[1])
  return action.at === recorded.at ? idOf(action) < idOf(recorded) : action.at < recorded.at
}
