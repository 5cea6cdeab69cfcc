import { z } from 'zod'
import type { DraftFields, DraftReleases, HostedRelease } from '../../core/drafts.js'
import { ifNotFound, OutdatedError } from '../../core/errors.js'
import type { Params } from '../client/connection.js'
import { noSuchRepository } from '../client/failures.js'
import { inRepository, type RepoConnection } from '../client/repo-connection.js'
import { actor, body, oid, time } from '../client/shapes.js'

const RELEASES = '/repos/{owner}/{repo}/releases'
/** GitHub lists no more. */
const MAX_LISTED = 1000

const release = z
  .object({
    id: z.number(),
    tag_name: z.string(),
    target_commitish: z.string(),
    name: body,
    body,
    draft: z.boolean(),
    prerelease: z.boolean(),
    author: actor,
    html_url: z.string(),
  })
  .transform(
    (found): HostedRelease => ({
      id: found.id,
      tag: found.tag_name,
      target: found.target_commitish,
      name: found.name,
      body: found.body,
      isDraft: found.draft,
      isPrerelease: found.prerelease,
      author: found.author.login,
      url: found.html_url,
    }),
  )

const IDENTITY = `query Identity($owner: String!, $name: String!) {
  viewer { login }
  repository(owner: $owner, name: $name) { defaultBranchRef { name } }
}`
const trunk = z.object({ defaultBranchRef: z.object({ name: z.string() }).nullable() })
const identity = z.object({ viewer: z.object({ login: z.string() }), repository: trunk.nullable() })

const MERGES = inRepository(
  'RecentMerges',
  '',
  `defaultBranchRef { name }
  pullRequests(states: MERGED, first: 100, orderBy: { field: UPDATED_AT, direction: DESC }) {
    nodes { number baseRefName closedAt mergeCommit { oid } }
  }`,
)
const merge = z.object({ number: z.number(), baseRefName: z.string(), closedAt: time, mergeCommit: oid.nullable() })
const merges = trunk.extend({
  pullRequests: z.object({ nodes: z.array(merge.nullable()) }),
})

/** An update without `tag_name` loses the tag, and without `legacy` a patch of an old line would become Latest. */
function paramsOf({ tag, target, name, body: text, isPrerelease }: DraftFields): Params {
  return { tag_name: tag, target_commitish: target, name, body: text, prerelease: isPrerelease, make_latest: 'legacy' }
}

export function draftReleases(connection: RepoConnection): DraftReleases {
  const list: DraftReleases['list'] = (enough = MAX_LISTED) =>
    connection.list(`GET ${RELEASES}`, {}, z.array(release), enough)
  const get: DraftReleases['get'] = (id) =>
    connection.read(`GET ${RELEASES}/{id}`, { id }, release).catch(ifNotFound(undefined))

  return {
    list,
    get,

    async identify() {
      const { viewer, repository } = await connection.query(IDENTITY, { ...connection.repo }, identity)
      if (!repository) throw noSuchRepository(connection.repo)
      return { self: viewer.login, defaultBranch: repository.defaultBranchRef?.name }
    },

    async mergesSince(since) {
      const { defaultBranchRef, pullRequests } = await connection.queryRepository(MERGES, {}, merges)
      const recent = pullRequests.nodes.flatMap((pull) =>
        pull?.mergeCommit && pull.closedAt >= since
          ? [{ branch: pull.baseRefName, pull: pull.number, commit: pull.mergeCommit }]
          : [],
      )
      return { defaultBranch: defaultBranchRef?.name, merges: recent }
    },

    create: (fields) =>
      connection.write(`POST ${RELEASES}`, { ...paramsOf(fields), draft: true }, release, {
        findLanded: async () => (await list(1)).find((each) => each.isDraft && each.body.trim() === fields.body.trim()),
      }),

    update: (id, fields) =>
      connection.write(`PATCH ${RELEASES}/{id}`, { id, ...paramsOf(fields) }, release, {
        // It is not simply sent again, since the draft may be published or edited during the wait.
        async findLanded() {
          const now = await get(id)
          if (now?.body.trim() === fields.body.trim()) return now
          throw new OutdatedError('GitHub did not take the update of the draft')
        },
      }),

    async delete(id) {
      await connection.write(`DELETE ${RELEASES}/{id}`, { id }, z.unknown()).catch(ifNotFound(undefined))
    },
  }
}
