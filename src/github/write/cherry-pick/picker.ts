import { z } from 'zod'
import { sameLogin } from '../../../core/actor.js'
import type { CherryPickEffect, PickOutcome, PickStep } from '../../../core/cherry-pick.js'
import { GitHubError } from '../../../core/errors.js'
import type { Item } from '../../../core/item.js'
import type { RepoConnection } from '../../client/repo-connection.js'
import * as shapes from '../../client/shapes.js'
import { type GitCommit, GitData } from '../../git-data.js'
import { type AppliedStep, Scratch } from './scratch.js'

const PULLS = '/repos/{owner}/{repo}/pulls'

/** One that was closed unmerged does not stand in the way of another try. */
const isOpenOrMerged = ({ state }: Item): boolean => state !== 'closed'

/** Who commits what GitHub signs. */
const GITHUB = /^GitHub( Enterprise)?$/
const SOURCE_LINE = '(cherry picked from commit '

const lastLine = (message: string): string | undefined => message.trim().split('\n').at(-1)

/** A signed commit must be the bot's own, so its author is credited among the trailers that end the message. */
function withCoAuthor({ message, author }: PickStep): string {
  const credit = `Co-authored-by: ${author.name} <${author.email}>`
  const lines = message.split('\n')
  if (lines.includes(credit)) return message
  return lines.toSpliced(lines.findLastIndex((line) => !line.startsWith(SOURCE_LINE)) + 1, 0, credit).join('\n')
}

/**
 * Carries out one cherry-pick. The scratch branch, the finished branch and the pull request come in that order, each
 * after the one before is done with, so what is there tells a later attempt where to resume.
 */
export class Picker {
  readonly #git: GitData

  constructor(
    private readonly connection: RepoConnection,
    private readonly pick: CherryPickEffect,
  ) {
    this.#git = new GitData(connection)
  }

  async run(): Promise<PickOutcome> {
    try {
      return await this.#resume()
    } catch (error) {
      if (!(error instanceof GitHubError) || error.isTransient) throw error
      if (/not permitted to create/i.test(error.message)) return { kind: 'forbidden', lacks: 'pull-creation' }
      if (/`workflows?` (permission|scope)/i.test(error.message)) return { kind: 'forbidden', lacks: 'workflows' }
      throw error
    }
  }

  async #resume(): Promise<PickOutcome> {
    const pulls = await this.#listPulls()
    const pull = pulls.find(isOpenOrMerged)
    if (pull) return { kind: 'pull', pull }

    const { branch } = this.pick
    const tip = await this.#git.commitAt(branch)
    if (tip && !this.#isOurs(tip)) return { kind: 'taken', branch }
    // A closed pull request's branch was made for the target as it was then.
    const isBuilt = tip !== undefined && pulls.length === 0
    const failure = isBuilt ? undefined : await this.#build(tip).catch((error: unknown) => this.#asForbidden(error))
    return failure ?? { kind: 'pull', pull: await this.#open() }
  }

  /** GitHub words both refusals alike, but a commit needs only contents. */
  #asForbidden(error: unknown): PickOutcome {
    if (!(error instanceof GitHubError && error.status === 403 && /not accessible/i.test(error.message))) throw error
    return { kind: 'forbidden', lacks: this.#git.hasWritten ? 'workflows' : 'contents' }
  }

  /** Whoever pushes, amends or rebases becomes the committer. */
  #isOurs({ author, committer, message }: GitCommit): boolean {
    const { committer: ours, self, attempts } = this.pick
    const isStep = attempts.flat().some((step) => lastLine(step.message) === lastLine(message))
    const isSigned = sameLogin(author.name, self) && GITHUB.test(committer.name)
    return isStep && (isSigned || (committer.name === ours.name && committer.email === ours.email))
  }

  /** Creates the finished branch, or resolves with why not. */
  async #build(outdated: GitCommit | undefined): Promise<PickOutcome | undefined> {
    const { target, attempts, branch } = this.pick
    if (outdated) await this.#git.deleteBranch(branch)
    const scratch = new Scratch(this.#git, this.pick.scratch)
    const taken = { kind: 'taken', branch: this.pick.scratch } as const
    if (!(await scratch.clear())) return taken
    const base = await this.#git.commitAt(target)
    if (!base) throw new GitHubError(`the branch ${target} was deleted in the meantime`, 404)

    for (const series of attempts) {
      const applied = await scratch.apply(series, base.tree)
      if (applied === 'conflict') continue
      if (applied === 'taken') return taken
      if ((applied.at(-1)?.tree ?? base.tree) === base.tree) return { kind: 'empty' }
      await this.#publish(applied, base.sha)
      return undefined
    }
    return { kind: 'conflict' }
  }

  async #publish(applied: readonly AppliedStep[], base: string): Promise<void> {
    const { branch, committer } = this.pick
    let tip = base
    for (const step of applied) {
      const { tree, author, message } = step
      // The scratch commit has shown whether GitHub signs for this token.
      const credited = this.#git.hasSigned ? { message: withCoAuthor(step) } : { author, committer, message }
      tip = (await this.#git.commit({ tree, parents: [tip], ...credited })).sha
    }
    await this.#git.createBranch(branch, tip)
  }

  async #open(): Promise<Item> {
    const { branch: head, target: base, title, body } = this.pick
    try {
      const findLanded = (): Promise<Item | undefined> => this.#findPull()
      return await this.connection.write(`POST ${PULLS}`, { head, base, title, body }, shapes.item, { findLanded })
    } catch (error) {
      if (!(error instanceof GitHubError) || error.isTransient) throw error
      const pull = await this.#findPull()
      if (pull) return pull
      const tip = await this.#git.commitAt(head)
      if (tip && this.#isOurs(tip)) await this.#git.deleteBranch(head)
      throw error
    }
  }

  async #findPull(): Promise<Item | undefined> {
    return (await this.#listPulls()).find(isOpenOrMerged)
  }

  #listPulls(): Promise<Item[]> {
    const filter = { head: `${this.connection.repo.owner}:${this.pick.branch}`, state: 'all' }
    return this.connection.list(`GET ${PULLS}`, filter, z.array(shapes.item))
  }
}
