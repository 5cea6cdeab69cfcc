export interface Actor {
  /** As REST spells it: an App's login ends in `[bot]`. */
  readonly login: string
  readonly isBot: boolean
}

/** For a login that was stored without its kind. */
export function actorOf(login: string): Actor {
  return { login, isBot: login.endsWith('[bot]') }
}

export const ROLES = ['none', 'read', 'triage', 'write', 'maintain', 'admin'] as const
export type Role = (typeof ROLES)[number]

export function atLeast(role: Role, floor: Role): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(floor)
}

export function sameLogin(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase()
}

/** An App may be listed with or without its `[bot]` suffix, but a person never matches an App's entry. */
export function isListed(actor: Actor, logins: readonly string[]): boolean {
  return logins.some((login) => sameLogin(login, actor.login) || sameLogin(`${login}[bot]`, actor.login))
}

/** Whose token Plimsoll writes with. Every workflow shares one login, so a comment under it proves nothing. */
export type TokenKind = 'app' | 'workflow' | 'user'

/** The login of every workflow, and so of Plimsoll when it runs as an Action. */
export const ACTIONS_LOGIN = 'github-actions[bot]'

export function isActions(login: string): boolean {
  return sameLogin(login, ACTIONS_LOGIN)
}

/** Whether this is Plimsoll in any of its forms: `self` is the login that it now runs under. */
export function isPlimsoll(actor: Actor, self: string): boolean {
  return sameLogin(actor.login, self) || isActions(actor.login)
}
