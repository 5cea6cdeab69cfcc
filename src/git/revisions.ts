import { messageOf, UsageError } from '../core/errors.js'
import type { Git } from './git.js'

export interface Branch {
  readonly name: string
  readonly commit: string
}

/** The only place where a user's revision reaches git. Everything else is given the commit's id. */
export async function resolveCommit(git: Git, revision: string): Promise<string> {
  const commit = await findCommit(git, revision)
  if (!commit) throw new UsageError(`there is no commit "${revision}" in this repository`)
  return commit
}

export async function findCommit(git: Git, revision: string): Promise<string | undefined> {
  const args = ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]
  const id = await git.lookUp(args).catch((error: unknown) => {
    // Git dies outright on some revisions, such as `@{upstream}` where there is none.
    throw new UsageError(`there is no commit "${revision}" in this repository: ${messageOf(error)}`)
  })
  // `^main` verifies too, as "not main".
  return id !== undefined && /^[0-9a-f]+$/.test(id) ? id : undefined
}

export async function mergeBase(git: Git, base: string, head: string): Promise<string> {
  const commit = await git.lookUp(['merge-base', base, head])
  if (commit) return commit
  const hint = git.isShallow ? ' in this shallow clone: run `git fetch --unshallow`' : ''
  throw new UsageError(`the base and the head have no common ancestor${hint}`)
}

/** The remote's default branch, as of the last fetch. A bare repository with no such record stands for the remote. */
export async function defaultBranch(git: Git): Promise<Branch | undefined> {
  const remotes = await git.records(['remote'])
  const remote = remotes.length === 1 ? remotes[0] : 'origin'
  const prefix = `refs/remotes/${remote}/`
  const pointer =
    (await git.lookUp(['symbolic-ref', '--quiet', `${prefix}HEAD`])) ??
    (git.isBare ? await git.lookUp(['symbolic-ref', '--quiet', 'HEAD']) : undefined)

  // A checkout made by `git fetch`, as in most CI, has no record of which branch is the default.
  for (const ref of [pointer, `${prefix}main`, `${prefix}master`].filter((ref) => ref !== undefined)) {
    const commit = await findCommit(git, ref)
    if (commit) return { name: ref.replace(prefix, '').replace(/^refs\/heads\//, ''), commit }
  }
  return undefined
}

/** The branch that a revision such as `HEAD` or `origin/main` stands for. */
export async function branchOf(git: Git, revision: string): Promise<string | undefined> {
  const args = ['rev-parse', '--verify', '--quiet', '--symbolic-full-name', '--end-of-options', revision]
  return /^refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec((await git.lookUp(args)) ?? '')?.[1]
}
