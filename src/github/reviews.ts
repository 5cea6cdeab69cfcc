import { z } from 'zod'
import type { Actor } from '../core/actor.js'
import type { Pull } from '../core/item.js'
import type { Connection } from './connection.js'
import { actor } from './shapes.js'

const review = z.object({ user: actor, state: z.string(), commit_id: z.string().nullish() })

/** Each person's last verdict stands, and a mere comment is none. */
export async function fetchApprovingReviewers(connection: Connection, { number, headSha }: Pull): Promise<Actor[]> {
  const reviews = await connection.list('GET /repos/{owner}/{repo}/pulls/{number}/reviews', { number }, z.array(review))
  const verdicts = reviews.filter(({ state }) => state !== 'COMMENTED' && state !== 'PENDING')
  return [...new Map(verdicts.map((verdict) => [verdict.user.login, verdict])).values()]
    .filter(({ state, commit_id }) => state === 'APPROVED' && commit_id === headSha)
    .map(({ user }) => user)
}
