import { compatibilityFor } from '../../config/compatibility.js'
import { GitHubError } from '../../core/errors.js'
import type { Situation } from '../../framework/feature.js'
import type { Inspection } from '../../policy/report.js'
import { withSkippedContent } from './acceptance.js'

export interface Assessment {
  readonly report: Inspection
  readonly enforce: boolean
}

/** Undefined where the check is off. */
export async function assessPull(situation: Situation): Promise<Assessment | undefined> {
  const { trunk, headSha } = await situation.pull()
  const settings = compatibilityFor(situation.config.compatibility, trunk)
  if (!settings) return undefined
  const changes = await situation.changes()
  const report = withSkippedContent(await situation.inspect(changes, settings), changes, headSha)
  return { report, enforce: settings.enforce }
}

/** For `.catch`. A check that never appears would explain nothing, so a read that fails is reported in it. */
export function asFact(error: unknown): GitHubError {
  if (error instanceof GitHubError) return error
  throw error
}
