import type { Actor } from './actor.js'

export interface Repo {
  readonly owner: string
  readonly name: string
}

export function fullName(repo: Repo): string {
  return `${repo.owner}/${repo.name}`
}

/** An issue or a pull request. */
export interface Item {
  readonly number: number
  readonly isPull: boolean
  readonly title: string
  readonly body: string
  readonly author: Actor
  readonly state: 'open' | 'closed' | 'merged'
  /** In the repository's own spelling: read them through `LabelNames`. */
  readonly labels: readonly string[]
  /** Its title. */
  readonly milestone: string | undefined
  /** The name of an issue's type, such as `Bug`. */
  readonly type?: string
}

export interface Pull extends Item {
  readonly headSha: string
  readonly baseRef: string
  readonly baseSha: string
  /** The branch that it will land on, and whose rules it is under: its stack's base, or else its own. */
  readonly trunk: string
  readonly changedFiles: number
  /** The lines added and deleted. They change under the same head when the base is rewound. GraphQL's reads have them. */
  readonly diffStat?: readonly number[]
  readonly isDraft: boolean
  /** By GitHub's clock, in milliseconds. The head was there no later than this. */
  readonly updatedAt: number
}

export interface Writing {
  readonly author: Actor
  readonly body: string
}

export interface Comment extends Writing {
  readonly id: number
  /** Whoever last edited it, or else its author. */
  readonly lastWriter: Actor
}

export interface LabelEvent {
  readonly label: string
  readonly added: boolean
  readonly actor: Actor
  readonly at: Date
}

/** The last change to a text. */
export interface Edit {
  readonly actor: Actor
  readonly at: number
}

/** Something on an item's timeline that a late command must take into account. */
export type TimelineEvent = { readonly actor: Actor; readonly at: number } & (
  | { readonly kind: 'post'; readonly id: string; readonly body: string; readonly edit?: Edit }
  | { readonly kind: 'opened'; readonly body: string; readonly edit?: Edit }
  | { readonly kind: 'labeled' | 'unlabeled'; readonly label: string }
  | { readonly kind: 'closed' | 'reopened' | 'milestone' | 'title' }
)

export interface Milestone {
  readonly number: number
  readonly title: string
}

export interface MilestoneDetails extends Milestone {
  readonly isOpen: boolean
  readonly url: string
  readonly createdAt: number
  readonly closedAt?: number
  /** `YYYY-MM-DD`. */
  readonly dueOn?: string
}

export function nounFor(item: Pick<Item, 'isPull'>): string {
  return item.isPull ? 'pull request' : 'issue'
}

/** The last of each number, in the place of the first. */
export function uniqueByNumber<Found extends { readonly number: number }>(items: readonly Found[]): Found[] {
  return [...new Map(items.map((item) => [item.number, item])).values()]
}
