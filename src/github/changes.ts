import { z } from 'zod'
import type { Pull, Repo } from '../core/item.js'
import type { PullChanges } from '../core/repository.js'
import type { Connection } from './connection.js'
import { FileFetcher } from './files.js'

/** A comparison lists no more files than this, and does not say when it stops. */
const COMPARE_CAP = 300

const changedFile = z
  .object({ filename: z.string(), previous_filename: z.string().optional(), status: z.string(), changes: z.number() })
  .transform((raw): PullChanges['files'][number] => {
    const file = { path: raw.filename, changedLines: raw.changes }
    if (raw.status === 'renamed') return { ...file, status: 'renamed', previousPath: raw.previous_filename }
    if (raw.status === 'added' || raw.status === 'copied') return { ...file, status: 'added' }
    return { ...file, status: raw.status === 'removed' ? 'removed' : 'modified' }
  })

const comparison = z.object({ merge_base_commit: z.object({ sha: z.string() }), files: z.array(changedFile) })

/** A fork's commits are read through the base repository. */
export async function fetchChanges(
  connection: Connection,
  repo: Repo,
  { baseSha, headSha }: Pick<Pull, 'baseSha' | 'headSha'>,
  pull: Pull | undefined,
): Promise<PullChanges> {
  const compared = await connection.read(
    'GET /repos/{owner}/{repo}/compare/{base}...{head}',
    { base: baseSha, head: headSha, per_page: 1 },
    comparison,
  )
  const commits = { base: compared.merge_base_commit.sha, head: headSha }
  const fetcher = new FileFetcher(connection, repo)
  const read: PullChanges['read'] = (requests) =>
    fetcher.read(requests.map(({ side, path }) => ({ commit: commits[side], path })))
  if (compared.files.length < COMPARE_CAP) return { files: compared.files, read }
  if (!pull) return { files: compared.files, unlisted: 1, read }

  const route = 'GET /repos/{owner}/{repo}/pulls/{number}/files'
  const files = await connection.list(route, { number: pull.number }, z.array(changedFile))
  return { files, unlisted: Math.max(0, pull.changedFiles - files.length), read }
}
