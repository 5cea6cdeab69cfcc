import { z } from 'zod'
import type { RepoConnection } from '../client/repo-connection.js'

/** The newest, which is where the live requests are. */
const MAX_PULLS = 300

const pulls = z.array(z.object({ requested_reviewers: z.array(z.object({ login: z.string() })).nullish() }))

/** From REST, because GraphQL refuses a requested team to a token that cannot read the organisation's members. */
export async function fetchOpenReviewRequests(connection: RepoConnection): Promise<Map<string, number>> {
  const open = await connection.list('GET /repos/{owner}/{repo}/pulls', { state: 'open' }, pulls, MAX_PULLS)
  const counts = new Map<string, number>()
  for (const { login } of open.flatMap((pull) => pull.requested_reviewers ?? [])) {
    counts.set(login.toLowerCase(), (counts.get(login.toLowerCase()) ?? 0) + 1)
  }
  return counts
}
