import { z } from 'zod'
import type { Landing } from '../../../core/range.js'
import type { Batches } from '../../client/batches.js'
import type { RepoConnection } from '../../client/repo-connection.js'
import { fetchListing } from '../changes.js'
import { fetchPaths } from '../paths.js'
import { fetchTreeChanges } from './trees.js'

const FILES = {
  name: 'PullFiles',
  type: 'Int!',
  field: 'pullRequest(number: $key) { ...files }',
  fragment: 'fragment files on PullRequest { number files(first: 100) { totalCount nodes { path changeType } } }',
}

const file = z.object({ path: z.string(), changeType: z.string() })
const pull = z.object({
  number: z.number(),
  files: z.object({ totalCount: z.number(), nodes: z.array(file) }).nullable(),
})

/** Pull requests are read in batches. Any other change takes a request, as does one that is large or moves a file. */
export async function fetchTouchedPaths(
  connection: RepoConnection,
  batches: Batches,
  landings: readonly Landing[],
  needsAll: boolean,
): Promise<(string[] | undefined)[]> {
  const numbers = landings.flatMap((landing) => landing.pull ?? [])
  const listed = new Map<number | null, string[]>()
  for (const { number, files } of await batches.each(numbers, FILES, pull)) {
    if (!files || files.totalCount > files.nodes.length) continue
    // GraphQL does not say where a file came from.
    if (needsAll && files.nodes.some(({ changeType }) => changeType === 'RENAMED')) continue
    listed.set(
      number,
      files.nodes.map(({ path }) => path),
    )
  }
  const paths: (string[] | undefined)[] = []
  for (const landing of landings) {
    paths.push(listed.get(landing.pull) ?? (needsAll ? await compared(connection, landing) : undefined))
  }
  return paths
}

async function compared(connection: RepoConnection, { parent, commit }: Landing): Promise<string[]> {
  if (parent === undefined) return fetchPaths(connection, commit)
  const listing = await fetchListing(connection, { baseSha: parent, headSha: commit }, undefined, {
    withCommits: false,
  })
  const files = listing.unlisted ? await fetchTreeChanges(connection, { from: parent, to: commit }) : listing.files
  return files.flatMap(({ path, previousPath }) => (previousPath ? [path, previousPath] : [path]))
}
