import { hasGate } from '../../config/schema.js'
import type { Plan } from '../../core/plan.js'
import type { QueueSituation } from '../feature.js'
import { readReview } from '../review/gather.js'
import { type GateVerdict, gateRun, unjudged } from './check-run.js'
import { verdictWithoutConfig } from './misconfigured.js'
import { obstaclesTo } from './obstacles.js'

/** Judges the queued pull request afresh, by the config and the OWNERS files of this moment. */
export async function gateInQueue(situation: QueueSituation): Promise<Plan> {
  const { loaded, target } = situation
  if (loaded.isValid && !hasGate(loaded.config)) return []
  return [{ kind: 'check', run: gateRun(target, { obstacles: (await judge(situation).catch(unjudged)).obstacles }) }]
}

async function judge({ event, loaded, reader, self }: QueueSituation): Promise<GateVerdict> {
  if (event.pull === undefined) throw new Error("the queue's branch names no pull request")
  const state = await reader.pullState(event.pull)
  const { pull } = state
  if (pull.state === 'closed' || pull.baseRef !== event.baseRef)
    throw new Error('it has been closed, or given another base')
  if (!loaded.isValid) return verdictWithoutConfig(pull, await reader.changes(pull, pull), loaded.problems, reader)

  const { config } = loaded
  const review = config.review.enabled
    ? await readReview(state, await reader.changes(pull, pull), { config, reader, self })
    : undefined
  return { obstacles: obstaclesTo(pull, review, config) }
}
