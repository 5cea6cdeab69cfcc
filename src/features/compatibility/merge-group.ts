import { compatibilityFor } from '../../config/compatibility.js'
import type { Config } from '../../config/schema.js'
import type { CheckRun } from '../../core/check.js'
import { asGitHubFailure, GitHubError } from '../../core/errors.js'
import type { Plan } from '../../core/plan.js'
import type { ChangeMessage } from '../../core/source.js'
import type { MergeGroupContext } from '../../framework/context.js'
import { sparingUnreleased } from '../../policy/unreleased.js'
import { standingMessages } from '../release-notes/changelog/standing-messages.js'
import { type Acceptance, findPastVerdict, migrated, withSkippedContent } from './acceptance.js'
import { messagesOf } from './announcements.js'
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
  const messages: ChangeMessage[] = pulls.length > 0 ? [] : standingMessages(changes.commits, event.headSha)
  for (const { pull: each } of pulls) {
    // A squash rewords the commits, and what was accepted is the pull request's own wording.
    const { commits } = changes.commits.length > 0 ? await reader.changes(each, each) : changes
    messages.push(...messagesOf(each, commits))
  }
  const history = reader.ranges.history({ from: changes.mergeBase, to: event.headSha })
  const report = withSkippedContent(
    await sparingUnreleased(inspect)({ ...changes, messages, history }, settings),
    changes,
    headSha,
  )

  let all: Acceptance | undefined
  for (const state of pulls.filter((each) => each.pull.trunk === event.baseRef)) {
    const { acceptance } = await findPastVerdict(state, { config, reader, self, tokenKind })
    if (!acceptance) continue
    const { tokens } = await migrated(acceptance, report, headSha, () => reader.changes(state.pull, state.pull))
    all = { ...(all ?? acceptance), tokens: [...(all?.tokens ?? []), ...tokens] }
  }
  return assessedRun(target, { report, enforce: settings.enforce }, all)
}
