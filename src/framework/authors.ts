import type { Config } from '../config/schema.js'
import { type Actor, isListed, sameLogin } from '../core/actor.js'
import { ifDenied } from '../core/errors.js'
import { hasName } from '../core/people.js'
import type { RunContext } from './context.js'

/** Unlike a backport's description, its branch cannot be edited. */
const BACKPORT_BRANCH = /^cherry-pick-(\d+)-to-/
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
  return item.isPull && isProxyAuthor(item.author, context) && hasName(await context.once(peopleBehindBot), login)
}

/** Whoever pushed to it or asked Copilot for it, and the authors of a backport's original. */
async function peopleBehindBot(context: RunContext): Promise<string[]> {
  const { reader, event } = context
  const people: string[] = []
  let pull = await reader.contributors(event.item.number)
  for (let depth = 0; depth < MAX_ORIGINALS && isProxyAuthor(pull.author, context); depth++) {
    people.push(...pull.committers)
    if (COPILOT.test(pull.author.login)) {
      // Copilot assigns whoever asked, and names them as a co-author.
      const byCopilot = pull.assignments.filter(({ by }) => COPILOT.test(by.login))
      const asked = byCopilot.length > 0 ? byCopilot : pull.assignments.slice(0, 1)
      people.push(...asked.map(({ assignee }) => assignee), ...pull.coAuthors)
    }
    const number = BACKPORT_BRANCH.exec(pull.headRef)?.[1]
    const original = number && (await reader.contributors(Number(number)).catch(ifDenied(undefined)))
    if (!original) break
    people.push(original.author.login)
    pull = original
  }
  return people
}
