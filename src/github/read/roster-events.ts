import { z } from 'zod'
import type { RosterEvent } from '../../core/people.js'
import type { RepoConnection } from '../client/repo-connection.js'
import { actor, time } from '../client/shapes.js'

const login = z.object({ login: z.string() }).nullish()
const event = z.object({
  event: z.string(),
  created_at: time,
  actor,
  /** For an assignment, `actor` can be the assignee. */
  assigner: actor.optional(),
  assignee: login,
  requested_reviewer: login,
  requested_team: z.object({ slug: z.string() }).nullish(),
})

/** From REST, because GraphQL refuses a requested team to a token that cannot read the organisation's members. */
export async function fetchRosterEvents(connection: RepoConnection, number: number): Promise<RosterEvent[]> {
  const events = await connection.list('GET /repos/{owner}/{repo}/issues/{number}/events', { number }, z.array(event))
  return events.flatMap((raw): RosterEvent[] => {
    const team = raw.requested_team && `${connection.repo.owner}/${raw.requested_team.slug}`
    const name = raw.assignee?.login ?? raw.requested_reviewer?.login ?? team
    const roster = raw.assignee ? 'assignees' : 'reviewers'
    const isRemoval = ['unassigned', 'review_request_removed'].includes(raw.event)
    return name ? [{ roster, name, isRemoval, actor: raw.assigner ?? raw.actor, at: raw.created_at }] : []
  })
}
