import { type Actor, sameLogin } from './actor.js'
import { GitHubError } from './errors.js'
import { allOf, code } from './text.js'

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
  readonly isRemoval: boolean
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

const MAX_NAMED = 10

const ELIGIBLE: Record<Roster, string> = {
  assignees:
    'GitHub takes up to ten, from among people with write access, members of the organisation, and those who have commented here.',
  reviewers: 'GitHub asks only collaborators for a review.',
}

/** Markdown: why GitHub would not take these of the effect's names. */
export function refusedOf({ roster, add }: PeopleEffect, refusals: readonly Refusal[]): string | undefined {
  const silently = add.length > 0 ? ELIGIBLE[roster] : 'GitHub ignored the request.'
  return explainRefusals(
    refusals.map(({ name, message }) => ({ name, why: message ? code(message, 300) : silently })),
    add.length === 0,
  )
}

export function explainRefusals(
  failures: readonly { name: string; why: string }[],
  isRemoval: boolean,
): string | undefined {
  const sentences = [...new Set(failures.map(({ why }) => why))].map((reason) => {
    const names = failures.filter(({ why }) => why === reason).map(({ name }) => code(name, 60))
    const shown = names.length > MAX_NAMED ? [...names.slice(0, MAX_NAMED), `${names.length - MAX_NAMED} more`] : names
    return `${allOf(shown)} could not be ${isRemoval ? 'removed' : 'added'}. ${reason}`
  })
  return sentences.join(' ') || undefined
}
