import { compatibilityFor } from '../../config/compatibility.js'
import { GitHubError } from '../../core/errors.js'
import type { Plan } from '../../core/plan.js'
import type { QueueSituation } from '../feature.js'
import { findPastVerdict } from './acceptance.js'
import { asFact } from './assess.js'
import { assessedRun, unreadRun } from './check-run.js'
import { isRepair, runWithoutConfig } from './unchecked.js'

/**
 * Judges the commit that the queue would merge, since two changes that pass apart may break together.
 * What was accepted on the pull request stays accepted.
 */
export async function compatibilityInQueue({
  event,
  target,
  pull,
  loaded,
  reader,
  inspect,
  self,
}: QueueSituation): Promise<Plan> {
  if (!loaded.isValid) {
    const repairs = await isRepair(await reader.changes(event, pull))
    return [{ kind: 'check', run: runWithoutConfig(target, repairs, loaded.problems) }]
  }
  const { config } = loaded
  const settings = compatibilityFor(config.compatibility, event.baseRef)
  if (!settings) return []

  const facts = await Promise.all([
    reader.changes(event, pull).then((changes) => inspect(changes, settings)),
    pull &&
      reader
        .comments(pull.number)
        .then((comments) => findPastVerdict({ config, reader, self, item: pull, comments }, event.baseRef)),
  ]).catch(asFact)
  if (facts instanceof GitHubError) return [{ kind: 'check', run: unreadRun(target, settings.enforce, facts) }]
  const [report, past] = facts
  return [{ kind: 'check', run: assessedRun(target, { report, enforce: settings.enforce }, past?.acceptance) }]
}
