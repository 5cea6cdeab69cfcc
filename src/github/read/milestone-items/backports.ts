import { z } from 'zod'
import type { BackportReader, BranchPull, FixedItem, FixingPull } from '../../../core/backports.js'
import { ifStatus } from '../../../core/errors.js'
import { uniqueByNumber } from '../../../core/item.js'
import { Batches } from '../../client/batches.js'
import type { Params } from '../../client/connection.js'
import { allNodes, OLDEST_FIRST, PAGE_INFO, pageOf } from '../../client/pages.js'
import { inRepository, type RepoConnection } from '../../client/repo-connection.js'
import { labelNodes, nodesOf, oid, sha, time, who } from '../../client/shapes.js'
import { AUTHOR } from '../history.js'
import { fetchPostsOfPulls } from '../posts.js'
import { LINK, link } from './shapes.js'

const REPO = '/repos/{owner}/{repo}'
const COMPARE = `GET ${REPO}/compare/{sha}...{branch}`

const FIX = `fragment fix on PullRequest {
  ${LINK} baseRefName headRefOid mergeCommit { oid } createdAt updatedAt repository { nameWithOwner }
  labels(first: 100) { nodes { name } }
}`
/** A commit's message can close an issue too, and GitHub then links no pull request. */
const FIXES = `number repository { nameWithOwner }
  linked: closedByPullRequestsReferences(first: 25, includeClosedPrs: true) { nodes { ...fix } }
  closings: timelineItems(last: 1, itemTypes: [CLOSED_EVENT]) {
    nodes { ... on ClosedEvent { closer { ...fix ... on Commit { associatedPullRequests(first: 1) { nodes { ...fix } } } } } }
  }`

function listQuery(variable: string, field: string, filter: string, fields: string): string {
  const page = `page: ${field}(first: $size, after: $after, ${filter}, ${OLDEST_FIRST}) { ${PAGE_INFO} nodes { ${fields} } }`
  return inRepository('Backports', `$size: Int!, $after: String, ${variable}`, page)
}

const LABELS = '$labels: [String!]'
const LABELLED_ISSUES = `${listQuery(LABELS, 'issues', 'labels: $labels', FIXES)} ${FIX}`
const LABELLED_PULLS = `${listQuery(LABELS, 'pullRequests', 'labels: $labels, states: [OPEN, MERGED]', '...fix')} ${FIX}`
const PULLS_INTO = listQuery(
  '$branch: String!',
  'pullRequests',
  'baseRefName: $branch',
  `${LINK} ${AUTHOR} body headRefName isCrossRepository createdAt`,
)

const repository = z.object({ nameWithOwner: z.string() }).transform(({ nameWithOwner }) => nameWithOwner)
const fix = link
  .extend({
    baseRefName: z.string(),
    headRefOid: z.string(),
    labels: labelNodes,
    mergeCommit: oid.nullable(),
    createdAt: time,
    updatedAt: time,
    repository,
  })
  .transform(({ baseRefName, headRefOid, mergeCommit, ...rest }): FixingPull & { repository: string } => ({
    ...rest,
    isPull: true,
    baseRef: baseRefName,
    headSha: headRefOid,
    mergeSha: rest.state === 'merged' ? (mergeCommit ?? undefined) : undefined,
  }))
const fixes = nodesOf(fix)
const closer = z.union([
  fix.transform((pull) => [pull]),
  z.object({ associatedPullRequests: fixes.nullish() }).transform((commit) => commit.associatedPullRequests ?? []),
])

const labelledPull = fix.transform((pull): FixedItem => ({ number: pull.number, isPull: true, fixes: [pull] }))
const labelledIssue = z
  .object({
    number: z.number(),
    repository,
    linked: fixes.nullable(),
    closings: nodesOf(z.object({ closer: closer.nullish() })),
  })
  .transform(({ number, repository: own, linked, closings }): FixedItem => {
    const all = [...(linked ?? []), ...closings.flatMap((closing) => closing.closer ?? [])]
    return { number, isPull: false, fixes: uniqueByNumber(all.filter((pull) => pull.repository === own)) }
  })

const branchPull = link
  .extend({ author: who, body: z.string(), headRefName: z.string(), isCrossRepository: z.boolean(), createdAt: time })
  .transform(
    ({ headRefName, isCrossRepository, ...rest }): BranchPull => ({
      ...rest,
      isPull: true,
      headRef: headRefName,
      isFromFork: isCrossRepository,
    }),
  )

const comparison = z.object({
  merge_base_commit: sha,
  commits: z.array(z.object({ commit: z.object({ message: z.string() }) })),
})

export function backportReader(connection: RepoConnection): BackportReader {
  async function list<Found extends { readonly number: number }>(
    query: string,
    values: Params,
    node: z.ZodType<Found>,
  ): Promise<Found[]> {
    const batches = new Batches(connection)
    const answer = z.object({ page: pageOf(node) })
    const items = await allNodes(async (after) => (await batches.page(query, { ...values, after }, answer)).page)
    // GitHub can list an item once for each label that matches.
    return uniqueByNumber(items)
  }

  return {
    async branchNames() {
      const names = z.array(z.object({ ref: z.string() }).transform(({ ref }) => ref.replace('refs/heads/', '')))
      // A repository that only tracks issues may have no commit.
      return connection.list(`GET ${REPO}/git/matching-refs/heads`, {}, names).catch(ifStatus([409], []))
    },

    async labelled(labels) {
      if (labels.length === 0) return []
      return [
        ...(await list(LABELLED_ISSUES, { labels }, labelledIssue)),
        ...(await list(LABELLED_PULLS, { labels }, labelledPull)),
      ]
    },

    pullsInto: (branch) => list(PULLS_INTO, { branch }, branchPull),
    postsOn: (numbers) => fetchPostsOfPulls(connection, numbers),

    async divergence(sha, branch) {
      const asList = comparison.transform((page) => [page])
      const pages = await connection.list(COMPARE, { sha, branch }, asList)
      const messages = pages.flatMap(({ commits }) => commits.map(({ commit }) => commit.message))
      return { mergeBase: pages[0]?.merge_base_commit ?? '', messages }
    },

    async divergedAt(sha, branch) {
      const mergeBase = (await connection.read(COMPARE, { sha, branch, per_page: 1 }, comparison)).merge_base_commit
      const commit = z.object({ committer: z.object({ date: time }) })
      return (await connection.read(`GET ${REPO}/git/commits/{mergeBase}`, { mergeBase }, commit)).committer.date
    },
  }
}
