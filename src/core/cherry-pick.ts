import type { Actor } from './actor.js'
import type { Item, Writing } from './item.js'
import type { LabelNames } from './label-names.js'
import { markerOf } from './marker.js'

export interface Signature {
  readonly name: string
  readonly email: string
  readonly date: string
}

export interface Commit {
  readonly sha: string
  readonly parents: readonly string[]
  readonly author: Signature
  readonly message: string
}

/** How a pull request landed. */
export interface Merge {
  /** What the base branch moved to. */
  readonly commit: Commit
  /** That commit and its latest ancestors. */
  readonly history: readonly Commit[]
  readonly headSha: string
  /** The pull request's own, oldest first. Of very many, only the first are listed. */
  readonly commits: readonly Commit[]
}

/** A body, comment, review or review comment. */
export interface PullPost extends Writing {
  /** Whoever last edited it, or else its author. */
  readonly lastWriter: Actor
  readonly writtenAt: number
}

export interface CherryPickReader {
  /** All that has been written on a pull request. */
  posts(number: number): Promise<PullPost[]>
  hasBranch(name: string): Promise<boolean>
  /** Of very many, only the first. */
  branchNames(): Promise<string[]>
  mergeOf(number: number): Promise<Merge>
}

/** One commit to write: the change that leads from `from` to its descendant `to`. */
export interface PickStep extends Pick<Commit, 'author' | 'message'> {
  readonly from: string
  readonly to: string
}

/** Each step starts where the one before ends. */
export type Series = readonly [PickStep, ...PickStep[]]

/** Applying it again, or after it was cut off, comes to the same one pull request. */
export interface CherryPickEffect {
  readonly kind: 'cherry-pick'
  readonly target: string
  /** The new pull request's head. */
  readonly branch: string
  /** Where the merging is done. It is gone afterwards. */
  readonly scratch: string
  /** The same change cut in different ways. The first that applies is used. */
  readonly attempts: readonly Series[]
  /** The login that it is made under, which is the author of a commit that GitHub signs. */
  readonly self: string
  /** Of commits that GitHub does not sign. By this or by `self`, a later attempt knows its own. */
  readonly committer: Omit<Signature, 'date'>
  readonly title: string
  readonly body: string
}

export type PickOutcome =
  | { readonly kind: 'pull'; readonly pull: Item }
  | { readonly kind: 'conflict' | 'empty' }
  /** A branch that is needed holds someone else's work. */
  | { readonly kind: 'taken'; readonly branch: string }
  | { readonly kind: 'forbidden'; readonly lacks: 'contents' | 'workflows' | 'pull-creation' }

/** The kind of marker that a backport's description starts with. */
export const BACKPORT_MARKER = 'cherry-pick'

export function isBackport({ body }: Pick<Item, 'body'>): boolean {
  return markerOf(body)?.kind === BACKPORT_MARKER
}

export function kindsOf({ labels }: Pick<Item, 'labels'>, names: LabelNames): string[] {
  return labels.filter((label) => names.isUnder(label, 'kind/'))
}
