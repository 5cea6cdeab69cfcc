import { compatibilityFor } from '../../config/compatibility.js'
import type { Config } from '../../config/schema.js'
import type { CheckRun } from '../../core/check.js'
import { asGitHubFailure, GitHubError } from '../../core/errors.js'
import type { Plan } from '../../core/plan.js'
import type { MergeGroupContext } from '../../framework/context.js'
import { type Acceptance, findPastVerdict, migrated, withSkippedContent } from './acceptance.js'
import { assessedRun, unreadRun } from './check-run.js'
import { isRepair, runWithoutConfig } from './misconfigured.js'

/**
 * Judges the commit that the queue would merge, since two changes that pass apart may break together.
 * What was accepted on the pull request stays accepted.
 */
export async function compatibilityInQueue(context: MergeGroupContext): Promise<Plan> {
  const { event, target, pulls, loaded, reader } = context
  const pull = pulls instanceof GitHubError ? undefined : pulls[0]?.pull
  if (!loaded.isValid) {
    const repairs = await isRepair(await reader.changes(event, pull), context)
    return [{ kind: 'check', run: runWithoutConfig(target, repairs, loaded.problems) }]
  }
  const settings = compatibilityFor(loaded.config.compatibility, event.baseRef)
  if (!settings) return []
  const run = await judge(context, loaded.config, settings).catch(asGitHubFailure)
  return [{ kind: 'check', run: run instanceof GitHubError ? unreadRun(target, settings.enforce, run) : run }]
}

async function judge(
  { event, target, pulls, reader, inspect, self, tokenKind }: MergeGroupContext,
  config: Config,
  settings: Exclude<ReturnType<typeof compatibilityFor>, false | undefined>,
): Promise<CheckRun> {
  if (pulls instanceof GitHubError) throw pulls
  // Past 300 files only a pull request can be listed, and a stack's top one would leave the others' files out.
  const pull = pulls.length === 1 ? pulls[0]?.pull : undefined
  const changes = await reader.changes(event, pull)
  const headSha = pull?.headSha ?? event.headSha
  const report = withSkippedContent(await inspect(changes, settings), changes, headSha)

  let all: Acceptance | undefined
  for (const state of pulls.filter((each) => each.pull.trunk === event.baseRef)) {
    const { acceptance } = await findPastVerdict(state, { config, reader, self, tokenKind })
    if (!acceptance) continue
    const { tokens } = await migrated(acceptance, report, headSha, () => reader.changes(state.pull, state.pull))
    all = { ...(all ?? acceptance), tokens: [...(all?.tokens ?? []), ...tokens] }
  }
  return assessedRun(target, { report, enforce: settings.enforce }, all)
}
