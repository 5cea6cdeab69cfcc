import { z } from 'zod'
import { fullName } from '../../../core/item.js'
import type { CommitRange, HostedRanges } from '../../../core/range.js'
import type { ChangeSource } from '../../../core/source.js'
import { Batches } from '../../client/batches.js'
import { ISSUE_TYPE } from '../../client/optional-fields.js'
import { inRepository, type RepoConnection } from '../../client/repo-connection.js'
import { body, GHOST, labelNodes, names, nodesOf, oid, typeName, WHO, who } from '../../client/shapes.js'
import { fetchListing } from '../changes.js'
import { FileFetcher, type ReadOptions } from '../files.js'
import { fetchPaths } from '../paths.js'
import { fetchCommits, fetchRange } from './commits.js'
import { searchMergedPulls } from './merged-by.js'
import { withEditedMoves } from './moves.js'
import { compareTags, fetchTags } from './tags.js'
import { fetchTouchedPaths } from './touched.js'
import { fetchTreeChanges } from './trees.js'

const MAX_REFS = 2000

const TAGGED_COMMIT =
  'object(expression: $revision) { ...id ... on Tag { target { ...id ... on Tag { target { ...id } } } } }'
const REVISION = `${inRepository('Revision', '$revision: String!', TAGGED_COMMIT)} fragment id on Commit { oid }`

const id = z.object({ oid: z.string().optional() })
const revision = z.object({ object: id.extend({ target: id.extend({ target: id.optional() }).optional() }).nullable() })

const PULLS = {
  name: 'MergedPulls',
  type: 'Int!',
  field: 'pullRequest(number: $key) { ...pull }',
  fragment: `fragment pull on PullRequest {
    number title body mergedAt mergeCommit { oid } author ${WHO} authorAssociation labels(first: 100) { nodes { name } }
    closes: closingIssuesReferences(first: 10) { nodes { number ${ISSUE_TYPE} } }
  }`,
}

const pull = z.object({
  number: z.number(),
  title: z.string(),
  body,
  mergedAt: z.string().nullable(),
  author: who,
  authorAssociation: z.string(),
  mergeCommit: oid.nullable(),
  labels: labelNodes,
  closes: nodesOf(z.object({ issueType: typeName })).nullish(),
})

export function githubRanges(connection: RepoConnection): HostedRanges {
  const batches = new Batches(connection)

  async function changes(ends: CommitRange): Promise<ChangeSource> {
    // A comparison knows a file that was both moved and edited, but it stops at 300 and starts at the merge base.
    const listing = await fetchListing(connection, { baseSha: ends.from, headSha: ends.to }, undefined, {
      withCommits: false,
    })
    const isWhole = listing.mergeBase === ends.from && !listing.unlisted
    // Each has its own allowance of memory.
    const sourceOf = (files: ChangeSource['files']): ChangeSource => {
      const fetcher = new FileFetcher(connection, connection.repo)
      return {
        files,
        list: () => fetchPaths(connection, ends.to),
        read: (requests, options?: ReadOptions) =>
          fetcher.read(
            requests.map(({ side, path }) => ({ commit: side === 'base' ? ends.from : ends.to, path })),
            options,
          ),
      }
    }
    if (isWhole) return sourceOf(listing.files)
    return sourceOf(await withEditedMoves(sourceOf(await fetchTreeChanges(connection, ends))))
  }

  return {
    name: fullName(connection.repo),

    async resolve(name) {
      const { object } = await connection.queryRepository(REVISION, { revision: name }, revision)
      return object?.oid ?? object?.target?.oid ?? object?.target?.target?.oid
    },

    async refNames() {
      const list = (kind: string): Promise<string[]> =>
        connection.list(`GET /repos/{owner}/{repo}/${kind}`, {}, names, MAX_REFS)
      return [...(await list('tags')), ...(await list('branches'))]
    },

    commitsIn: (ends) => fetchRange(connection, batches, ends),
    commits: (shas) => fetchCommits(batches, shas),

    async mergedPulls(numbers) {
      const pulls = await batches.each(numbers, PULLS, pull)
      return pulls.flatMap(({ mergedAt, mergeCommit, author, authorAssociation, closes, ...text }) => {
        if (!mergedAt || !mergeCommit) return []
        const isByMember = ['OWNER', 'MEMBER', 'COLLABORATOR'].includes(authorAssociation)
        const known = author.login === GHOST.login ? undefined : { login: author.login }
        const issueTypes = (closes ?? []).flatMap(({ issueType }) => issueType ?? [])
        return [{ ...text, mergedAt, mergeCommit, author: known, isByMember, issueTypes }]
      })
    },

    pullsMergedBy: (authors) => searchMergedPulls(connection, authors),
    pathsOf: (landings, needsAll) => fetchTouchedPaths(connection, batches, landings, needsAll),
    changes,
    tags: () => fetchTags(connection),
    history: (ends) => ({
      tags: () => fetchTags(connection),
      compare: (tags) => compareTags(batches, tags, ends),
      changesSince: (from) => changes({ from, to: ends.to }),
    }),
  }
}
