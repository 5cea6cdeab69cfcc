import { type Actor, actorOf, sameLogin } from '../../core/actor.js'
import type { Comment, Item, Writing } from '../../core/item.js'
import type { PullReview, PullSnapshot } from '../../core/pull-state.js'
import type { RepoContext } from '../context.js'
import { type Call, callsIn } from './parse.js'
import { mayRun, type Named, type Permission } from './permission.js'

export interface RecordContext extends RepoContext {
  readonly item: Item
  readonly comments: readonly Comment[]
  readonly reviews: readonly PullReview[]
}

export function recordContextOf(
  { pull, comments, reviews }: PullSnapshot,
  { config, reader, self, tokenKind }: RepoContext,
): RecordContext {
  return { config, reader, self, tokenKind, item: pull, comments, reviews }
}

/** Verifies a comment's record that `login` ran `command`, and still may. A marker grants nothing by itself. */
export async function isVerified(
  record: Comment,
  login: string,
  command: Permission & Named,
  context: RecordContext,
): Promise<boolean> {
  const { self, item } = context
  if (!sameLogin(record.lastWriter.login, self)) return false

  // Any writer's workflow can post under this login, so the command itself must still be there.
  const actor =
    context.tokenKind === 'workflow'
      ? await writerOf(login, ({ name }) => name === command.name, context)
      : actorOf(login)
  return actor !== undefined && mayRun(actor, command, item, context)
}

/** The person with that login, if a post of theirs on the item holds such a call, even of a command that is now off. */
export async function writerOf(
  login: string,
  isWanted: (call: Call) => boolean,
  { reader, item, comments }: RecordContext,
): Promise<Actor | undefined> {
  const among = (posts: readonly Writing[]): Actor | undefined =>
    posts.find(({ author, body }) => sameLogin(author.login, login) && callsIn({ body }).some(isWanted))?.author
  return (
    among([item, ...comments.map(({ lastWriter, body }) => ({ author: lastWriter, body }))]) ??
    among(await reader.reviewPosts(item.number))
  )
}

/** Those of the posts that are a dismissed review, or one of its comments. */
export async function dismissedAmong(
  posts: readonly string[],
  { reviews, reader, item }: RecordContext,
): Promise<string[]> {
  const dismissed = reviews.filter(({ state }) => state === 'dismissed').map(({ id }) => `review-${id}`)
  if (dismissed.length > 0 && posts.some((post) => post.startsWith('review-comment-'))) {
    dismissed.push(...(await reader.dismissedReviewComments(item.number)).map((id) => `review-comment-${id}`))
  }
  // An edit's id is that of its post with a version after it.
  return posts.filter((post) => dismissed.some((id) => `${post}-`.startsWith(`${id}-`)))
}
