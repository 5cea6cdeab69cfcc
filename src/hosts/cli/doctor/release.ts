import type { Config } from '../../../config/schema.js'
import { ifRefused } from '../../../core/errors.js'
import type { Reader } from '../../../core/repository.js'
import { releasesBySeries } from '../../../core/tags.js'
import { anyOf } from '../../../core/text.js'
import { packagesOf } from '../../../features/release/packages.js'
import type { RepoConnection } from '../../../github/client/repo-connection.js'
import { fetchDefaultBranchFile } from '../../../github/read/settings.js'
import { lacksForDrafts, WORKFLOW_PATHS } from '../../../init/workflow.js'
import { FormatError } from '../../../policy/formats/format-error.js'
import { type Diagnosis, ok, problem, skipped, warning } from './diagnosis.js'

/** The installation's permissions, when it is an App that asks. */
export type Granted = Readonly<Record<string, string | undefined>>

export async function diagnoseDraft(
  { release }: Config,
  connection: RepoConnection,
  granted: Granted | undefined,
): Promise<Diagnosis[]> {
  if (!release?.draft) return []
  if (granted?.contents === 'write') return [ok('release', 'The App may write draft releases.')]
  if (granted) {
    const fix = "Set Contents to read and write in the App's permissions, and accept that for the installation."
    return [problem('release', 'release.draft needs the permission contents (write), which the App lacks.', fix)]
  }
  for (const path of WORKFLOW_PATHS) {
    const text = await fetchDefaultBranchFile(connection, path).catch(ifRefused(undefined))
    const lacking = typeof text === 'string' ? lacksIn(text) : undefined
    if (lacking?.length === 0) return [ok('release', `${path} may write draft releases.`)]
    if (lacking) {
      const message = `release.draft needs ${lacking.join(' and ')}, which ${path} lacks.`
      return [problem('release', message, 'Add that to the workflow on the default branch.')]
    }
  }
  return [skipped('release', 'release.draft needs contents (write). To check that an App has it, set APP_ID.')]
}

function lacksIn(workflow: string): string[] | undefined {
  try {
    return lacksForDrafts(workflow)
  } catch (error) {
    if (error instanceof FormatError) return undefined
    throw error
  }
}

/** A mistyped pattern would start the package again at 0.1.0. */
export async function diagnosePackages(config: Config, { ranges }: Reader): Promise<Diagnosis[]> {
  const packages = packagesOf(config)
  if (packages.length === 0) return []
  const releases = releasesBySeries(await ranges.tags())
  const untagged = packages.filter(({ series }) => !releases.has(series)).map(({ name }) => name)
  if (untagged.length === 0) return [ok('release', 'Each package has a tag that fits its pattern.')]
  const fix = 'Correct "tag" in release.packages, unless the package has never been released.'
  return [warning('release', `No tag fits the pattern of ${anyOf(untagged)}, so it would start at 0.1.0.`, fix)]
}
