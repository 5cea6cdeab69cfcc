import type { Actor } from './actor.js'
import type { Comment, Pull, Writing } from './item.js'

/** The changes to a pull request's code that GitHub dates. An ordinary push is not one of them. */
export interface HeadChanges {
  readonly openedAt: number
  readonly forcePush: { readonly at: number; readonly sha: string | undefined } | undefined
  readonly retargetedAt: number | undefined
  /** The ids of the latest comments that the timeline shows ahead of some commit, force-push or change of base. */
  readonly overtaken: readonly string[]
}

/** A review on GitHub that approved or requested changes. */
export interface PullReview {
  readonly id: number
  readonly author: Actor
  readonly state: 'approved' | 'changes_requested' | 'dismissed'
  readonly at: number
  readonly commit: string | undefined
}

/** What both a listing and a read of one pull request show, so that the two can be compared. */
export interface PullSnapshot {
  /** While it is open, its `baseSha` is the base branch's tip. */
  readonly pull: Pull
  /** The tip of its trunk. */
  readonly trunkSha: string
  readonly comments: Comment[]
  /** Oldest first. */
  readonly reviews: readonly PullReview[]
}

/** All that a review or the merge gate needs of a pull request, from one read. */
export interface PullState extends PullSnapshot {
  readonly moves: HeadChanges
  /** The text and inline comments of its latest reviews, bar those dismissed, with their ids as posts. */
  readonly reviewPosts: readonly (Writing & { readonly id: string })[]
  /** The other open pull requests that GitHub knows to have the same head. It misses some from forks. */
  readonly sameHead: readonly number[]
  /** The open pull requests below it in its stack, which land with it. */
  readonly below: readonly number[]
  /** Those above it, which it lands with. */
  readonly above: readonly { readonly number: number; readonly isQueued: boolean }[]
  readonly isQueued: boolean
}

/** Who has had a hand in a pull request besides its author, as far as GitHub shows. */
export interface Contributors {
  readonly author: Actor
  readonly headRef: string
  /** The authors and committers of its commits, and whoever force-pushed. */
  readonly committers: readonly string[]
  readonly coAuthors: readonly string[]
  /** The people who were assigned to it, oldest first. */
  readonly assignments: readonly { readonly assignee: string; readonly by: Actor }[]
}

/** Each person's last verdict. */
export function latestReviews(reviews: readonly PullReview[]): PullReview[] {
  return [...new Map(reviews.map((review) => [review.author.login.toLowerCase(), review])).values()]
}
