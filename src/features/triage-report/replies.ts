import { type Actor, sameLogin } from '../../core/actor.js'
import { markerOf } from '../../core/marker.js'
import type { DatedPost, PostList, Thread } from '../../core/triage.js'
import type { Team } from './team.js'

/** What Plimsoll posts with a maintainer's token, such as a sweep's warning, is still a bot's word. */
export function isReply(post: Pick<DatedPost, 'author' | 'body'>, asker: Actor, team: Team): boolean {
  return team.has(post.author) && !sameLogin(post.author.login, asker.login) && markerOf(post.body) === undefined
}

/** A draft asks for nothing yet, and neither the team nor a bot waits for a reply. */
export function expectsReply({ author, isDraft }: Thread, team: Team): boolean {
  return !isDraft && team.isOutsider(author)
}

export function firstReplyAt({ lists, author }: Thread, team: Team): number | undefined {
  const times = lists.flatMap(({ posts }) => posts.find((post) => isReply(post, author, team))?.at ?? [])
  return times.length > 0 ? Math.min(...times) : undefined
}

/** The lists whose later posts could hold the first reply. */
export function unfinishedLists(thread: Thread, team: Team): PostList[] {
  if (!expectsReply(thread, team)) return []
  const known = Math.min(firstReplyAt(thread, team) ?? Infinity, thread.closedAt ?? Infinity)
  return thread.lists.filter(({ posts, next }) => next !== null && (posts.at(-1)?.at ?? 0) < known)
}

export interface ReplyWait {
  readonly from: number
  /** Undefined while it goes on. */
  readonly to: number | undefined
}

/** A close ends a wait too. Leaving those out would reward letting an item rot. */
export function replyWaitOf(thread: Thread, team: Team): ReplyWait | undefined {
  if (!expectsReply(thread, team)) return undefined
  const end = Math.min(firstReplyAt(thread, team) ?? Infinity, thread.closedAt ?? Infinity)
  const from = thread.readyAt ?? thread.createdAt
  // A reply to a draft measures no wait.
  return end < from ? undefined : { from, to: end === Infinity ? undefined : end }
}
