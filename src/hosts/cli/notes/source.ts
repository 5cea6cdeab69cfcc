import type { ConfigResult } from '../../../config/parse.js'
import { UsageError } from '../../../core/errors.js'
import type { LabelNames } from '../../../core/label-names.js'
import type { CloneRanges, CommitRange, HostedRanges } from '../../../core/range.js'
import { loadConfig } from '../../../engine/config.js'
import type { Landed } from '../../../features/release-notes/changelog/change.js'
import { landedInClone } from '../../../features/release-notes/changelog/from-clone.js'
import { landedOnGitHub } from '../../../features/release-notes/changelog/from-github.js'
import { Git } from '../../../git/git.js'
import { gitRanges } from '../../../git/ranges.js'
import { branchOf, defaultBranch } from '../../../git/revisions.js'
import type { Environment } from '../../shared/environment.js'
import { committedConfig } from '../config-file.js'

/** GitHub or a clone. */
export interface NotesSource {
  readonly ranges: CloneRanges | HostedRanges
  config(ends: CommitRange): Promise<ConfigResult>
  landed(ends: CommitRange, names: LabelNames): Promise<Landed>
  /** The branch whose compatibility settings hold for a revision. */
  branchOf(revision: string): Promise<string>
}

export async function openSource(
  name: string | undefined,
  directory: string | undefined,
  env: Environment,
): Promise<NotesSource> {
  if (name !== undefined && directory === undefined) return onGitHub(name, env)
  if (name === undefined && directory !== undefined) return inClone(directory)
  throw new UsageError(`give either OWNER/REPO or -C DIR${name === undefined ? '' : ', not both'}`)
}

async function onGitHub(name: string, env: Environment): Promise<NotesSource> {
  const { openRepository } = await import('../../shared/repository.js')
  const { reader } = openRepository(name, env)
  const { ranges } = reader
  return {
    ranges,
    config: () => loadConfig(reader),
    landed: (ends, names) => landedOnGitHub(ranges, ends, names),
    branchOf: async (revision) => revision.replace(/^refs\/heads\//, ''),
  }
}

async function inClone(directory: string): Promise<NotesSource> {
  const git = await Git.open(directory)
  const ranges = gitRanges(git)
  return {
    ranges,
    config: async ({ from }) => committedConfig(git, [(await defaultBranch(git))?.commit ?? from, from]),
    landed: (ends, names) => landedInClone(ranges, ends, names),
    branchOf: async (revision) => (await branchOf(git, revision)) ?? revision,
  }
}
