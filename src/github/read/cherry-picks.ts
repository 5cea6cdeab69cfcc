import { z } from 'zod'
import type { CherryPickReader, Commit } from '../../core/cherry-pick.js'
import type { RepoConnection } from '../client/repo-connection.js'
import { names, sha } from '../client/shapes.js'
import { GitData, signature } from '../git-data.js'
import { fetchPullPosts } from './posts.js'

const REPO = '/repos/{owner}/{repo}'
const MAX_BRANCHES = 1000

const commit = z
  .object({ sha: z.string(), parents: z.array(sha), commit: z.object({ author: signature, message: z.string() }) })
  .transform(({ commit, ...ids }): Commit => ({ ...commit, ...ids }))

const mergedPull = z.object({ merge_commit_sha: z.string(), head: z.object({ sha: z.string() }) })

export function cherryPickReader(connection: RepoConnection): CherryPickReader {
  return {
    posts: (number) => fetchPullPosts(connection, number),
    hasBranch: async (name) => (await new GitData(connection).tipOf(name)) !== undefined,
    branchNames: () => connection.list(`GET ${REPO}/branches`, {}, names, MAX_BRANCHES),

    async mergeOf(number) {
      const { merge_commit_sha: sha, head } = await connection.read(
        `GET ${REPO}/pulls/{number}`,
        { number },
        mergedPull,
      )
      // GitHub rebases at most a hundred commits.
      const history = await connection.read(`GET ${REPO}/commits`, { sha, per_page: 100 }, z.tuple([commit], commit))
      const [base, merged] = history[0].parents
      // A pull request's own list can still hold commits that reached the base by another one.
      const commits = merged
        ? await connection.read(
            `GET ${REPO}/compare/{base}...{head}`,
            { base, head: head.sha, per_page: 100 },
            z.object({ commits: z.array(commit) }).transform((comparison) => comparison.commits),
          )
        : await connection.list(`GET ${REPO}/pulls/{number}/commits`, { number }, z.array(commit))
      return { commit: history[0], history, headSha: head.sha, commits }
    },
  }
}
