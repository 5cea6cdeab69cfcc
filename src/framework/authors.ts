import type { Config } from '../config/schema.js'
import { type Actor, isListed, sameLogin } from '../core/actor.js'
import { ifDenied } from '../core/errors.js'
import type { Item } from '../core/item.js'
import { hasName } from '../core/people.js'
import type { RunContext } from './context.js'

/** As our own, Prow's, Mergify's and the backport actions' branches are named. Unlike a description, it cannot be edited. */
export const BACKPORT_BRANCH =
  /(?:^|[/-])(?:(?:cherry-?pick|backport)(?:-of)?[-/]#?|bp\/.+\/pr-)(\d+(?:-#\d+)*)(?:-to-|-upstream-|-origin-|\/|$)/
const COPILOT = /^copilot(-swe-agent)?(\[bot\])?$/i
/** A backport can be of another backport. */
const MAX_ORIGINALS = 5

/** An App, or an account that the config lists under `robots`. */
export function isRobot(actor: Actor, config: Config): boolean {
  return actor.isBot || isListed(actor, config.robots)
}

/** Whether a pull request by this author is really someone else's work. */
export function isProxyAuthor(actor: Actor, { config, self }: Pick<RunContext, 'config' | 'self'>): boolean {
  return isRobot(actor, config) || sameLogin(actor.login, self) || COPILOT.test(actor.login)
}

/** Whether the actor counts as the item's author. It costs a request only on a bot's pull request. */
export async function isAuthor({ login }: Actor, context: RunContext): Promise<boolean> {
  const { item } = context.event
  if (sameLogin(login, item.author.login)) return true
  return item.isPull && hasName(await context.once(behindItem), login)
}

const behindItem = (context: RunContext): Promise<string[]> => peopleBehindBot(context.event.item, context)

/** For a bot's pull request: whoever pushed to it or asked Copilot for it, and the authors of a backport's original. */
export async function peopleBehindBot(
  item: Item,
  context: Pick<RunContext, 'config' | 'self' | 'reader'>,
): Promise<string[]> {
  if (!isProxyAuthor(item.author, context)) return []
  const { reader } = context
  const people: string[] = []
  let pull = await reader.contributors(item.number)
  for (let depth = 0; depth < MAX_ORIGINALS && isProxyAuthor(pull.author, context); depth++) {
    people.push(...pull.committers)
    if (COPILOT.test(pull.author.login)) {
      // Copilot assigns whoever asked, and names them as a co-author.
      const byCopilot = pull.assignments.filter(({ by }) => COPILOT.test(by.login))
      const asked = byCopilot.length > 0 ? byCopilot : pull.assignments.slice(0, 1)
      people.push(...asked.map(({ assignee }) => assignee), ...pull.coAuthors)
    }
    const number = BACKPORT_BRANCH.exec(pull.headRef)?.[1]
    const original = number && (await reader.contributors(Number.parseInt(number, 10)).catch(ifDenied(undefined)))
    if (!original) break
    people.push(original.author.login)
    pull = original
  }
  return people
}
