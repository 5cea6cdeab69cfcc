import { isPlimsoll } from '../../core/actor.js'
import type { RunContext } from '../context.js'

/** The times at which our checks saw today's head on this pull request. */
export async function headSeenTimes(context: RunContext, check?: string): Promise<number[]> {
  const { number } = context.event.item
  return (await context.pastChecks(check))
    .filter(({ subject }) => subject.kind === 'pull' && subject.pull === number)
    .filter(({ publisher }) => isPlimsoll({ login: publisher, isBot: true }, context.self))
    .map(({ headSeenAt }) => headSeenAt)
}

/**
 * Whether the pull request's head and base are those that were there when the event's post was written. A commit's date
 * is its author's to choose, so the evidence is GitHub's: when the head was seen, and force-pushes.
 */
export async function isHeadAsWritten(
  context: RunContext,
  seenTimes: (writtenAt: number) => Promise<number[]> = () => headSeenTimes(context),
): Promise<boolean> {
  const { post } = context.event
  const pull = await context.pull()
  if (!post) return false
  const { seen: shown, id, writtenAt } = post
  if (shown && (shown.headSha !== pull.headSha || shown.baseRef !== pull.baseRef)) return false
  // The Approve button counts for the commit that GitHub records with it, however soon after the push.
  if (shown && (id.startsWith('body-') || (id.startsWith('review-') && post.body === ''))) return true

  const seen = await seenTimes(writtenAt)
  const { moves } = await context.pullState()
  const { forcePush, retargetedAt = 0 } = moves
  // A review or a label names its head, which may still have come too late to be read. A thread's reply names only
  // the head of the moment, so it needs the same evidence as any comment.
  if (shown && !id.startsWith('review-comment-')) {
    // No check has recorded the head yet if the push's webhook is behind.
    const pushedAt = forcePush?.sha === pull.headSha ? [forcePush.at] : []
    // In the second of its opening, there was no earlier head that anyone could have been reading.
    return Math.min(...seen, ...pushedAt) !== writtenAt || moves.openedAt === writtenAt
  }
  // Times have whole seconds, and a push can be backdated, so one in the post's own second may have come after it.
  if (Math.max(forcePush?.at ?? 0, retargetedAt) >= writtenAt) return false
  // A branch can be forced back from a commit that we have seen, and then moved forward to it again.
  const since = forcePush && forcePush.sha !== pull.headSha ? forcePush.at : 0
  return seen.some((at) => since <= at && at < writtenAt)
}
