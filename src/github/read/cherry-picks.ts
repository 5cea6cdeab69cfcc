import { z } from 'zod'
import type { CherryPickReader, Commit, Merge, PullPost } from '../../core/cherry-pick.js'
import type { Repo } from '../../core/item.js'
import type { Connection } from '../client/connection.js'
import { GitData, signature } from '../git-data.js'
import { fetchPullPosts } from './posts.js'

const REPO = '/repos/{owner}/{repo}'
const MAX_BRANCHES = 1000

const commit = z
  .object({
    sha: z.string(),
    parents: z.array(z.object({ sha: z.string() })),
    commit: z.object({ author: signature, message: z.string() }),
  })
  .transform((raw): Commit => ({ ...raw.commit, sha: raw.sha, parents: raw.parents.map(({ sha }) => sha) }))

const mergedPull = z.object({ merge_commit_sha: z.string(), head: z.object({ sha: z.string() }) })

export class GitHubCherryPickReader implements CherryPickReader {
  constructor(
    private readonly connection: Connection,
    private readonly repo: Repo,
  ) {}

  posts(number: number): Promise<PullPost[]> {
    return fetchPullPosts(this.connection, this.repo, number)
  }

  async hasBranch(name: string): Promise<boolean> {
    return (await new GitData(this.connection).tipOf(name)) !== undefined
  }

  async branchNames(): Promise<string[]> {
    const names: string[] = []
    for await (const page of this.connection.pages(
      `GET ${REPO}/branches`,
      {},
      z.array(z.object({ name: z.string() })),
    )) {
      if (names.push(...page.map(({ name }) => name)) >= MAX_BRANCHES) break
    }
    return names
  }

  async mergeOf(number: number): Promise<Merge> {
    const { connection } = this
    const { merge_commit_sha: sha, head } = await connection.read(`GET ${REPO}/pulls/{number}`, { number }, mergedPull)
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
  }
}
