import { isActions } from '../../core/actor.js'
import { GitHubError } from '../../core/errors.js'
import type { Repository } from '../../core/repository.js'

/** To a workflow's token, a team or an organisation looks empty. That must not be reported as a plain "no". */
export function withoutOrgAccess<Opened extends Repository>(repository: Opened, self: string): Opened {
  if (!isActions(self)) return repository
  const unseen = (what: string) => (): Promise<boolean> =>
    Promise.reject(
      new GitHubError(`a workflow's token cannot see ${what}: name roles or users instead, or run the App`, 403),
    )
  repository.reader.isInTeam = unseen('teams')
  repository.reader.isMember = unseen("an organisation's members")
  return repository
}
