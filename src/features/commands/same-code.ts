import { isPlimsoll } from '../../core/actor.js'
import type { Situation } from '../feature.js'

/**
 * Whether the pull request's head and base are those that were there when the event's post was written. A commit's date
 * is its author's to choose, so the evidence is GitHub's: when our own checks first saw the head, and force-pushes.
 */
export async function isHeadAsWritten(situation: Situation): Promise<boolean> {
  const { event, reader, self } = situation
  const { post } = event
  const pull = await situation.pull()
  if (!post) return false
  if (post.seen) return post.seen.headSha === pull.headSha && post.seen.baseRef === pull.baseRef

  const [checks, { forcePush, retargetedAt = 0 }] = await Promise.all([
    reader.pastChecks(pull.headSha),
    reader.lastMoves(pull.number),
  ])
  if (Math.max(forcePush?.at ?? 0, retargetedAt) > post.writtenAt) return false
  // A branch can be forced back from a commit that we have seen, and then moved forward to it again.
  const since = forcePush && forcePush.sha !== pull.headSha ? forcePush.at : 0
  return checks.some(
    ({ subject, seenAt, publisher }) =>
      subject.kind === 'pull' &&
      subject.pull === pull.number &&
      isPlimsoll({ login: publisher, isBot: true }, self) &&
      since <= seenAt &&
      seenAt <= post.writtenAt,
  )
}
