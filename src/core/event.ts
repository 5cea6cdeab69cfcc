import type { Actor } from './actor.js'
import type { Item, Repo } from './item.js'

/** Text that may hold commands: a body, a comment, a review or a review comment. */
export interface Post {
  /** Names this version of the text, so that its reply can be found again. */
  readonly id: string
  readonly body: string
  /** Set for an edit. */
  readonly previousBody?: string
}

export type Change =
  | 'opened'
  | 'reopened'
  | 'commented'
  | 'edited'
  | 'retitled'
  | 'retargeted'
  | 'pushed'
  | 'labeled'
  | 'unlabeled'
  | 'assigned'
  | 'milestoned'

export interface ItemEvent {
  readonly kind: 'item'
  readonly repo: Repo
  /** As it was when the event was sent, so already old. */
  readonly item: Item
  readonly actor: Actor
  /** One edit can change the body, the title and the base together. */
  readonly changes: readonly Change[]
  readonly post?: Post
  /** The label that came or went. */
  readonly label?: string
}

/** Something that Plimsoll caches has changed. */
export interface RepoEvent {
  readonly kind: 'repo'
  readonly repo: Repo
  readonly actor: Actor
  readonly changed: 'config' | 'labels' | 'milestones'
}

export type Event = ItemEvent | RepoEvent

export function involves(event: ItemEvent, ...changes: Change[]): boolean {
  return event.changes.some((change) => changes.includes(change))
}
