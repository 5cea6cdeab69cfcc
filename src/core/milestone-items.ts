import type { Actor } from './actor.js'
import type { BackportReader, LinkedItem } from './backports.js'
import type { Item } from './item.js'
import type { OpenItem } from './open-item.js'

/** What changes whether an item counts as open in a milestone. A timeline names a milestone by the title it had then. */
export type MilestoneEvent = { readonly at: number } & (
  | { readonly kind: 'entered' | 'left'; readonly title: string }
  | { readonly kind: 'closed' | 'reopened' }
)

/** Times are milliseconds since the epoch. */
export interface TrackedItem {
  readonly number: number
  readonly createdAt: number
  /** Undefined while it is open. */
  readonly closedAt: number | undefined
  /** The number of the milestone that it is in now. */
  readonly milestone: number | undefined
  /** All of them, oldest first. */
  readonly moves: readonly MilestoneEvent[]
}

export type { LinkedItem }

export interface DescribedItem extends TrackedItem, LinkedItem {
  readonly author: Actor
  readonly labels: readonly string[]
  /** The name of an issue's type. */
  readonly type?: string
  /** A pull request's. */
  readonly base: { readonly name: string; readonly isDefault: boolean } | undefined
}

export interface ActiveItem extends DescribedItem {
  readonly assignees: readonly string[]
  /** The pull requests that close it when they merge. */
  readonly linkedPulls: readonly LinkedItem[]
  /** The open issues that block it, less those of other private repositories. */
  readonly blockedBy: readonly LinkedItem[]
  /** With its latest events. */
  readonly recent: OpenItem
}

/** The issues and pull requests in and around a milestone. Nothing here is cached. */
export interface MilestoneItems {
  readonly backports: BackportReader
  openIn(milestone: number): Promise<ActiveItem[]>
  closedIn(milestone: number): Promise<DescribedItem[]>
  /** The open items that have any of the labels, and either no milestone or one of those given. */
  outside(labels: readonly string[], milestones: readonly number[]): Promise<ActiveItem[]>
  /** Open or not. */
  item(item: Pick<Item, 'number' | 'isPull'>): Promise<ActiveItem>
  issuesUpdatedSince(time: number): Promise<TrackedItem[]>
  pullsUpdatedSince(time: number): Promise<DescribedItem[]>
  /** Those of the items that are still open, with more of their events. */
  lookFurtherBack(numbers: readonly number[]): Promise<OpenItem[]>
}
