import { hasGate } from '../../config/schema.js'
import { GitHubError } from '../../core/errors.js'
import type { Plan } from '../../core/plan.js'
import type { PullState } from '../../core/pull-state.js'
import type { QueueSituation } from '../../framework/feature.js'
import { readReview } from '../review/gather.js'
import { type GateVerdict, gateRun, unjudged } from './check-run.js'
import { verdictWithoutConfig } from './misconfigured.js'
import { type Obstacle, obstaclesTo } from './requirements.js'

/** Judges the queued pull requests afresh, by the config and the OWNERS files of this moment. */
export async function gateInQueue(situation: QueueSituation): Promise<Plan> {
  const { loaded, target } = situation
  if (loaded.isValid && !hasGate(loaded.config)) return []
  return [{ kind: 'check', run: gateRun(target, await judge(situation).catch(unjudged)) }]
}

async function judge(situation: QueueSituation): Promise<GateVerdict> {
  const { pulls } = situation
  if (pulls instanceof GitHubError) throw pulls
  const [top, ...below] = pulls
  if (!top) throw new Error("the queue's branch names no pull request")
  const obstacles = [...(await obstaclesOf(top, situation))]
  for (const state of below) {
    const { number } = state.pull
    const inherited = ({ detail }: Obstacle): Obstacle => ({
      brief: `waits for #${number} below it`,
      detail: `#${number}, which would merge with it: ${detail}`,
    })
    obstacles.push(...(await obstaclesOf(state, situation)).map(inherited))
  }
  return { obstacles }
}

async function obstaclesOf(
  state: PullState,
  { event, loaded, reader, self }: QueueSituation,
): Promise<readonly Obstacle[]> {
  const { pull } = state
  if (pull.state === 'closed' || pull.trunk !== event.baseRef)
    throw new Error('it has been closed, or given another base')
  if (!loaded.isValid) {
    return (await verdictWithoutConfig(state, await reader.changes(pull, pull), loaded.problems, reader)).obstacles
  }
  const { config } = loaded
  const review = config.review.enabled
    ? await readReview(state, await reader.changes(pull, pull), { config, reader, self })
    : undefined
  return obstaclesTo(pull, review, config)
}
