import type { Config } from '../../../config/schema.js'
import type { RepoConnection } from '../../../github/client/repo-connection.js'
import { triggersOf } from '../../../init/workflow.js'
import { type Diagnosis, ok, skipped, warning } from './diagnosis.js'
import { readWorkflow } from './workflow-file.js'

/** `events` are the installation's, when it is an App that asks. */
export async function diagnoseNotify(
  { release }: Config,
  connection: RepoConnection,
  events: readonly string[] | undefined,
): Promise<Diagnosis[]> {
  if (!release?.notify) return []
  if (events) return [diagnose('the App', events, "Subscribe to Release in the App's permissions and events.")]
  const workflow = await readWorkflow(connection, triggersOf)
  if (workflow)
    return [diagnose(workflow.path, workflow.found, 'Add "release: { types: [published, released] }" under "on".')]
  return [skipped('release', 'release.notify needs the event release. To check that an App has it, set APP_ID.')]
}

function diagnose(who: string, events: readonly string[], fix: string): Diagnosis {
  if (events.includes('release')) return ok('release', `release.notify needs the event release, and ${who} has it.`)
  const message = `release.notify needs the event release, which ${who} lacks, so comments wait for the hourly run.`
  return warning('release', message, fix)
}
