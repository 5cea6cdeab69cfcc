import { sameLogin } from '../../core/actor.js'
import { type Order, REVIEW_ORDERS } from '../feature.js'
import type { Approval, ReviewRecord, Say } from './record.js'
import { isApprover, ownersLabels, type Review } from './review.js'

const MOST_LABELS = 100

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
  const record: ReviewRecord = {
    base: review.record.base,
    lgtm: lgtmAfter(review, last('lgtm', 'unlgtm'), hasLgtmLabel),
    approvals: approvalsAfter(review, last('approve', 'unapprove', 'unapprove-all')),
    labels: [...new Set([...review.record.labels, ...ownersLabels(review)])].slice(-MOST_LABELS),
  }
  return { ...review, record }
}

/** It lapses when the diff changes, or its label is gone. */
function lgtmAfter(
  { record: { lgtm }, diff }: Review,
  deed: Deed | undefined,
  hasLabel: boolean,
): ReviewRecord['lgtm'] {
  if (!deed || isOvertaken(deed, lgtm, Boolean(lgtm?.diff))) {
    return lgtm && { ...lgtm, diff: hasLabel && lgtm.diff === diff ? diff : null }
  }
  const { by, at, post } = deed
  // Taking the label off undoes that post, which must not count again if it is delivered twice.
  return deed.kind === 'lgtm' ? { by, at, post, diff } : { by, at, post: post ?? lgtm?.post, diff: null }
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

/** Times have whole seconds, and within one the ids of comments rise. */
function isOvertaken(deed: Deed, recorded: Say | undefined, isLive: boolean): boolean {
  if (!recorded) return false
  if (deed.post !== undefined && deed.post === recorded.post) return !isLive
  const idOf = ({ post = '' }: Say): number => Number(/^comment-(\d+)$/.exec(post)?.[1])
  return deed.at === recorded.at ? idOf(deed) < idOf(recorded) : deed.at < recorded.at
}
