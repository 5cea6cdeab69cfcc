import { z } from 'zod'
import type { Repo } from '../../core/item.js'
import type { Connection } from '../client/connection.js'
import { BLOB_FIELDS, blob } from '../client/shapes.js'

const QUERY = `query DefaultBranchFile($owner: String!, $name: String!, $expression: String!) {
  repository(owner: $owner, name: $name) { object(expression: $expression) { ${BLOB_FIELDS} } }
}`

const answer = z.object({ repository: z.object({ object: blob.nullable() }).nullable() })

/** A small text file, or undefined if there is none. */
export async function fetchDefaultBranchFile(
  connection: Connection,
  repo: Repo,
  path: string,
): Promise<string | undefined> {
  const { repository } = await connection.query(QUERY, { ...repo, expression: `HEAD:${path}` }, answer)
  return repository?.object?.text ?? undefined
}
