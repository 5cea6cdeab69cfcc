import type { Config } from '../../config/schema.js'
import { sameLogin } from '../../core/actor.js'
import type { OpenItem } from '../../core/backlog.js'
import { GitHubError } from '../../core/errors.js'
import type { Reader } from '../../core/repository.js'
import { isAllowed } from '../../framework/permissions.js'
import { isPerson, type SweepFacts } from './ageing.js'
import { recordIn } from './steps.js'

/** A long thread of "me too" must not cost a request a voice. */
const MAX_LOOKUPS = 20

/** Whether the item has a comment or a review by someone with triage other than the author. */
export async function findTriageReply(
  { history, author }: OpenItem,
  config: Config,
  reader: Reader,
): Promise<NonNullable<SweepFacts['triageReply']>> {
  const others = history.filter(({ actor }) => isPerson(actor, config) && !sameLogin(actor.login, author.login))
  const repliers = new Set(others.filter((act) => 'body' in act && !recordIn(act)).map(({ actor }) => actor.login))
  // Whoever also labelled or assigned it is the likeliest, so one lookup is usually enough.
  const likely = others.filter((act) => !('body' in act)).map(({ actor }) => actor.login)
  const logins = [...new Set([...likely.filter((login) => repliers.has(login)), ...repliers])]
  try {
    for (const login of logins.slice(0, MAX_LOOKUPS)) {
      if (await isAllowed({ login, isBot: false }, ['triage'], { config, reader })) return 'found'
    }
  } catch (error) {
    if (!(error instanceof GitHubError)) throw error
    return 'unknown'
  }
  return logins.length > MAX_LOOKUPS ? 'unknown' : 'none'
}
