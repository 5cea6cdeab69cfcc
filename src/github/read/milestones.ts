import { z } from 'zod'
import type { MilestoneDetails } from '../../core/item.js'
import type { Connection } from '../client/connection.js'
import { time } from '../client/shapes.js'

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
