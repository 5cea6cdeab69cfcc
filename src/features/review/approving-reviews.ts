import { sameLogin } from '../../core/actor.js'
import { latestReviews, type PullReview, type PullSnapshot } from '../../core/pull-state.js'
import type { ReviewRecord, Vote } from './record.js'

type Reviewed = Pick<PullSnapshot, 'pull' | 'reviews'>

export function postOf({ id }: PullReview): string {
  return `review-${id}`
}

function standing(reviews: readonly PullReview[]): PullReview[] {
  return latestReviews(reviews).filter(({ state }) => state === 'approved')
}

/** The approving reviews of today's head that the record has yet to take in, oldest first. */
export function newApprovals({ pull, reviews }: Reviewed, { judged }: ReviewRecord, hasButton: boolean): PullReview[] {
  if (!hasButton || pull.state !== 'open') return []
  return standing(reviews)
    .filter(({ id, commit }) => commit === pull.headSha && !judged?.includes(id))
    .sort((a, b) => a.at - b.at)
}

/** The record's `judged`, once the new approvals are taken in. */
export function judgedAfter(reviewed: Reviewed, record: ReviewRecord, hasButton: boolean): number[] | undefined {
  const all = new Set([...(record.judged ?? []), ...newApprovals(reviewed, record, hasButton).map(({ id }) => id)])
  const kept = reviewed.reviews.filter(({ id, state }) => state === 'approved' && all.has(id)).map(({ id }) => id)
  return hasButton && kept.length > 0 ? kept : undefined
}

/** The approving review in which the vote was given. */
export function approvalBehind({ by, post }: Vote, reviews: readonly PullReview[]): PullReview | undefined {
  return reviews.find((each) => each.state === 'approved' && postOf(each) === post && sameLogin(each.author.login, by))
}

/** Whether an Approve has stopped counting: the button is off, or its giver has since given another verdict. */
export function isTakenBack(vote: Vote, reviews: readonly PullReview[], hasButton: boolean): boolean {
  if (!hasButton) return vote.isButton === true
  const approval = approvalBehind(vote, reviews)
  const later = approval ? reviews.slice(reviews.indexOf(approval) + 1) : []
  return later.some(({ author, state }) => state !== 'approved' && sameLogin(author.login, vote.by))
}
