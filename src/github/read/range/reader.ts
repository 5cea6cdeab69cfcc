import { z } from 'zod'
import { GitHubError } from '../../../core/errors.js'
import { fullName, type Repo } from '../../../core/item.js'
import type { AssociatedCommit, Ends, HostedRanges, MergedPull } from '../../../core/range.js'
import type { ChangeSource } from '../../../core/source.js'
import type { Connection } from '../../client/connection.js'
import { Queries } from '../../client/queries.js'
import { body, labelNames } from '../../client/shapes.js'
import { fetchListing } from '../changes.js'
import { FileFetcher } from '../files.js'
import { fetchPaths } from '../paths.js'
import { fetchCommits, fetchRange } from './commits.js'
import { withEditedMoves } from './moves.js'
import { fetchTreeChanges } from './trees.js'

const MAX_REFS = 2000

const REVISION = `query Revision($owner: String!, $name: String!, $revision: String!) {
  repository(owner: $owner, name: $name) {
    object(expression: $revision) { ...id ... on Tag { target { ...id ... on Tag { target { ...id } } } } }
  }
}
fragment id on Commit { oid }`

const id = z.object({ oid: z.string().optional() })
const revision = z.object({ object: id.extend({ target: id.extend({ target: id.optional() }).optional() }).nullable() })

const PULLS = {
  name: 'MergedPulls',
  type: 'Int!',
  field: 'pullRequest(number: $key) { ...pull }',
  fragment:
    'fragment pull on PullRequest { number title body merged mergeCommit { oid } labels(first: 100) { nodes { name } } }',
}

const pull = z.object({
  number: z.number(),
  title: z.string(),
  body,
  merged: z.boolean(),
  mergeCommit: z.object({ oid: z.string() }).nullable(),
  labels: z.object({ nodes: labelNames }),
})

export class GitHubRanges implements HostedRanges {
  readonly #queries: Queries

  constructor(
    private readonly connection: Connection,
    private readonly repo: Repo,
  ) {
    this.#queries = new Queries(connection, repo)
  }

  get name(): string {
    return fullName(this.repo)
  }

  async resolve(name: string): Promise<string | undefined> {
    const answer = z.object({ repository: revision.nullable() })
    const { repository } = await this.connection.query(REVISION, { ...this.repo, revision: name }, answer)
    if (!repository)
      throw new GitHubError(`there is no repository ${fullName(this.repo)}, or this token cannot see it`, 404)
    const { object } = repository
    return object?.oid ?? object?.target?.oid ?? object?.target?.target?.oid
  }

  async refNames(): Promise<string[]> {
    const names: string[] = []
    for (const list of ['tags', 'branches']) {
      const most = names.length + MAX_REFS
      const pages = this.connection.pages(
        `GET /repos/{owner}/{repo}/${list}`,
        {},
        z.array(z.object({ name: z.string() })),
      )
      for await (const page of pages) if (names.push(...page.map(({ name }) => name)) >= most) break
    }
    return names
  }

  commitsIn(ends: Ends): Promise<AssociatedCommit[]> {
    return fetchRange(this.connection, this.#queries, ends)
  }

  commits(shas: readonly string[]): Promise<AssociatedCommit[]> {
    return fetchCommits(this.#queries, shas)
  }

  async mergedPulls(numbers: readonly number[]): Promise<MergedPull[]> {
    const pulls = await this.#queries.each(numbers, PULLS, pull)
    return pulls.flatMap(({ merged, mergeCommit, labels, ...text }) =>
      merged && mergeCommit ? [{ ...text, labels: labels.nodes, mergeCommit: mergeCommit.oid }] : [],
    )
  }

  async changes(ends: Ends): Promise<ChangeSource> {
    // A comparison knows a file that was both moved and edited, but it stops at 300 and starts at the merge base.
    const listing = await fetchListing(this.connection, { baseSha: ends.from, headSha: ends.to }, undefined)
    const isWhole = listing.mergeBase === ends.from && !listing.unlisted
    // Each has its own allowance of memory.
    const sourceOf = (files: ChangeSource['files']): ChangeSource => {
      const fetcher = new FileFetcher(this.connection, this.repo)
      return {
        files,
        list: () => fetchPaths(this.connection, ends.to),
        read: (requests) =>
          fetcher.read(requests.map(({ side, path }) => ({ commit: side === 'base' ? ends.from : ends.to, path }))),
      }
    }
    if (isWhole) return sourceOf(listing.files)
    return sourceOf(await withEditedMoves(sourceOf(await fetchTreeChanges(this.connection, ends))))
  }
}
