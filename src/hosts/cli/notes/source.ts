import type { ConfigResult } from '../../../config/parse.js'
import { UsageError } from '../../../core/errors.js'
import type { OpenRange, Ranges } from '../../../core/range.js'
import { loadConfig } from '../../../engine/config.js'
import { Git } from '../../../git/git.js'
import { gitRanges } from '../../../git/ranges.js'
import { branchOf, defaultBranch } from '../../../git/revisions.js'
import type { Environment } from '../../shared/environment.js'
import { committedConfig } from '../config-file.js'

/** GitHub or a clone. */
export interface NotesSource {
  readonly ranges: Ranges
  config(ends: OpenRange): Promise<ConfigResult>
  /** The branch whose compatibility settings hold for a revision. */
  branchOf(revision: string): Promise<string>
}

export async function openSource(
  name: string | undefined,
  directory: string | undefined,
  env: Environment,
): Promise<NotesSource> {
  if (name !== undefined && directory === undefined) return onGitHub(name, env)
  if (name === undefined && directory !== undefined) return inClone(directory, env)
  throw new UsageError(`give either OWNER/REPO or -C DIR${name === undefined ? '' : ', not both'}`)
}

async function onGitHub(name: string, env: Environment): Promise<NotesSource> {
  const { openRepository } = await import('../../shared/repository.js')
  const { reader } = openRepository(name, env)
  const { ranges } = reader
  return {
    ranges,
    config: () => loadConfig(reader),
    branchOf: async (revision) => revision.replace(/^refs\/heads\//, ''),
  }
}

async function inClone(directory: string, env: Environment): Promise<NotesSource> {
  const git = await Git.open(directory)
  const ranges = gitRanges(git)
  return {
    ranges,
    config: async ({ to, from = to }) => committedConfig(git, [(await defaultBranch(git))?.commit ?? from, from], env),
    branchOf: async (revision) => (await branchOf(git, revision)) ?? revision,
  }
}
