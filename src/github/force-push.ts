import { z } from 'zod'
import type { Repo } from '../core/item.js'
import type { Reader } from '../core/repository.js'
import type { Connection } from './connection.js'
import { queryItem } from './item-query.js'
import { time } from './shapes.js'

const QUERY = `query LastForcePush($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) {
    item: pullRequest(number: $number) {
      timelineItems(last: 1, itemTypes: [HEAD_REF_FORCE_PUSHED_EVENT]) {
        nodes { ... on HeadRefForcePushedEvent { createdAt afterCommit { oid } } }
      }
    }
  }
}`

const push = z.object({ createdAt: time, afterCommit: z.object({ oid: z.string() }).nullable() })
const answer = z.object({ timelineItems: z.object({ nodes: z.array(push) }) })

export async function fetchLastForcePush(
  connection: Connection,
  repo: Repo,
  number: number,
): ReturnType<Reader['lastForcePush']> {
  const [last] = (await queryItem(connection, QUERY, { ...repo, number }, answer)).timelineItems.nodes
  return last && { at: last.createdAt, sha: last.afterCommit?.oid }
}
