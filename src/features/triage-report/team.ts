import type { Config } from '../../config/schema.js'
import type { Actor } from '../../core/actor.js'
import type { BulkRepository } from '../../core/backlog.js'
import type { Association } from '../../core/triage.js'
import { isPerson } from '../lifecycle/ageing.js'

/** The people with triage access, and those whom `triagers` treats as having it. */
export class Team {
  readonly #logins: Set<string>

  constructor(
    logins: readonly string[],
    private readonly config: Config,
    /** Whether part of the team could not be listed. */
    readonly isGuessed = false,
  ) {
    this.#logins = new Set(logins.map((login) => login.toLowerCase()))
  }

  /** A few lists in place of a request for each person. */
  static async of({ repo, reader, triage }: BulkRepository, config: Config): Promise<Team> {
    const lists = [await triage.collaborators()]
    for (const audience of config.triagers) {
      const [kind, name = ''] = audience.split(':')
      // A user's repository has no members, and its owner is a collaborator.
      if (kind === 'member') lists.push((await triage.members()) ?? [])
      else lists.push(kind === 'team' ? await reader.teamMembers(`${repo.owner}/${name}`) : [name])
    }
    return new Team(
      lists.flatMap((list) => list ?? []),
      config,
      lists.includes(undefined),
    )
  }

  /** Takes GitHub's badges for what the lists could not say. */
  observe(associations: readonly Association[]): void {
    for (const { login, isMember } of associations) {
      if (this.isGuessed || (isMember && this.config.triagers.includes('member'))) this.#logins.add(login.toLowerCase())
    }
  }

  /** A bot is never on it, whatever its access. */
  has(actor: Actor): boolean {
    return isPerson(actor, this.config) && this.#logins.has(actor.login.toLowerCase())
  }

  isOutsider(actor: Actor): boolean {
    return isPerson(actor, this.config) && !this.has(actor)
  }
}
