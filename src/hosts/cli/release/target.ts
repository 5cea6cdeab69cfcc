import type { ConfigResult } from '../../../config/parse.js'
import type { BulkRepository } from '../../../core/backlog.js'
import { UsageError } from '../../../core/errors.js'
import type { Ranges } from '../../../core/range.js'
import { loadConfig } from '../../../engine/config.js'
import type { ReleaseRequest, Revision } from '../../../features/release/proposal.js'
import { Git } from '../../../git/git.js'
import { gitRanges } from '../../../git/ranges.js'
import { branchOf, defaultBranch } from '../../../git/revisions.js'
import type { Environment } from '../../shared/environment.js'
import { committedConfig } from '../config-file.js'
import { resolveRevision } from '../revision.js'

interface Flags {
  readonly C?: string
  readonly from?: string
  readonly to?: string
  readonly apply?: true
}

/** What is to be released, on GitHub or in a clone. */
export interface Target extends Pick<ReleaseRequest, 'from' | 'to' | 'branch' | 'isReplay'> {
  readonly ranges: Ranges
  readonly loadConfig: () => Promise<ConfigResult>
  readonly hosted?: { readonly repository: BulkRepository; readonly self: string }
}

export async function openTarget(name: string | undefined, flags: Flags, env: Environment): Promise<Target> {
  if (name !== undefined && flags.C === undefined) return onGitHub(name, flags, env)
  if (name === undefined && flags.C !== undefined) return inClone(flags.C, flags, env)
  throw new UsageError(`give either OWNER/REPO or -C DIR${name === undefined ? '' : ', not both'}`)
}

async function revision(ranges: Target['ranges'], name: string): Promise<Revision> {
  return { name, commit: await resolveRevision(ranges, name) }
}

async function onGitHub(name: string, flags: Flags, env: Environment): Promise<Target> {
  const { openRepository } = await import('../../shared/repository.js')
  const repository = openRepository(name, env)
  const { ranges } = repository.reader
  const { self, defaultBranch: trunk } = await repository.drafts.identify()
  if (trunk === undefined) throw new UsageError(`${name} has no commits, so there is nothing to release`)
  const asked = flags.to === undefined || flags.to === 'HEAD' ? trunk : flags.to.replace(/^refs\/heads\//, '')
  // `main~1` resolves under refs/heads too.
  const head = /[~^@]/.test(asked) && asked !== trunk ? undefined : await ranges.resolve(`refs/heads/${asked}`)
  const to = head ? { name: `refs/heads/${asked}`, commit: head } : await revision(ranges, asked)
  if (flags.apply && !head) {
    const { commit } = await revision(ranges, `refs/heads/${trunk}`)
    if ((await ranges.commitsIn({ from: commit, to: to.commit })).length > 0) {
      throw new UsageError(`a draft belongs to a branch, and ${asked} is not on ${trunk}: give its branch to --to`)
    }
  }
  return {
    ranges,
    from: flags.from === undefined ? undefined : await revision(ranges, flags.from),
    to,
    branch: head ? asked : trunk,
    isReplay: !head,
    loadConfig: () => loadConfig(repository.reader),
    hosted: { repository, self },
  }
}

async function inClone(directory: string, { from, to: asked = 'HEAD' }: Flags, env: Environment): Promise<Target> {
  const git = await Git.open(directory)
  const ranges = gitRanges(git)
  if (await ranges.isShallow()) {
    throw new UsageError('this clone is shallow, so it may lack the last release: run `git fetch --unshallow --tags`')
  }
  const [to, trunk] = await Promise.all([revision(ranges, asked), defaultBranch(git)])
  const branch = await branchOf(git, asked)
  return {
    ranges,
    from: from === undefined ? undefined : await revision(ranges, from),
    to,
    branch: branch ?? trunk?.name ?? asked,
    isReplay: branch === undefined && asked !== 'HEAD',
    loadConfig: () => committedConfig(git, [trunk?.commit ?? to.commit, to.commit], env),
  }
}
