import { z } from 'zod'
import { GitHubError } from '../../core/errors.js'
import type { Connection, Params } from './connection.js'

/** Runs a query of the form `repository { item: … }`, and rejects if the item has gone. */
export async function queryItem<Result>(
  connection: Connection,
  query: string,
  variables: Params & { readonly number: number },
  schema: z.ZodType<Result>,
): Promise<Result> {
  const answer = z.object({ repository: z.object({ item: schema.nullable() }).nullable() })
  const item = (await connection.query(query, variables, answer)).repository?.item
  if (item === undefined || item === null) throw new GitHubError(`#${variables.number} was not found`, 404)
  return item
}
