import { z } from 'zod'
import { GitHubError } from '../../../core/errors.js'
import type { AssociatedCommit, Ends } from '../../../core/range.js'
import type { Connection, Params } from '../../client/connection.js'
import type { Queries } from '../../client/queries.js'

const FRAGMENT = `fragment commit on Commit {
  oid
  message
  parents(first: 100) { nodes { oid } }
  associatedPullRequests(first: 25) { nodes { number merged mergeCommit { oid } } }
}`

const HISTORY = `query History($owner: String!, $name: String!, $to: GitObjectID!, $size: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    object(oid: $to) {
      ... on Commit { history(first: $size, after: $after) { nodes { ...commit } pageInfo { hasNextPage endCursor } } }
    }
  }
}
${FRAGMENT}`

const id = z.object({ oid: z.string() }).transform(({ oid }) => oid)
const association = z.object({ number: z.number(), merged: z.boolean(), mergeCommit: id.nullable() })
const commit = z
  .object({
    oid: z.string(),
    message: z.string(),
    parents: z.object({ nodes: z.array(id) }),
    associatedPullRequests: z.object({ nodes: z.array(association.nullable()) }),
  })
  .transform(
    (raw): AssociatedCommit => ({
      sha: raw.oid,
      message: raw.message,
      parents: raw.parents.nodes,
      pulls: raw.associatedPullRequests.nodes.flatMap((pull) =>
        pull?.merged && pull.mergeCommit ? [{ number: pull.number, mergeCommit: pull.mergeCommit }] : [],
      ),
    }),
  )
const pageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() })
const history = z.object({ object: z.object({ history: z.object({ nodes: z.array(commit), pageInfo }) }) })

const sha = z.object({ sha: z.string() }).transform((raw) => raw.sha)
const comparison = z.object({ merge_base_commit: sha, total_commits: z.number(), commits: z.array(sha) })

export async function fetchCommits(queries: Queries, shas: readonly string[]): Promise<AssociatedCommit[]> {
  const lookup = { name: 'Commits', type: 'GitObjectID!', field: 'object(oid: $key) { ...commit }', fragment: FRAGMENT }
  // The id of a blob or a tree matches no fragment.
  const found = await queries.each(shas, lookup, z.union([commit, z.strictObject({}).transform(() => null)]))
  return found.filter((each) => each !== null)
}

/**
 * A comparison knows the range but not the pull requests, and a history the reverse. Reading both in full would double
 * the cost, so the history is read from the newest commit down to the merge base, and the comparison from the oldest
 * up, until the two hold as many commits as the range has.
 */
export async function fetchRange(connection: Connection, queries: Queries, ends: Ends): Promise<AssociatedCommit[]> {
  const compare = (page: number): Promise<z.output<typeof comparison>> =>
    connection.read('GET /repos/{owner}/{repo}/compare/{from}...{to}', { ...ends, page, per_page: 100 }, comparison)
  const { merge_base_commit: mergeBase, total_commits: total, commits: oldest } = await compare(1)
  const recent = await fetchRecent(queries, ends.to, mergeBase, total)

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
  const older = await fetchCommits(
    queries,
    range.filter((each) => !recent.has(each)),
  )
  return [...range.flatMap((each) => recent.get(each) ?? []), ...older]
}

async function fetchRecent(
  queries: Queries,
  to: string,
  mergeBase: string,
  most: number,
): Promise<Map<string, AssociatedCommit>> {
  const recent = new Map<string, AssociatedCommit>()
  let after: string | null = null
  while (recent.size < most) {
    const variables: Params = { to, after }
    const { object } = await queries.ask((size) => ({ query: HISTORY, variables: { ...variables, size } }), history)
    for (const each of object.history.nodes) {
      if (each.sha === mergeBase) return recent
      recent.set(each.sha, each)
    }
    if (!object.history.pageInfo.hasNextPage) break
    after = object.history.pageInfo.endCursor
  }
  return recent
}
