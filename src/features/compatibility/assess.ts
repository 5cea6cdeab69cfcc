import { compatibilityFor } from '../../config/compatibility.js'
import type { RunContext } from '../../framework/context.js'
import type { Inspection } from '../../policy/report.js'
import { withSkippedContent } from './acceptance.js'

export interface Assessment {
  readonly report: Inspection
  readonly enforce: boolean
}

/** Undefined where the check is off. */
export async function assessPull(context: RunContext): Promise<Assessment | undefined> {
  const { trunk, headSha } = await context.pull()
  const settings = compatibilityFor(context.config.compatibility, trunk)
  if (!settings) return undefined
  const changes = await context.changes()
  const report = withSkippedContent(await context.inspect(changes, settings), changes, headSha)
  return { report, enforce: settings.enforce }
}
