import type { Comment, Pull } from './item.js'

/** The changes to a pull request's code that GitHub dates. An ordinary push is not one of them. */
export interface Moves {
  readonly forcePush: { readonly at: number; readonly sha: string | undefined } | undefined
  readonly retargetedAt: number | undefined
  /** The ids of the latest comments that the timeline shows ahead of some commit, force-push or change of base. */
  readonly overtaken: readonly string[]
}

/** All that a review or the merge gate needs of a pull request, from one read. */
export interface PullState {
  /** While it is open, its `baseSha` is the base branch's tip. */
  readonly pull: Pull
  readonly comments: Comment[]
  readonly moves: Moves
  /** The other open pull requests that GitHub knows to have the same head. It misses some from forks. */
  readonly twins: readonly number[]
  readonly isQueued: boolean
}
