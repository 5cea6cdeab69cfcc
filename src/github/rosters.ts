import { z } from 'zod'
import type { Repo } from '../core/item.js'
import { isTeam, type Roster, type RosterEvent } from '../core/people.js'
import type { Connection } from './client/connection.js'
import { actor, time } from './client/shapes.js'

const ITEMS = '/repos/{owner}/{repo}/issues/{number}'
const logins = z.array(actor.transform(({ login }) => login))

/** Resolves with the logins that are then on the roster. */
export function writeRoster(
  connection: Connection,
  number: number,
  roster: Roster,
  change: 'add' | 'remove',
  names: readonly string[],
): Promise<readonly string[]> {
  const method = change === 'add' ? 'POST' : 'DELETE'
  if (roster === 'assignees') {
    const answer = z.object({ assignees: logins }).transform(({ assignees }) => assignees)
    return connection.write(`${method} ${ITEMS}/assignees`, { number, assignees: names }, answer)
  }
  const reviewers = names.filter((name) => !isTeam(name))
  const teams = names.filter(isTeam).map((name) => name.slice(name.indexOf('/') + 1))
  return connection.write(
    `${method} /repos/{owner}/{repo}/pulls/{number}/requested_reviewers`,
    { number, reviewers, team_reviewers: teams },
    z.object({ requested_reviewers: logins }).transform((pull) => pull.requested_reviewers),
  )
}

const login = z.object({ login: z.string() }).nullish()
const event = z.object({
  created_at: time,
  actor,
  /** For an assignment, `actor` can be the assignee. */
  assigner: actor.optional(),
  assignee: login,
  requested_reviewer: login,
  requested_team: z.object({ slug: z.string() }).nullish(),
})

/** From REST, because GraphQL refuses a requested team to a token that cannot read the organisation's members. */
export async function fetchRosterEvents(connection: Connection, repo: Repo, number: number): Promise<RosterEvent[]> {
  const events = await connection.list(`GET ${ITEMS}/events`, { number }, z.array(event))
  return events.flatMap((raw): RosterEvent[] => {
    const team = raw.requested_team && `${repo.owner}/${raw.requested_team.slug}`
    const name = raw.assignee?.login ?? raw.requested_reviewer?.login ?? team
    const roster = raw.assignee ? 'assignees' : 'reviewers'
    return name ? [{ roster, name, actor: raw.assigner ?? raw.actor, at: raw.created_at }] : []
  })
}
