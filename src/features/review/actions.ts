import { sameLogin } from '../../core/actor.js'
import type { PullReview } from '../../core/pull-state.js'
import { type Order, REVIEW_ORDERS } from '../../framework/feature.js'
import { directoriesOf } from './owners/ownership.js'
import type { Approval, ReviewRecord, Say } from './record.js'
import { isApprover, ownersLabels, type Review } from './review.js'
import { requestsForChanges } from './rights.js'

const MOST_LABELS = 100
/** The record must fit in a comment. */
const MAX_DIRECTORIES_LENGTH = 8000

/** A command that was allowed, or a label that was set or taken off by hand. */
export interface Deed extends Say {
  /** `unapprove-all` is the label `approved` being taken off. */
  readonly kind: (typeof REVIEW_ORDERS)[number] | 'unapprove-all'
  readonly isWriter?: boolean
}

export function deedsIn(orders: readonly Order[], say: Say): Deed[] {
  const isForReview = (order: Order): order is Extract<Order, { kind: Deed['kind'] }> =>
    REVIEW_ORDERS.some((kind) => kind === order.kind)
  return orders.filter(isForReview).map((order) => ({ ...order, ...say }))
}

/** The review once the deeds are done. Of one post's deeds, the last of each sort stands. */
export function after(review: Review, deeds: readonly Deed[], hasLgtmLabel: boolean): Review {
  const last = (...kinds: Deed['kind'][]): Deed | undefined => deeds.findLast(({ kind }) => kinds.includes(kind))
  const directories = directoriesOf(review.paths)
  const record: ReviewRecord = {
    ...review.record,
    lgtm: lgtmAfter(review, last('lgtm', 'unlgtm'), hasLgtmLabel),
    approvals: approvalsAfter(review, last('approve', 'unapprove', 'unapprove-all')),
    labels: [...new Set([...review.record.labels, ...ownersLabels(review)])].slice(-MOST_LABELS),
    directories: directories.join().length > MAX_DIRECTORIES_LENGTH ? undefined : directories,
    withdrawn: withdrawnAfter(review, deeds),
  }
  return { ...review, record }
}

/** It lapses when the diff changes, or its label is gone. */
function lgtmAfter(
  { record: { lgtm }, diff, range }: Review,
  deed: Deed | undefined,
  hasLabel: boolean,
): ReviewRecord['lgtm'] {
  if (!deed || isOvertaken(deed, lgtm, Boolean(lgtm?.diff))) {
    return lgtm && { ...lgtm, diff: hasLabel && lgtm.diff === diff ? diff : null }
  }
  const { by, at, post } = deed
  // Taking the label off undoes that post, which must not count again if it is delivered twice.
  return deed.kind === 'lgtm' ? { by, at, post, diff, range } : { by, at, post: post ?? lgtm?.post, diff: null }
}

function approvalsAfter({ record: { approvals }, paths, ownership }: Review, deed: Deed | undefined): Approval[] {
  if (!deed) return approvals
  const { kind, by, at, post, isWriter } = deed
  if (kind === 'unapprove-all') return approvals.map((given) => (given.at > at ? given : { ...given, at, paths: [] }))

  const own = approvals.find((given) => sameLogin(given.by, by))
  if (isOvertaken(deed, own, Boolean(own?.paths.length))) return approvals
  const seen = kind === 'approve' ? paths.filter((path) => isApprover(deed, ownership.of(path))) : []
  return [...approvals.filter((given) => given !== own), { by, at, post, isWriter, paths: seen }]
}

function withdrawnAfter({ record, reviews }: Review, deeds: readonly Deed[]): number[] | undefined {
  const isAnswered = ({ author, at }: PullReview): boolean =>
    deeds.some((deed) => ['lgtm', 'approve'].includes(deed.kind) && sameLogin(deed.by, author.login) && deed.at > at)
  const withdrawn = requestsForChanges(reviews).filter(
    (each) => record.withdrawn?.includes(each.id) || isAnswered(each),
  )
  return withdrawn.length > 0 ? withdrawn.map(({ id }) => id) : undefined
}

/** Times have whole seconds, and within one the ids of comments rise. */
function isOvertaken(deed: Deed, recorded: Say | undefined, isLive: boolean): boolean {
  if (!recorded) return false
  if (deed.post !== undefined && deed.post === recorded.post) return !isLive
  const idOf = ({ post = '' }: Say): number => Number(/^comment-(\d+)$/.exec(post)?.[1])
  return deed.at === recorded.at ? idOf(deed) < idOf(recorded) : deed.at < recorded.at
}
