import { DEFAULT_CONFIG } from '../config/schema.js'
import { type Actor, sameLogin } from '../core/actor.js'
import { GitHubError, ifRefused, messageOf, Postponed } from '../core/errors.js'
import { type ItemEvent, involves, type Post } from '../core/event.js'
import type { Item } from '../core/item.js'
import { code } from '../core/text.js'
import { commandsFor } from '../features/registry.js'
import { mayCommand } from '../framework/commands/permission.js'
import { recognize } from '../framework/commands/recognize.js'
import { hasReplyTo, replyBody } from '../framework/commands/reply.js'
import { Executor } from '../framework/executor.js'
import type { Host } from '../framework/host.js'
import { configOrProblems } from './config.js'
import type { RunnableEvent } from './dispatch.js'

/** Not a reply, so that an operator's retry still runs the commands. */
const COMMENT_KIND = 'set-aside'

/**
 * Tells a post's author that its commands kept failing, or a pull request's author that its checks did.
 * Rejects with `Postponed` while GitHub itself is down.
 */
export async function reportFailure(event: RunnableEvent, failure: unknown, host: Host): Promise<void> {
  const { repository, self } = host
  const { reader } = repository
  const item = await itemOf(event, host)
  if (!item) return
  const since = event.kind === 'item' ? (event.post?.writtenAt ?? event.at) : 0
  // Asked even with nobody to tell: an answer shows that the trouble lies with this event, and not with GitHub.
  const timeline = await reader.timelineSince(item.number, since).catch(ifRefused([]))
  const loaded = await configOrProblems(reader)
  const config = loaded.isValid ? loaded.config : DEFAULT_CONFIG
  const cause =
    failure instanceof Postponed || failure instanceof GitHubError ? code(messageOf(failure)) : 'an error in Plimsoll'

  async function tell(post: Post, author: Actor, line: string): Promise<void> {
    if (!item || sameLogin(author.login, self) || hasReplyTo(post.id, timeline, self, COMMENT_KIND)) return
    const executor = new Executor(repository, item, config.labelNames, host)
    await executor.apply([{ kind: 'comment', body: replyBody(post, author, [line], COMMENT_KIND) }])
  }

  const post = event.kind === 'item' ? event.post : undefined
  if (post && mayCommand(event.actor, config) && recognize(post, commandsFor(config), config).length > 0) {
    const line = `Your commands could not be completed, even after several tries: ${cause}. Some may have taken effect. Please check, and write again any that did not.`
    await tell(post, event.actor, line)
  } else if (item.isPull && (event.kind !== 'item' || changesCode(event))) {
    // Named by the commit, so that each is told of once however often it is checked again.
    const head = event.kind === 'item' ? event.head?.sha : event.headSha
    const line = `This pull request could not be checked, even after several tries: ${cause}. Its checks may be missing or out of date. A push tries again.`
    await tell({ id: `head-${head ?? ''}`, body: '', writtenAt: since }, item.author, line)
  }
}

function changesCode(event: ItemEvent): boolean {
  return involves(event, 'opened', 'reopened', 'pushed', 'retargeted')
}

async function itemOf(event: RunnableEvent, { repository }: Host): Promise<Item | undefined> {
  if (event.kind === 'item') return event.item
  if (event.kind === 'checks') return undefined
  const number = event.kind === 'rerun' ? event.subject?.pull : event.pull
  return number === undefined ? undefined : repository.reader.item(number).catch(ifRefused(undefined))
}
