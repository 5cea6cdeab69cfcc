import { z } from 'zod'
import type { Repo } from '../../core/item.js'
import type { FileAt, TreeEntry } from '../../core/repository.js'
import type { Connection } from '../client/connection.js'

const ENTRIES_PER_QUERY = 400

const entry = z.object({ mode: z.number(), oid: z.string() })
const answer = z.object({ repository: z.record(z.string(), z.object({ file: entry.nullable() }).nullable()) })

/** Modes and blob ids, without the contents. */
export async function fetchTreeEntries(
  connection: Connection,
  repo: Repo,
  files: readonly FileAt[],
): Promise<(TreeEntry | undefined)[]> {
  const entries: (TreeEntry | undefined)[] = []
  for (let start = 0; start < files.length; start += ENTRIES_PER_QUERY) {
    const batch = files.slice(start, start + ENTRIES_PER_QUERY)
    const query = `query TreeEntries($owner: String!, $name: String!, ${batch.map((_, n) => `$c${n}: GitObjectID!, $p${n}: String!`).join(', ')}) {
      repository(owner: $owner, name: $name) {
        ${batch.map((_, n) => `f${n}: object(oid: $c${n}) { ... on Commit { file(path: $p${n}) { mode oid } } }`).join('\n')}
      }
    }`
    const variables = batch.flatMap(({ commit, path }, n): [string, string][] => [
      [`c${n}`, commit],
      [`p${n}`, path],
    ])
    const { repository } = await connection.query(query, { ...Object.fromEntries(variables), ...repo }, answer)
    entries.push(...batch.map((_, n) => repository[`f${n}`]?.file ?? undefined))
  }
  return entries
}
