import { DEFAULT_CONFIG } from '../config/schema.js'
import { GitHubError, ifRefused, messageOf, Postponed } from '../core/errors.js'
import type { ItemEvent } from '../core/event.js'
import { code } from '../core/text.js'
import { isHeard } from '../features/commands/permission.js'
import { recognize } from '../features/commands/recognize.js'
import { commandsFor } from '../features/commands/registry.js'
import { hasReplyTo, replyBody } from '../features/commands/reply.js'
import { configOrProblems } from './config.js'
import { Executor } from './executor.js'
import type { Host } from './host.js'

/** Not a reply, so that an operator's retry still runs the commands. */
const COMMENT_KIND = 'set-aside'

/** Tells a post's author that its commands kept failing. Rejects with `Postponed` while GitHub itself is down. */
export async function tellOfFailure(
  event: ItemEvent,
  failure: unknown,
  { repository, self, log }: Host,
): Promise<void> {
  const { post, actor, item } = event
  const { reader } = repository
  // Asked even with nobody to tell: an answer shows that the trouble lies with this event, and not with GitHub.
  const timeline = await reader.timelineSince(item.number, post?.writtenAt ?? event.at).catch(ifRefused([]))
  const loaded = await configOrProblems(reader)
  const config = loaded.isValid ? loaded.config : DEFAULT_CONFIG
  if (!post || !isHeard(actor, config) || recognize(post, commandsFor(config), config).length === 0) return
  if (hasReplyTo(post.id, timeline, self, COMMENT_KIND)) return

  const cause =
    failure instanceof Postponed || failure instanceof GitHubError ? code(messageOf(failure)) : 'an error in Plimsoll'
  const remark = `Your commands could not be completed, even after several tries: ${cause}. Some may have taken effect. Please check, and write again any that did not.`
  const executor = new Executor(repository, item, config.labelNames, { log })
  await executor.apply([{ kind: 'comment', body: replyBody(post, actor, [remark], COMMENT_KIND) }])
}
