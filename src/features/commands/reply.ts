import type { Actor } from '../../core/actor.js'
import type { Post } from '../../core/event.js'
import { marked } from '../../core/marker.js'
import { code } from '../../core/text.js'
import type { Verdict } from './judge.js'
import { callText } from './parse.js'

/** GitHub takes 65,536 characters. */
const LONGEST_REPLY = 60_000

/** What there is to tell the author: nothing for a label command that worked. */
export function remarksOn(verdicts: readonly Verdict[]): string[] {
  const remarks = verdicts.flatMap(({ call, answer, problem }) => [
    ...(answer ? [answer] : []),
    ...(problem ? [`${code(callText(call), 80)}: ${problem}`] : []),
  ])
  return [...new Set(remarks)]
}

/** The marker names the post, so that a retry can tell that it has been answered. */
export function replyBody(post: Post, author: Actor, remarks: readonly string[]): string {
  // "@name[bot]" would ping the person called "name".
  const mention = author.isBot ? code(author.login) : `@${author.login}`
  let room = LONGEST_REPLY
  const shown = remarks.filter((remark) => (room -= remark.length) > 0)
  if (shown.length < remarks.length) shown.push(`And ${remarks.length - shown.length} more.`)

  const list = shown.map((remark) => `- ${remark.replace(/\n(?=.)/g, '\n  ')}`).join('\n')
  return marked('reply', { to: post.id }, shown.length === 1 ? `${mention} ${shown[0]}` : `${mention}\n\n${list}`)
}
