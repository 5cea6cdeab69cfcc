import { z } from 'zod'
import type { BackportReader, BranchPull, Divergence, Fix, FixedItem } from '../../../core/backports.js'
import type { PullPost } from '../../../core/cherry-pick.js'
import { GitHubError } from '../../../core/errors.js'
import type { Repo } from '../../../core/item.js'
import type { Connection, Params } from '../../client/connection.js'
import { Queries } from '../../client/queries.js'
import { time, who } from '../../client/shapes.js'
import { AUTHOR } from '../history.js'
import { fetchPostsOfPulls } from '../posts.js'
import { LINK, link, pageOf } from './shapes.js'

const REPO = '/repos/{owner}/{repo}'
const COMPARE = `GET ${REPO}/compare/{sha}...{branch}`

const FIX = `fragment fix on PullRequest {
  ${LINK} baseRefName headRefOid mergeCommit { oid } createdAt updatedAt repository { nameWithOwner }
}`
/** A commit's message can close an issue too, and GitHub then links no pull request. */
const FIXES = `number repository { nameWithOwner }
  linked: closedByPullRequestsReferences(first: 25, includeClosedPrs: true) { nodes { ...fix } }
  closings: timelineItems(last: 1, itemTypes: [CLOSED_EVENT]) {
    nodes { ... on ClosedEvent { closer { ...fix ... on Commit { associatedPullRequests(first: 1) { nodes { ...fix } } } } } }
  }`

function listQuery(variable: string, field: string, filter: string, fields: string): string {
  return `query Backports($owner: String!, $name: String!, $size: Int!, $after: String, ${variable}) {
    repository(owner: $owner, name: $name) {
      page: ${field}(first: $size, after: $after, ${filter}, orderBy: { field: CREATED_AT, direction: ASC }) {
        pageInfo { hasNextPage endCursor } nodes { ${fields} }
      }
    }
  }`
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
    mergeCommit: z.object({ oid: z.string() }).nullable(),
    createdAt: time,
    updatedAt: time,
    repository,
  })
  .transform(({ baseRefName, headRefOid, mergeCommit, ...rest }): Fix & { repository: string } => ({
    ...rest,
    isPull: true,
    baseRef: baseRefName,
    headSha: headRefOid,
    mergeSha: rest.state === 'merged' ? mergeCommit?.oid : undefined,
  }))
const fixes = z.object({ nodes: z.array(fix.nullable()) }).transform(({ nodes }) => nodes)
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
    closings: z.object({ nodes: z.array(z.object({ closer: closer.nullish() }).nullable()) }),
  })
  .transform(({ number, repository: own, linked, closings }): FixedItem => {
    const all = [...(linked ?? []), ...closings.nodes.flatMap((closing) => closing?.closer ?? [])]
    const pulls = all.filter((pull) => pull !== null).filter((pull) => pull.repository === own)
    return { number, isPull: false, fixes: onceEach(pulls) }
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

const comparison = z
  .object({
    merge_base_commit: z.object({ sha: z.string() }),
    commits: z.array(z.object({ commit: z.object({ message: z.string() }) })),
  })
  .transform(
    (raw): Divergence => ({
      mergeBase: raw.merge_base_commit.sha,
      messages: raw.commits.map(({ commit }) => commit.message),
    }),
  )

function onceEach<Found extends { readonly number: number }>(items: readonly Found[]): Found[] {
  return [...new Map(items.map((item) => [item.number, item])).values()]
}

export class GitHubBackports implements BackportReader {
  constructor(
    private readonly connection: Connection,
    private readonly repo: Repo,
  ) {}

  async branchNames(): Promise<string[]> {
    const names = z.array(z.object({ ref: z.string() }).transform(({ ref }) => ref.replace('refs/heads/', '')))
    try {
      return await this.connection.list(`GET ${REPO}/git/matching-refs/heads`, {}, names)
    } catch (error) {
      // A repository that only tracks issues may have no commit.
      if (error instanceof GitHubError && error.status === 409) return []
      throw error
    }
  }

  async labelled(labels: readonly string[]): Promise<FixedItem[]> {
    if (labels.length === 0) return []
    return [
      ...(await this.#list(LABELLED_ISSUES, { labels }, labelledIssue)),
      ...(await this.#list(LABELLED_PULLS, { labels }, labelledPull)),
    ]
  }

  pullsInto(branch: string): Promise<BranchPull[]> {
    return this.#list(PULLS_INTO, { branch }, branchPull)
  }

  postsOn(numbers: readonly number[]): Promise<Map<number, PullPost[]>> {
    return fetchPostsOfPulls(this.connection, this.repo, numbers)
  }

  async divergence(sha: string, branch: string): Promise<Divergence> {
    const asList = comparison.transform((page) => [page])
    const pages = await this.connection.list(COMPARE, { sha, branch }, asList)
    return { mergeBase: pages[0]?.mergeBase ?? '', messages: pages.flatMap(({ messages }) => messages) }
  }

  async divergedAt(sha: string, branch: string): Promise<number> {
    const { mergeBase } = await this.connection.read(COMPARE, { sha, branch, per_page: 1 }, comparison)
    const commit = z.object({ committer: z.object({ date: time }) })
    return (await this.connection.read(`GET ${REPO}/git/commits/{mergeBase}`, { mergeBase }, commit)).committer.date
  }

  async #list<Found extends { readonly number: number }>(
    query: string,
    values: Params,
    node: z.ZodType<Found>,
  ): Promise<Found[]> {
    const queries = new Queries(this.connection, this.repo)
    const answer = z.object({ page: pageOf(node) })
    const items: Found[] = []
    let after: string | null = null
    do {
      const variables: Params = { ...values, after }
      const { page } = await queries.ask((size) => ({ query, variables: { ...variables, size } }), answer)
      items.push(...page.nodes)
      after = page.next
    } while (after !== null)
    // GitHub can list an item once for each label that matches.
    return onceEach(items)
  }
}
