import { z } from 'zod'
import type { Repo } from '../core/item.js'
import type { Moves } from '../core/repository.js'
import type { Connection } from './connection.js'
import { queryItem } from './item-query.js'
import { time } from './shapes.js'

const QUERY = `query LastMoves($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    item: pullRequest(number: $number) {
      forced: timelineItems(last: 1, itemTypes: [HEAD_REF_FORCE_PUSHED_EVENT]) {
        nodes { ... on HeadRefForcePushedEvent { createdAt afterCommit { oid } } }
      }
      retargeted: timelineItems(last: 1, itemTypes: [BASE_REF_CHANGED_EVENT]) {
        nodes { ... on BaseRefChangedEvent { createdAt } }
      }
    }
  }
}`

const move = z.object({ createdAt: time, afterCommit: z.object({ oid: z.string() }).nullish() })
const last = z.object({ nodes: z.array(move) }).transform(({ nodes }) => nodes[0])
const answer = z.object({ forced: last, retargeted: last })

export async function fetchLastMoves(connection: Connection, repo: Repo, number: number): Promise<Moves> {
  const { forced, retargeted } = await queryItem(connection, QUERY, { ...repo, number }, answer)
  return {
    forcePush: forced && { at: forced.createdAt, sha: forced.afterCommit?.oid },
    retargetedAt: retargeted?.createdAt,
  }
}
