import type { CheckRun, Target } from '../core/check.js'
import { ifRefused } from '../core/errors.js'
import type { Effect, Plan } from '../core/plan.js'
import type { RunContext } from './context.js'

/**
 * The queue asks about its own commit once, and would merge it over a failure that came afterwards.
 * So `runOn` gives the failure for each queued commit that holds this pull request: its own, and those above it in its stack.
 */
export async function failInQueue(context: RunContext, runOn: (target: Target) => CheckRun): Promise<Plan> {
  const state = await context.pullState().catch(ifRefused(undefined))
  if (!state) return []
  const { pull, isQueued, above } = state
  const effects: Effect[] = []
  for (const { number } of [{ number: pull.number, isQueued }, ...above].filter((each) => each.isQueued)) {
    const range = await context.reader.queuedRange(number).catch(ifRefused(undefined))
    if (!range) continue
    const subject = { kind: 'merge-group', baseSha: range.baseSha, baseRef: pull.trunk, pull: number } as const
    effects.push({ kind: 'check', run: runOn({ headSha: range.headSha, subject }) })
  }
  return effects
}
