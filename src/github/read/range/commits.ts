import { z } from 'zod'
import { GitHubError } from '../../../core/errors.js'
import type { AssociatedCommit, OpenRange } from '../../../core/range.js'
import type { Batches } from '../../client/batches.js'
import { eachPage, PAGE_INFO, pageOf } from '../../client/pages.js'
import { inRepository, type RepoConnection } from '../../client/repo-connection.js'
import { nodesOf, oid, sha } from '../../client/shapes.js'

const FRAGMENT = `fragment commit on Commit {
  oid
  message
  author { name user { login } }
  parents(first: 100) { nodes { oid } }
  associatedPullRequests(first: 25) { nodes { number merged mergeCommit { oid } } }
}`

const HISTORY = `${inRepository('History', '$to: GitObjectID!, $size: Int!, $after: String', `object(oid: $to) { ... on Commit { history(first: $size, after: $after) { nodes { ...commit } ${PAGE_INFO} } } }`)} ${FRAGMENT}`

const association = z.object({ number: z.number(), merged: z.boolean(), mergeCommit: oid.nullable() })
const commit = z
  .object({
    oid: z.string(),
    message: z.string(),
    author: z.object({ name: z.string().nullable(), user: z.object({ login: z.string() }).nullable() }).nullable(),
    parents: nodesOf(oid),
    associatedPullRequests: nodesOf(association),
  })
  .transform(
    (raw): AssociatedCommit => ({
      sha: raw.oid,
      message: raw.message,
      author: { name: raw.author?.name ?? undefined, login: raw.author?.user?.login },
      parents: raw.parents,
      pulls: raw.associatedPullRequests.flatMap((pull) =>
        pull.merged && pull.mergeCommit ? [{ number: pull.number, mergeCommit: pull.mergeCommit }] : [],
      ),
    }),
  )
const history = z.object({ object: z.object({ history: pageOf(commit) }) })
const comparison = z.object({ merge_base_commit: sha, total_commits: z.number(), commits: z.array(sha) })

export async function fetchCommits(batches: Batches, shas: readonly string[]): Promise<AssociatedCommit[]> {
  const lookup = { name: 'Commits', type: 'GitObjectID!', field: 'object(oid: $key) { ...commit }', fragment: FRAGMENT }
  // The id of a blob or a tree matches no fragment.
  const found = await batches.each(shas, lookup, z.union([commit, z.strictObject({}).transform(() => null)]))
  return found.filter((each) => each !== null)
}

/**
 * A comparison knows the range but not the pull requests, and a history the reverse. Reading both in full would double
 * the cost, so the history is read from the newest commit down to the merge base, and the comparison from the oldest
 * up, until the two hold as many commits as the range has.
 */
export async function fetchRange(
  connection: RepoConnection,
  batches: Batches,
  ends: OpenRange,
): Promise<AssociatedCommit[]> {
  if (ends.from === undefined) return [...(await fetchRecent(batches, ends.to, '', Infinity)).values()]
  const compare = (page: number): Promise<z.output<typeof comparison>> =>
    connection.read('GET /repos/{owner}/{repo}/compare/{from}...{to}', { ...ends, page, per_page: 100 }, comparison)
  const { merge_base_commit: mergeBase, total_commits: total, commits: oldest } = await compare(1)
  const recent = await fetchRecent(batches, ends.to, mergeBase, total)

  const compared = new Set(oldest)
  const both = new Set([...recent.keys(), ...compared])
  // Wrong dates can put a stray in the history. The count is then too high, and the comparison alone decides.
  for (let page = 2; compared.size < total && both.size !== total; page++) {
    const { commits } = await compare(page)
    if (commits.length === 0)
      throw new GitHubError(`GitHub lists only ${compared.size} of the range's ${total} commits`, 422)
    for (const each of commits) for (const set of [compared, both]) set.add(each)
  }
  const range = [...(compared.size < total ? both : compared)]
  const unread = range.filter((each) => !recent.has(each))
  return [...range.flatMap((each) => recent.get(each) ?? []), ...(await fetchCommits(batches, unread))]
}

async function fetchRecent(
  batches: Batches,
  to: string,
  mergeBase: string,
  most: number,
): Promise<Map<string, AssociatedCommit>> {
  const recent = new Map<string, AssociatedCommit>()
  if (most === 0) return recent
  const pages = eachPage(async (after) => (await batches.page(HISTORY, { to, after }, history)).object.history)
  for await (const commits of pages) {
    for (const each of commits) {
      if (each.sha === mergeBase) return recent
      recent.set(each.sha, each)
    }
    if (recent.size >= most) break
  }
  return recent
}
