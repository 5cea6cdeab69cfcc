import type { Actor } from './actor.js'

/** Something that was done to an item. Edits, reactions, mentions from elsewhere and rollovers are not recorded. */
export type HistoryEvent = { readonly actor: Actor; readonly at: number } & (
  | { readonly kind: 'comment' | 'review'; readonly body: string }
  | { readonly kind: 'labeled' | 'unlabeled'; readonly label: string }
  /** GitHub dates no ordinary push, so a commit's time is only an estimate of its push's. */
  | { readonly kind: 'commit' }
  /** A move is two events: leaving one milestone and joining another. These are their titles at the time. */
  | { readonly kind: 'milestone'; readonly left?: string; readonly joined?: string }
  | { readonly kind: 'force-push' | 'reopened' | 'renamed' | 'assignee' | 'ready' | 'draft' | 'review-request' }
)

/** A pull request that closes an issue when it merges. */
export interface Fix {
  /** As in `acme/ship#12`. */
  readonly name: string
  readonly openedAt: number
  readonly closedAt: number | undefined
}

/** An open issue or pull request, as a sweep sees it. Times are milliseconds since the epoch. */
export interface OpenItem {
  readonly number: number
  readonly isPull: boolean
  readonly title: string
  readonly author: Actor
  readonly createdAt: number
  readonly updatedAt: number
  readonly labels: readonly string[]
  readonly isLocked: boolean
  readonly isDraft: boolean
  /** Whether it is the issue in which Plimsoll keeps the triage report. */
  readonly isDashboard: boolean
  readonly isAssigned: boolean
  /** The state of its milestone. */
  readonly milestone: 'open' | 'closed' | undefined
  /** A pull request's head commit. */
  readonly head: string | undefined
  /** Empty for a pull request, and where the item was not read for a sweep. */
  readonly fixes: readonly Fix[]
  /** The name of an issue's type. This and the two counts are absent where GitHub lacks them. */
  readonly type?: string
  readonly openSubIssues?: number
  /** How many open issues it is blocked by. */
  readonly openDependencies?: number
  /** Oldest first. Nothing is missing between its first event and now. */
  readonly history: readonly HistoryEvent[]
  /** Whether `history` goes back to the item's opening. */
  readonly isHistoryWhole: boolean
}
