import { isPlimsoll } from '../../core/actor.js'
import type { Situation } from '../feature.js'

/** The times at which our checks saw today's head on this pull request. */
export async function sightingsOfHead(situation: Situation, check?: string): Promise<number[]> {
  const { number } = situation.event.item
  return (await situation.pastChecks(check))
    .filter(({ subject }) => subject.kind === 'pull' && subject.pull === number)
    .filter(({ publisher }) => isPlimsoll({ login: publisher, isBot: true }, situation.self))
    .map(({ seenAt }) => seenAt)
}

/**
 * Whether the pull request's head and base are those that were there when the event's post was written. A commit's date
 * is its author's to choose, so the evidence is GitHub's: when the head was sighted, and force-pushes.
 */
export async function isHeadAsWritten(
  situation: Situation,
  sightings: (writtenAt: number) => Promise<number[]> = () => sightingsOfHead(situation),
): Promise<boolean> {
  const { post } = situation.event
  const pull = await situation.pull()
  if (!post) return false
  if (post.seen) return post.seen.headSha === pull.headSha && post.seen.baseRef === pull.baseRef

  const [seen, { moves }] = await Promise.all([sightings(post.writtenAt), situation.pullState()])
  const { forcePush, retargetedAt = 0 } = moves
  // Times have whole seconds, and a push can be backdated, so one in the post's own second may have come after it.
  if (Math.max(forcePush?.at ?? 0, retargetedAt) >= post.writtenAt) return false
  // A branch can be forced back from a commit that we have seen, and then moved forward to it again.
  const since = forcePush && forcePush.sha !== pull.headSha ? forcePush.at : 0
  return seen.some((at) => since <= at && at < post.writtenAt)
}
