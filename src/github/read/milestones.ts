import { z } from 'zod'
import { ifStatus } from '../../core/errors.js'
import { type Item, type Milestone, type MilestoneDetails, uniqueByNumber } from '../../core/item.js'
import type { Connection } from '../client/connection.js'
import { item, time } from '../client/shapes.js'

const milestone = z
  .object({
    number: z.number(),
    title: z.string(),
    state: z.enum(['open', 'closed']),
    html_url: z.string(),
    created_at: time,
    closed_at: time.nullish(),
    due_on: z.string().nullish(),
  })
  .transform(
    (raw): MilestoneDetails => ({
      number: raw.number,
      title: raw.title,
      isOpen: raw.state === 'open',
      url: raw.html_url,
      createdAt: raw.created_at,
      closedAt: raw.state === 'closed' ? (raw.closed_at ?? undefined) : undefined,
      // Only the date means anything: GitHub makes up the time.
      dueOn: raw.due_on?.slice(0, 10),
    }),
  )

export function fetchMilestones(connection: Connection): Promise<MilestoneDetails[]> {
  return connection.list('GET /repos/{owner}/{repo}/milestones', { state: 'all' }, z.array(milestone))
}

/** Transferred, hidden and deleted. */
const GONE = [301, 404, 410]

/** An item whose milestone's number is wanted too. */
export const withMilestone = z.looseObject({ milestone: z.looseObject({ number: z.number() }).nullable() })

/** Oldest first, an order that no edit changes. */
export async function listOpenItemsIn(connection: Connection, { number }: Milestone): Promise<Item[]> {
  const query = { milestone: number, state: 'open', sort: 'created', direction: 'asc' }
  const items = await connection.list('GET /repos/{owner}/{repo}/issues', query, z.array(item))
  // One that joins the milestone between two pages pushes another onto both.
  return uniqueByNumber(items)
}

export async function fetchItemIfIn(
  connection: Connection,
  number: number,
  milestone: Milestone,
): Promise<Item | undefined> {
  const route = 'GET /repos/{owner}/{repo}/issues/{number}'
  const raw = await connection.read(route, { number }, withMilestone).catch(ifStatus(GONE, undefined))
  return raw?.milestone?.number === milestone.number ? item.parse(raw) : undefined
}
