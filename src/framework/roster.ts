import { GitHubError } from '../core/errors.js'
import { hasName, isTeam, type PeopleEffect, PeopleError, type Refusal } from '../core/people.js'
import type { Writer } from '../core/repository.js'

/** Each name can cost a write, and anyone may give them. */
const MAX_NAMES = 20

/** Changes all the names that GitHub will take, and rejects with the rest. */
export async function changeRoster(writer: Writer, number: number, effect: PeopleEffect): Promise<void> {
  async function attempt(change: 'add' | 'remove', names: readonly string[]): Promise<Refusal[]> {
    if (names.length === 0) return []
    try {
      const listed = await writer.changePeople(number, effect.roster, change, names)
      // A team that GitHub accepts may at once give way to the members that it picks.
      const ignored = names.filter((name) => !isTeam(name) && hasName(listed, name) !== (change === 'add'))
      return ignored.map((name) => ({ name }))
    } catch (error) {
      if (!(error instanceof GitHubError)) throw error
      if (error.status !== 422 || names.length === 1) return names.map((name) => ({ name, message: error.message }))
      // GitHub refuses them all for one bad name, and does not say which.
      const refusals: Refusal[] = []
      for (const name of names) refusals.push(...(await attempt(change, [name])))
      return refusals
    }
  }

  const refusals: Refusal[] = []
  // A roster has only so many places, so those who leave go first.
  for (const change of ['remove', 'add'] as const) {
    const names = effect[change]
    const excess = names.slice(MAX_NAMES).map((name) => ({ name, message: `over the limit of ${MAX_NAMES} at a time` }))
    refusals.push(...(await attempt(change, names.slice(0, MAX_NAMES))), ...excess)
  }
  if (refusals.length > 0) throw new PeopleError(refusals)
}
