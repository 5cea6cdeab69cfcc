import { hasGate } from '../../config/schema.js'
import { GitHubError } from '../../core/errors.js'
import type { Plan } from '../../core/plan.js'
import type { PullState } from '../../core/pull-state.js'
import type { MergeGroupContext } from '../../framework/context.js'
import { readReview } from '../review/gather.js'
import { failedVerdict, type GateVerdict, gateRun } from './check-run.js'
import { verdictWithoutConfig } from './misconfigured.js'
import { type UnmetRequirement, unmetRequirements } from './requirements.js'

/** Judges the queued pull requests afresh, by the config and the OWNERS files of this moment. */
export async function gateInQueue(context: MergeGroupContext): Promise<Plan> {
  const { loaded, target } = context
  if (loaded.isValid && !hasGate(loaded.config)) return []
  return [{ kind: 'check', run: gateRun(target, await judge(context).catch(failedVerdict)) }]
}

async function judge(context: MergeGroupContext): Promise<GateVerdict> {
  const { pulls } = context
  if (pulls instanceof GitHubError) throw pulls
  const [top, ...below] = pulls
  if (!top) throw new Error("the queue's branch names no pull request")
  const unmet = [...(await unmetBy(top, context))]
  for (const state of below) unmet.push(...inherited(await unmetBy(state, context), state.pull.number))
  return { unmet }
}

async function unmetBy(state: PullState, context: MergeGroupContext): Promise<readonly UnmetRequirement[]> {
  const { event, loaded, reader, self, tokenKind } = context
  const { pull } = state
  if (pull.state === 'closed' || pull.trunk !== event.baseRef)
    throw new Error('it has been closed, or given another base')
  if (loaded.isValid && !loaded.config.review.enabled) return unmetRequirements(pull, undefined, loaded.config)
  const changes = await reader.changes(pull, pull)
  if (!loaded.isValid) return (await verdictWithoutConfig(state, changes, loaded.problems, context)).unmet
  const { config } = loaded
  return unmetRequirements(pull, await readReview(state, changes, { config, reader, self, tokenKind }), config)
}

/** What a pull request lacks, as it holds back one above it in its stack. */
export function inherited(unmet: readonly UnmetRequirement[], number: number): UnmetRequirement[] {
  return unmet.map(({ detail }) => ({
    brief: `waits for #${number} below it`,
    detail: `#${number}, which would merge with it: ${detail}`,
  }))
}
