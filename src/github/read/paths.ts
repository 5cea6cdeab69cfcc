import { z } from 'zod'
import type { Connection } from '../client/connection.js'

const tree = z.object({ tree: z.array(z.object({ path: z.string(), mode: z.string() })) })

/** A commit's regular files, in one request. GitHub stops at 100,000 entries, and what it leaves out goes unsearched. */
export async function fetchPaths(connection: Connection, sha: string): Promise<string[]> {
  const listing = await connection.readLarge('GET /repos/{owner}/{repo}/git/trees/{sha}', { sha, recursive: 1 }, tree)
  return listing.tree.flatMap(({ path, mode }) => (mode.startsWith('100') ? [path] : []))
}
