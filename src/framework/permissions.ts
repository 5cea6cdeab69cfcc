import type { Audience } from '../config/audience.js'
import type { Config } from '../config/schema.js'
import { type Actor, atLeast, isListed, ROLES, sameLogin } from '../core/actor.js'
import { GitHubError, ifDenied } from '../core/errors.js'
import type { Reader } from '../core/repository.js'

interface PermissionContext {
  readonly config: Config
  readonly reader: Reader
  /** The item's author, where there is an item. */
  readonly author?: Actor
}

/** Whether the actor is in any of the audiences. If none says yes and a lookup failed, this rejects. */
export async function isAllowed(
  actor: Actor,
  audiences: readonly Audience[],
  context: PermissionContext,
): Promise<boolean> {
  const all = audiences.includes('triage') ? [...audiences, ...context.config.triagers] : audiences
  if (all.some((audience) => isKnownToBe(actor, audience, context))) return true

  let failure: unknown
  for (const audience of all) {
    try {
      if (await lookUp(actor, audience, context.reader)) return true
    } catch (error) {
      if (!(error instanceof GitHubError)) throw error
      failure ??= error
    }
  }
  if (failure !== undefined) throw failure
  return false
}

function isKnownToBe(actor: Actor, audience: Audience, { config, author }: PermissionContext): boolean {
  if (audience === 'author') return author !== undefined && sameLogin(author.login, actor.login)
  if (audience === 'robots') return isListed(actor, config.robots)
  if (audience.startsWith('user:')) return isListed(actor, [audience.slice('user:'.length)])
  return audience === 'anyone'
}

async function lookUp({ login }: Actor, audience: Audience, reader: Reader): Promise<boolean> {
  if (audience === 'member') return reader.isMember(login)
  if (audience.startsWith('team:')) return reader.isInTeam(audience.slice('team:'.length), login)
  const floor = ROLES.find((role) => role === audience)
  return floor !== undefined && atLeast(await reader.roleOf(login), floor)
}

/**
 * Whether a login in an OWNERS file still belongs to the project: one that is given up can be registered by anyone.
 * A bot is heard only if the config lists it.
 */
export async function hasAccess({ login, isBot }: Actor, reader: Reader): Promise<boolean> {
  return isBot || (await reader.isCollaborator(login)) || reader.isMember(login).catch(ifDenied(false))
}
