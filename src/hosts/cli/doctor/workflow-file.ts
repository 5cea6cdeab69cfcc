import { ifRefused } from '../../../core/errors.js'
import type { RepoConnection } from '../../../github/client/repo-connection.js'
import { fetchDefaultBranchFile } from '../../../github/read/settings.js'
import { WORKFLOW_PATHS } from '../../../init/workflow.js'
import { FormatError } from '../../../policy/formats/format-error.js'

/** What `parse` finds in the Action's workflow on the default branch. Undefined if none can be read and parsed. */
export async function readWorkflow<Found>(
  connection: RepoConnection,
  parse: (text: string) => Found,
): Promise<{ path: string; found: Found } | undefined> {
  for (const path of WORKFLOW_PATHS) {
    const text = await fetchDefaultBranchFile(connection, path).catch(ifRefused(undefined))
    if (typeof text !== 'string') continue
    try {
      return { path, found: parse(text) }
    } catch (error) {
      if (!(error instanceof FormatError)) throw error
    }
  }
  return undefined
}
