import { sameLogin } from '../../core/actor.js'
import { MERGE_GATE } from '../../core/check.js'
import { MERGING } from '../../core/merge.js'
import type { Revisit } from '../../core/plan.js'
import type { RepoContext } from '../../framework/context.js'
import { MAX_REVISITS } from '../../framework/shared-head.js'

/** The pull requests whose gate passes on that commit. Our own runs name them, which a fork's payload does not. */
export async function waitingForChecks(headSha: string, { config, reader, self }: RepoContext): Promise<Revisit[]> {
  if (!config.merge.enabled) return []
  const passes = new Map<number, boolean>()
  for (const { subject, conclusion, publisher } of await reader.pastChecks(headSha, MERGE_GATE)) {
    if (subject.kind === 'pull' && sameLogin(publisher, self)) passes.set(subject.pull, conclusion === 'success')
  }
  return [...passes]
    .flatMap(([number, isPassing]) => (isPassing ? [{ number, check: MERGING }] : []))
    .slice(-MAX_REVISITS)
}
