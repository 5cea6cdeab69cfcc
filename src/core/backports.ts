import type { Actor } from './actor.js'
import type { PullPost } from './cherry-pick.js'
import type { Item } from './item.js'

export interface LinkedItem extends Pick<Item, 'number' | 'isPull' | 'title' | 'state'> {
  readonly url: string
}

/** A pull request that fixes a blocker. Times are milliseconds since the epoch. */
export interface FixingPull extends LinkedItem {
  readonly baseRef: string
  readonly labels: readonly string[]
  readonly headSha: string
  readonly mergeSha: string | undefined
  readonly createdAt: number
  readonly updatedAt: number
}

export interface FixedItem extends Pick<LinkedItem, 'number' | 'isPull'> {
  /** A pull request itself, or those of the same repository that close an issue. */
  readonly fixes: readonly FixingPull[]
}

/** A pull request into a release's branch. */
export interface BranchPull extends LinkedItem {
  readonly body: string
  readonly author: Actor
  readonly headRef: string
  readonly isFromFork: boolean
  readonly createdAt: number
}

export interface Divergence {
  readonly mergeBase: string
  /** Of the branch's commits since then. */
  readonly messages: readonly string[]
}

/** What shows whether a fix has reached a branch. Nothing here is cached. */
export interface BackportReader {
  branchNames(): Promise<string[]>
  /** The items that have any of the labels, open or closed. */
  labelled(labels: readonly string[]): Promise<FixedItem[]>
  pullsInto(branch: string): Promise<BranchPull[]>
  /** All that has been written on each pull request, by its number. */
  postsOn(numbers: readonly number[]): Promise<Map<number, PullPost[]>>
  divergence(sha: string, branch: string): Promise<Divergence>
  /** The time of the last commit that the two have in common. */
  divergedAt(sha: string, branch: string): Promise<number>
}
