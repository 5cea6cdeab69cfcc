import { type Actor, isPlimsoll } from '../../core/actor.js'
import type { Post } from '../../core/event.js'
import type { TimelineEvent } from '../../core/item.js'
import { type Marker, marked, markerOf } from '../../core/marker.js'
import { code } from '../../core/text.js'
import type { CommandResult } from './evaluator.js'
import { callText } from './parse.js'

/** GitHub takes 65,536 characters. */
const MAX_REPLY_LENGTH = 60_000

/** What there is to tell the author: nothing for a label command that worked. */
export function replyLinesFor(results: readonly CommandResult[]): string[] {
  const replyLines = results.flatMap(({ call, answer, problem }) => [
    ...(answer ? [answer] : []),
    ...(problem ? [`${code(callText(call), 80)}: ${problem}`] : []),
  ])
  return [...new Set(replyLines)]
}

/** Whether the timeline holds our comment of that kind about the post. */
export function hasReplyTo(postId: string, timeline: readonly TimelineEvent[], self: string, kind = 'reply'): boolean {
  return timeline.some((entry) => {
    const marker = entry.kind === 'post' && isPlimsoll(entry.actor, self) ? markerOf(entry.body) : undefined
    return marker?.kind === kind && marker.fields.to === postId
  })
}

/** The marker names the post, so that a retry can tell that it has been answered. */
export function replyBody(
  post: Post,
  author: Actor,
  replyLines: readonly string[],
  kind = 'reply',
  record: Marker['fields'] = {},
): string {
  // "@name[bot]" would ping the person called "name".
  const mention = author.isBot ? code(author.login) : `@${author.login}`
  let room = MAX_REPLY_LENGTH
  const shown = replyLines.filter((line) => (room -= line.length) > 0)
  if (shown.length < replyLines.length) shown.push(`And ${replyLines.length - shown.length} more.`)

  const list = shown.map((line) => `- ${line.replace(/\n(?=.)/g, '\n  ')}`).join('\n')
  return marked(
    kind,
    { to: post.id, ...record },
    shown.length === 1 ? `${mention} ${shown[0]}` : `${mention}\n\n${list}`,
  )
}
