import type { Actor } from './actor.js'
import type { OpenItem } from './open-item.js'

export interface DatedPost {
  readonly author: Actor
  readonly at: number
  readonly body: string
}

/** An owner, member or collaborator, as GitHub shows beside a name. It is no role, and may hide a private member. */
export interface Association {
  readonly login: string
  readonly isMember: boolean
}

/** An item's comments or reviews, from the first on. */
export interface PostList {
  readonly kind: 'comments' | 'reviews'
  readonly posts: readonly DatedPost[]
  /** Where the rest begins. Null once there are no more. */
  readonly next: string | null
  readonly associations: readonly Association[]
}

/** An issue or a pull request, open or closed, with the start of its conversation. */
export interface Thread
  extends Pick<OpenItem, 'number' | 'author' | 'createdAt' | 'labels' | 'type' | 'isDraft' | 'isDashboard'> {
  readonly closedAt: number | undefined
  /** When a pull request first stopped being a draft. */
  readonly readyAt: number | undefined
  readonly lists: readonly PostList[]
  /** Of its author, and of those who wrote last. */
  readonly associations: readonly Association[]
}

export interface Verdict {
  readonly author: Actor
  readonly at: number
  readonly isApproval: boolean
}

export interface OpenThread extends Thread, OpenItem {
  readonly url: string
  readonly assignees: readonly string[]
  /** The logins, and teams as `ORG/SLUG`, that are asked for a review. */
  readonly requested: readonly string[]
  /** The latest reviews that approve or request changes, oldest first. */
  readonly verdicts: readonly Verdict[]
}

export interface ThreadPage {
  readonly open: readonly OpenThread[]
  readonly closed: readonly Thread[]
  /** How many are open in all. */
  readonly total: number
  readonly isLast: boolean
}

export interface OpenedIssue {
  readonly number: number
  readonly title: string
  readonly body: string
  readonly isOpen: boolean
}

/** What the triage report reads. A list of people is undefined if the token may not see it. */
export interface TriageReader {
  /** Every open item, and at least those that were closed since then. An item may come twice. */
  threads(since: number): AsyncIterable<ThreadPage>
  /** The next posts of each list, in the order asked. An item that has gone has none. */
  laterPosts(lists: readonly (PostList & { readonly number: number })[]): Promise<PostList[]>
  /** Everyone with triage access or more, whether directly, through a team or as a member. */
  collaborators(): Promise<readonly string[] | undefined>
  members(): Promise<readonly string[] | undefined>
  /** The oldest of the login's issues, open or closed, that passes the test. It does not rest on search, which lags. */
  firstIssueBy(login: string, isWanted: (issue: OpenedIssue) => boolean): Promise<OpenedIssue | undefined>
  /** The bots that have opened an issue with the phrase in its body. It rests on search, so it may miss a new one. */
  botsThatWrote(phrase: string): Promise<string[]>
}
