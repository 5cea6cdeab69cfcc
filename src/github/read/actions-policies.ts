import { z } from 'zod'
import type { Repo } from '../../core/item.js'
import type { Connection } from '../client/connection.js'

const POLICIES = '/repos/{owner}/{repo}/actions/policies'

const summaries = z
  .object({ policies: z.array(z.object({ id: z.number(), enforcement: z.string() })) })
  .transform(({ policies }) => policies)

const paths = z.array(z.string()).default([])
const policy = z.object({
  conditions: z.object({ workflow_path: z.object({ include: paths, exclude: paths }).optional() }).nullish(),
  rules: z
    .array(z.object({ parameters: z.object({ allowed_events: z.array(z.string()).optional() }).nullish() }))
    .default([]),
})

export interface EventPolicy {
  /** Workflows' paths or globs, or `~ALL`. None is all. */
  readonly include: readonly string[]
  readonly exclude: readonly string[]
  readonly allowedEvents: readonly string[]
}

/** The active Actions policies that restrict events. Only an administrator may read them. */
export async function fetchEventPolicies(connection: Connection, { owner, name }: Repo): Promise<EventPolicy[]> {
  const found: EventPolicy[] = []
  for (const { id, enforcement } of await connection.list(`GET ${POLICIES}`, { owner, repo: name }, summaries)) {
    if (enforcement !== 'active') continue
    const { conditions, rules } = await connection.read(`GET ${POLICIES}/{id}`, { owner, repo: name, id }, policy)
    const allowedEvents = rules.find(({ parameters }) => parameters?.allowed_events)?.parameters?.allowed_events
    if (allowedEvents) found.push({ include: [], exclude: [], ...conditions?.workflow_path, allowedEvents })
  }
  return found
}
