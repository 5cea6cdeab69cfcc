import type { Actor } from './actor.js'
import type { CheckSubject, MergeGroup } from './check.js'
import type { Item, Pull, Repo } from './item.js'

/** Text that may hold commands: a body, a comment, a review or a review comment. */
export interface Post {
  /** Names this version of the text, so that its reply can be found again. */
  readonly id: string
  readonly body: string
  /** Set for an edit. */
  readonly previousBody?: string
  /** By GitHub's clock, in milliseconds, though only to the second. */
  readonly writtenAt: number
  /** The pull request as its writer saw it. GitHub does not say for an ordinary comment. */
  readonly seen?: Pick<Pull, 'headSha' | 'baseRef'>
}

export type EventAction =
  | 'opened'
  | 'reopened'
  /** Merged too: the item's state says which. */
  | 'closed'
  | 'commented'
  /** A review's verdict came or went. */
  | 'reviewed'
  /** It became a draft, or stopped being one. */
  | 'drafted'
  | 'review-requested'
  | 'edited'
  | 'retitled'
  | 'retargeted'
  | 'pushed'
  | 'labeled'
  | 'unlabeled'
  | 'assigned'
  | 'milestoned'
  /** An issue's type came, went or changed. */
  | 'typed'
  /** It left the merge queue. */
  | 'dequeued'
  /** Someone asked for the checks to run again, or changed a comment that they rest on. */
  | 'rerun'

export interface ItemEvent {
  readonly kind: 'item'
  readonly repo: Repo
  /** As it was when the event was sent, so already old. */
  readonly item: Item
  readonly actor: Actor
  /** One edit can change the body, the title and the base together. */
  readonly changes: readonly EventAction[]
  readonly post?: Post
  /** By GitHub's clock, in milliseconds; 0 if unknown. */
  readonly at: number
  /** The title that someone's edit replaced. */
  readonly previousTitle?: string
  /** The label that came or went. */
  readonly label?: string
  /** The pull request's head when the event was sent, and a time by which it was there. */
  readonly head?: { readonly sha: string; readonly baseRef: string; readonly trunk: string; readonly at: number }
  /** The head that a push replaced. */
  readonly previousHead?: string
  /** For a revisit that concerns one check: its name. */
  readonly check?: string
}

/**
 * `branch` is a push that is forced or changes OWNERS or CODEOWNERS, `access` someone's role or membership, `tags` a
 * release's tag, and `releases` its publication.
 */
export const REPO_CHANGES = ['config', 'labels', 'milestones', 'branch', 'access', 'tags', 'releases'] as const

/** What can restart a job. No webhook stands for `merges`: a handler asks for it, so Plimsoll's own merges count too. */
export const JOB_TRIGGERS = [...REPO_CHANGES, 'merges'] as const
export type JobTrigger = (typeof JOB_TRIGGERS)[number]

/** Something that Plimsoll caches, or that its checks rest on, has changed. */
export interface RepoEvent {
  readonly kind: 'repo'
  readonly repo: Repo
  readonly actor: Actor
  readonly changed: (typeof REPO_CHANGES)[number]
}

/** A merge queue wants a verdict on the commit that it would merge. */
export interface MergeGroupEvent extends MergeGroup {
  readonly kind: 'merge-group'
  readonly repo: Repo
  readonly actor: Actor
  readonly headSha: string
}

/** Someone pressed a Re-run button. */
export interface RerunEvent {
  readonly kind: 'rerun'
  readonly repo: Repo
  readonly actor: Actor
  readonly headSha: string
  /** Undefined for all of the commit's checks. */
  readonly subject?: CheckSubject
  readonly check?: string
}

/** A check, a status or a workflow has finished on a commit. */
export interface ChecksEvent {
  readonly kind: 'checks'
  readonly repo: Repo
  readonly actor: Actor
  readonly headSha: string
}

export type Event = ItemEvent | RepoEvent | MergeGroupEvent | RerunEvent | ChecksEvent

export function involves(event: ItemEvent, ...changes: EventAction[]): boolean {
  return event.changes.some((change) => changes.includes(change))
}
