import type { Config } from '../../../config/schema.js'
import { ifDenied } from '../../../core/errors.js'
import { allOf } from '../../../core/text.js'
import type { Installation } from '../../../github/app/registration.js'
import type { RepoConnection } from '../../../github/client/repo-connection.js'
import { fetchMergeSettings } from '../../../github/read/settings.js'
import { type Diagnosis, ok, problem, skipped, warning } from './diagnosis.js'

/** Whether Plimsoll could merge. `installation` is undefined for a token, which does not say what it may do. */
export async function diagnoseMerging(
  connection: RepoConnection,
  { merge }: Config,
  installation: Installation | undefined,
): Promise<Diagnosis[]> {
  if (!merge.enabled) return []
  const settings = await fetchMergeSettings(connection).catch(ifDenied(undefined))
  const found = installation ? diagnoseGrants(installation) : [skipped('merge', ofWorkflow(settings?.hasQueue))]
  if (!settings) return [...found, skipped('merge', 'Which methods the repository allows could not be read.')]
  if (settings.hasQueue) return [ok('merge', 'It is on, through the merge queue.'), ...found]
  const method = settings.methods[merge.method]
    ? ok('merge', `It is on, and the repository allows the method ${merge.method}.`)
    : problem(
        'merge',
        `The repository does not allow the method ${merge.method}.`,
        'Change merge.method, or allow it under Settings, General, Pull Requests.',
      )
  return [method, ...found]
}

function ofWorkflow(hasQueue = false): string {
  if (hasQueue) return "A workflow's token cannot add to a merge queue, so the Action needs an App's token."
  return 'The Action needs "contents: write" and "actions: read". What its own token merges starts no workflow.'
}

function diagnoseGrants({ permissions, events, html_url }: Installation): Diagnosis[] {
  const fix = `Add that in the App's settings, and accept the request at ${html_url}`
  const lacking = [
    ...(permissions.contents === 'write' ? [] : ['contents (write)']),
    ...(permissions.statuses ? [] : ['statuses (read)']),
  ]
  const found = lacking.length > 0 ? [problem('merge', `Merging needs ${allOf(lacking)}.`, fix)] : []
  if (!permissions.actions) {
    found.push(warning('merge', 'Without actions (read), GitHub may refuse to show the checks of workflows.', fix))
  }
  if (!events.includes('status')) {
    found.push(warning('merge', 'Without the event status, a merge can come ten minutes after the last status.', fix))
  }
  return found
}
