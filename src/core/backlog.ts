import type { CheckRun } from './check.js'
import type { DraftReleases } from './drafts.js'
import type { Item, Milestone } from './item.js'
import type { OpenItem } from './open-item.js'
import type { PullSnapshot } from './pull-state.js'
import type { Repository } from './repository.js'
import type { TriageReader } from './triage.js'

export type { HistoryEvent, OpenItem } from './open-item.js'

export interface Access {
  readonly isArchived: boolean
  readonly hasIssues: boolean
  readonly openItems: number
  /** True for a person who could comment but not label. GitHub does not say this of an App. */
  readonly isBelowTriage: boolean
}

export interface ListedPull extends PullSnapshot {
  /** The runs on its head of the checks that were asked for, oldest first. */
  readonly checks: readonly ListedCheck[]
}

export interface ListedCheck extends Pick<CheckRun, 'name' | 'subject' | 'conclusion'> {
  /** Undefined where GitHub does not show the App. */
  readonly publisher: string | undefined
}

/** A repository's open items. Nothing here is cached. */
export interface Backlog {
  access(): Promise<Access>
  /** Every open item with its latest events, a page at a time. */
  openItems(access: Pick<Access, 'hasIssues'>): AsyncIterable<OpenItem>
  /** Every open pull request, with the merge gate's and the compatibility check's runs. Comments and reviews are optional. */
  openPulls(options: { withPosts: boolean }): AsyncIterable<ListedPull>
  /** Those of the items that are still here and open, in one request. */
  reread(numbers: readonly number[]): Promise<OpenItem[]>
  /** Undefined when the item has since been closed, moved or deleted. */
  withWholeHistory(number: number): Promise<OpenItem | undefined>
  openItemsIn(milestone: Milestone): Promise<Item[]>
  /** Undefined when it has left the milestone or the repository. */
  itemIfIn(number: number, milestone: Milestone): Promise<Item | undefined>
}

/** A repository opened for work that nobody is waiting for: its writes are slower, and give way to commands. */
export interface BulkRepository extends Repository {
  readonly backlog: Backlog
  readonly triage: TriageReader
  readonly drafts: DraftReleases
  /**
   * Waits until some writes can go without delay, and resolves with how many, from 1 to `wanted`. Read, then write:
   * a write that is held up for long after this rejects with an `OutdatedError` instead of acting on an old read.
   */
  reserveWrites(wanted: number): Promise<number>
  /** False when what is left of GitHub's hourly budget is needed for commands. It waits for a reset that is near. */
  hasRateLimitToSpare(): Promise<boolean>
}
