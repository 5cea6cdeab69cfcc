import type { Config } from '../../../config/schema.js'
import { ifRefused } from '../../../core/errors.js'
import type { RepoConnection } from '../../../github/client/repo-connection.js'
import { fetchDefaultBranchFile } from '../../../github/read/settings.js'
import { triggersOf, WORKFLOW_PATHS } from '../../../init/workflow.js'
import { FormatError } from '../../../policy/formats/format-error.js'
import { type Diagnosis, ok, skipped, warning } from './diagnosis.js'

/** `events` are the installation's, when it is an App that asks. */
export async function diagnoseNotify(
  { release }: Config,
  connection: RepoConnection,
  events: readonly string[] | undefined,
): Promise<Diagnosis[]> {
  if (!release?.notify) return []
  if (events) return [diagnose('the App', events, "Subscribe to Release in the App's permissions and events.")]
  for (const path of WORKFLOW_PATHS) {
    const text = await fetchDefaultBranchFile(connection, path).catch(ifRefused(undefined))
    if (typeof text !== 'string') continue
    try {
      return [diagnose(path, triggersOf(text), 'Add "release: { types: [published, released] }" under "on".')]
    } catch (error) {
      if (!(error instanceof FormatError)) throw error
    }
  }
  return [skipped('release', 'release.notify needs the event release. To check that an App has it, set APP_ID.')]
}

function diagnose(who: string, events: readonly string[], fix: string): Diagnosis {
  if (events.includes('release')) return ok('release', `release.notify needs the event release, and ${who} has it.`)
  const message = `release.notify needs the event release, which ${who} lacks, so comments wait for the hourly run.`
  return warning('release', message, fix)
}
