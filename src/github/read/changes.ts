import { createHash } from 'node:crypto'
import { z } from 'zod'
import { OutdatedError } from '../../core/errors.js'
import type { Pull, Repo } from '../../core/item.js'
import { mayAnnounce } from '../../core/messages.js'
import type { PullChanges } from '../../core/repository.js'
import type { Listing } from '../client/caches.js'
import type { Connection } from '../client/connection.js'
import * as shapes from '../client/shapes.js'
import { FileFetcher, type ReadOptions } from './files.js'
import { fetchPaths } from './paths.js'

/** A comparison lists no more files than this, and does not say when it stops. */
export const COMPARE_CAP = 300

const digestOf = (parts: unknown): string => createHash('sha256').update(JSON.stringify(parts)).digest('base64url')

const listedFile = z.object({
  filename: z.string(),
  previous_filename: z.string().optional(),
  status: z.string(),
  changes: z.number(),
  sha: z.string().nullish(),
  /** Absent for a binary or a large file. */
  patch: z.string().optional(),
})

function toFile(raw: z.output<typeof listedFile>): PullChanges['files'][number] {
  const file = { path: raw.filename, changedLines: raw.changes, blob: raw.sha ?? undefined }
  if (raw.status === 'renamed') return { ...file, status: 'renamed', previousPath: raw.previous_filename }
  if (raw.status === 'added' || raw.status === 'copied') return { ...file, status: 'added' }
  return { ...file, status: raw.status === 'removed' ? 'removed' : 'modified' }
}

/** Status comments store this digest, so the way that it is made cannot change. */
const changedFile = listedFile.transform((raw) => {
  const content = raw.patch?.replace(/(^|\n)@@ [^\n]*/g, '$1@@') ?? raw.sha
  return { file: toFile(raw), digest: content && digestOf([raw.filename, raw.previous_filename, raw.status, content]) }
})

const commit = z
  .object({ sha: z.string(), parents: z.array(shapes.sha), commit: z.object({ message: z.string() }) })
  .transform(({ sha, parents, commit: { message } }) => ({ sha, parents, message }))

const comparison = z.object({
  merge_base_commit: z.object({ sha: z.string() }),
  commits: z.array(commit),
  files: z.array(changedFile),
})

/** A fork's commits are read through the base repository. */
export async function fetchListing(
  connection: Connection,
  { baseSha, headSha }: Pick<Pull, 'baseSha' | 'headSha'>,
  pull: Pull | undefined,
  { withCommits = true } = {},
): Promise<Listing> {
  const compared = await connection.read(
    'GET /repos/{owner}/{repo}/compare/{base}...{head}',
    // Without paging, it lists 250 commits.
    { base: baseSha, head: headSha, ...(!withCommits && { per_page: 1 }) },
    comparison,
  )
  const listing = (entries: readonly z.output<typeof changedFile>[], unlisted: number): Listing => ({
    mergeBase: compared.merge_base_commit.sha,
    commits: compared.commits.some(({ message }) => mayAnnounce(message)) ? compared.commits : [],
    files: entries.map(({ file }) => file),
    unlisted,
    digest: digestOf(unlisted > 0 ? headSha : entries.map(({ digest }) => digest ?? headSha).sort()),
  })
  if (compared.files.length < COMPARE_CAP) return listing(compared.files, 0)
  if (!pull) return listing(compared.files, 1)

  const route = 'GET /repos/{owner}/{repo}/pulls/{number}'
  const entries = await connection.list(`${route}/files`, { number: pull.number }, z.array(changedFile))
  // That list is of whatever the head is at the moment.
  const now = await connection.read(route, { number: pull.number }, shapes.pull)
  if (now.headSha !== pull.headSha || now.baseRef !== pull.baseRef) {
    throw new OutdatedError('the pull request changed while its files were listed')
  }
  return listing(entries, Math.max(0, now.changedFiles - entries.length))
}

export function withFiles(listing: Listing, headSha: string, connection: Connection, repo: Repo): PullChanges {
  const commits = { base: listing.mergeBase, head: headSha }
  const fetcher = new FileFetcher(connection, repo)
  return {
    ...listing,
    read: (requests, options?: ReadOptions) =>
      fetcher.read(
        requests.map(({ side, path }) => ({ commit: commits[side], path })),
        options,
      ),
    list: () => fetchPaths(connection, headSha),
  }
}
