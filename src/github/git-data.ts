import { z } from 'zod'
import type { Signature } from '../core/cherry-pick.js'
import { GitHubError, ifNotFound } from '../core/errors.js'
import type { Connection } from './client/connection.js'
import { sha } from './client/shapes.js'

const REPO = '/repos/{owner}/{repo}'

export const signature = z.object({ name: z.string(), email: z.string(), date: z.string() })

const gitCommit = z.object({
  sha: z.string(),
  tree: sha,
  parents: z.array(sha),
  author: signature,
  committer: signature,
  message: z.string(),
  verification: z.object({ verified: z.boolean() }).optional(),
})
const mergeCommit = z
  .object({ sha: z.string(), parents: z.array(sha), commit: z.object({ tree: sha }) })
  .transform(({ commit, ...rest }) => ({ ...rest, ...commit }))

export type GitCommit = z.output<typeof gitCommit>

interface NewCommit extends Pick<GitCommit, 'tree' | 'parents' | 'message'> {
  readonly author?: Signature
  readonly committer?: Omit<Signature, 'date'>
}

/** Branches and commits, without a clone. It can create and delete a branch, but never force one. */
export class GitData {
  /** Whether GitHub has taken a commit, which shows that the token may write contents. */
  hasWritten = false
  /** Whether it has signed one. It signs a bot's commits that name no author or committer, unless that is turned off. */
  hasSigned = false

  constructor(private readonly connection: Connection) {}

  tipOf(branch: string): Promise<string | undefined> {
    const tip = z.object({ object: sha }).transform(({ object }) => object)
    return this.connection.read(`GET ${REPO}/git/ref/heads/{branch}`, { branch }, tip).catch(ifNotFound(undefined))
  }

  async commitAt(branch: string): Promise<GitCommit | undefined> {
    const tip = await this.tipOf(branch)
    return tip === undefined ? undefined : this.connection.read(`GET ${REPO}/git/commits/{tip}`, { tip }, gitCommit)
  }

  /** Safe to repeat: a commit that no branch points to is seen by nobody. */
  async commit(commit: NewCommit): Promise<GitCommit> {
    const written = await this.connection.write(`POST ${REPO}/git/commits`, { ...commit }, gitCommit)
    this.hasWritten = true
    this.hasSigned ||= written.verification?.verified === true
    return written
  }

  async createBranch(branch: string, tip: string): Promise<void> {
    await this.connection.write(`POST ${REPO}/git/refs`, { ref: `refs/heads/${branch}`, sha: tip }, z.unknown(), {
      findLanded: async () => (await this.tipOf(branch)) === tip || undefined,
    })
  }

  async deleteBranch(branch: string): Promise<void> {
    await this.connection.write(`DELETE ${REPO}/git/refs/heads/{branch}`, { branch }, z.unknown(), {
      findLanded: async () => (await this.tipOf(branch)) === undefined || undefined,
    })
  }

  /** The branch's new tip, or undefined for a conflict. */
  async merge(base: string, head: string, message: string): Promise<z.output<typeof mergeCommit> | undefined> {
    try {
      // An empty answer means that it is merged already, by a request whose answer was lost.
      const answer = z.union([mergeCommit, z.literal('').optional()])
      const merged = await this.connection.write(`POST ${REPO}/merges`, { base, head, commit_message: message }, answer)
      const tip = merged || (await this.commitAt(base))
      if (!tip) throw new GitHubError(`the branch ${base} was deleted in the meantime`, 404)
      return tip
    } catch (error) {
      if (error instanceof GitHubError && error.status === 409 && /conflict/i.test(error.message)) return undefined
      throw error
    }
  }
}
