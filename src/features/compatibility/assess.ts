import { compatibilityFor } from '../../config/compatibility.js'
import type { RunContext } from '../../framework/context.js'
import type { Inspection } from '../../policy/report.js'
import { sparingUnreleased } from '../../policy/unreleased.js'
import { withSkippedContent } from './acceptance.js'
import { messagesOf } from './announcements.js'

export interface Assessment {
  readonly report: Inspection
  readonly enforce: boolean
}

/** Undefined where the check is off. */
export async function assessPull(context: RunContext): Promise<Assessment | undefined> {
  const pull = await context.pull()
  const { trunk, headSha } = pull
  const settings = compatibilityFor(context.config.compatibility, trunk)
  if (!settings) return undefined
  const changes = await context.changes()
  const history = context.reader.ranges.history({ from: changes.mergeBase, to: headSha })
  const source = { ...changes, messages: messagesOf(pull, changes.commits), history }
  const report = withSkippedContent(await sparingUnreleased(context.inspect)(source, settings), changes, headSha)
  return { report, enforce: settings.enforce }
}
