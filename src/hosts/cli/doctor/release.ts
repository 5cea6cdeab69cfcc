import type { Config } from '../../../config/schema.js'
import type { Reader } from '../../../core/repository.js'
import { releasesBySeries } from '../../../core/tags.js'
import { anyOf } from '../../../core/text.js'
import { packagesOf } from '../../../features/release/packages.js'
import type { RepoConnection } from '../../../github/client/repo-connection.js'
import { lacksForDrafts } from '../../../init/workflow.js'
import { type Diagnosis, ok, problem, skipped, warning } from './diagnosis.js'
import { readWorkflow } from './workflow-file.js'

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
  const workflow = await readWorkflow(connection, lacksForDrafts)
  if (!workflow)
    return [skipped('release', 'release.draft needs contents (write). To check that an App has it, set APP_ID.')]
  const { path, found: lacking } = workflow
  if (lacking.length === 0) return [ok('release', `${path} may write draft releases.`)]
  const message = `release.draft needs ${lacking.join(' and ')}, which ${path} lacks.`
  return [problem('release', message, 'Add that to the workflow on the default branch.')]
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
