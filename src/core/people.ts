import { type Actor, sameLogin } from './actor.js'
import { GitHubError } from './errors.js'

/** An item's assignees, or those asked to review it. A name on one is a login, or `ORG/TEAM`. */
export type Roster = 'assignees' | 'reviewers'

export interface PeopleEffect {
  readonly kind: 'people'
  readonly roster: Roster
  readonly add: readonly string[]
  readonly remove: readonly string[]
}

/** Someone put a name on a roster, or took it off. */
export interface RosterEvent {
  readonly roster: Roster
  readonly name: string
  readonly actor: Actor
  readonly at: number
}

export interface Refusal {
  readonly name: string
  /** GitHub's answer, unless it reported success and left the name as it was. */
  readonly message?: string
}

/** Some names of a `PeopleEffect` were not added or removed. All the others were. */
export class PeopleError extends GitHubError {
  constructor(readonly refusals: readonly Refusal[]) {
    super(refusals.map(({ name, message = 'GitHub ignored it' }) => `${name}: ${message}`).join('; '), 422)
  }
}

export function isTeam(name: string): boolean {
  return name.includes('/')
}

export function hasName(names: readonly string[], name: string): boolean {
  return names.some((each) => sameLogin(each, name))
}
