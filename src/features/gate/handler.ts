import type { ConfigProblem } from '../../config/problems.js'
import { hasGate } from '../../config/schema.js'
import { sameLogin } from '../../core/actor.js'
import { type CheckRun, MERGE_GATE } from '../../core/check.js'
import { ifRefused } from '../../core/errors.js'
import { involves } from '../../core/event.js'
import type { Pull } from '../../core/item.js'
import type { Plan } from '../../core/plan.js'
import type { Reader } from '../../core/repository.js'
import type { Feature, Situation } from '../../framework/feature.js'
import { besideTwins } from '../../framework/shared-head.js'
import { seenAt } from '../compatibility/pull-to-check.js'
import { reviewNow } from '../review/handler.js'
import { inputsOfReview } from '../review/inputs.js'
import { type GateVerdict, gateRun, unjudged } from './check-run.js'
import { gateBasis, isGateDue, isGateRenewed } from './inputs.js'
import { basisWithoutConfig, CONFIG_GONE, isConfigGone, verdictWithoutConfig } from './misconfigured.js'
import { obstaclesTo } from './requirements.js'

/** A verdict with no basis is out of date from the start, so that a scheduled run tries again. */
type Judgement = GateVerdict & { readonly basis?: string }

/** Says whether a pull request may merge. It runs last, to see all that the run wrote. */
export const gate: Feature = {
  name: 'merge gate',
  isVital: true,
  async plan(situation) {
    const { config } = situation
    if (!(hasGate(config) ? isGateDue(situation) : await hasLeftoverGate(situation))) return []
    return publish(situation, async () => {
      const state = await situation.pullState()
      const pull = { ...(await situation.pull()), labels: await situation.labels() }
      const review = config.review.enabled ? await situation.once(reviewNow) : undefined
      const isGone = await isConfigGone(state, situation)
      return {
        obstacles: [...(isGone ? [CONFIG_GONE] : []), ...obstaclesTo(pull, review, config)],
        breakage: review?.breakage,
        basis: gateBasis(pull, config, review ? inputsOfReview(state, review) : isGone),
      }
    })
  },
}

/** A check cannot be deleted, so one that outlives the config's gate goes on by what is left: holds and drafts. */
async function hasLeftoverGate(situation: Situation): Promise<boolean> {
  if (!situation.event.item.isPull || !involves(situation.event, 'rerun', 'drafted')) return false
  return (await situation.pastChecks(MERGE_GATE)).some(({ publisher }) => sameLogin(publisher, situation.self))
}

/** Stands in for the gate while the config is invalid, when there is no telling whether one is wanted. */
export function gateWithoutConfig(problems: readonly ConfigProblem[]): Feature {
  return {
    name: gate.name,
    async plan(situation) {
      if (!isGateDue(situation) && !involves(situation.event, 'reviewed')) return []
      return publish(situation, async () => {
        const state = await situation.pullState()
        const verdict = await verdictWithoutConfig(state, await situation.changes(), problems, situation.reader)
        return { ...verdict, basis: basisWithoutConfig(state, problems) }
      })
    },
  }
}

async function publish(situation: Situation, judge: () => Promise<Judgement>): Promise<Plan> {
  const { event, reader } = situation
  const pull = await situation.pull()
  if (pull.state !== 'open') return []

  const verdict: Judgement = await judge().catch(unjudged)
  const state = await situation.pullState().catch(ifRefused(undefined))
  const subject = { kind: 'pull', pull: pull.number, basis: verdict.basis } as const
  const own = gateRun({ headSha: pull.headSha, subject, seenAt: seenAt(pull, event) }, verdict)
  const { run, revisits } = await besideTwins(own, situation, state?.twins)
  if (!isGateRenewed(situation) && (await isPublished(run, situation).catch(ifRefused(false)))) return []

  const queued = state?.isQueued && own.conclusion === 'failure' ? await inQueue(pull, verdict, reader) : []
  return [...queued, { kind: 'check', run }, ...revisits]
}

/** The queue asks about its own commit once, and would merge it over a hold that came afterwards. */
async function inQueue({ number, trunk: baseRef }: Pull, verdict: GateVerdict, reader: Reader): Promise<Plan> {
  const range = await reader.queuedRange(number).catch(ifRefused(undefined))
  if (!range) return []
  const subject = { kind: 'merge-group', baseSha: range.baseSha, baseRef, pull: number } as const
  return [{ kind: 'check', run: gateRun({ headSha: range.headSha, subject }, verdict) }]
}

/** A twin's success says as much as our own, but its failure gives other reasons. */
async function isPublished({ subject, conclusion, summary }: CheckRun, situation: Situation): Promise<boolean> {
  const runs = await situation.pastChecks(MERGE_GATE)
  const own = runs.findLast((run) => run.subject.pull === subject.pull && sameLogin(run.publisher, situation.self))
  if (own?.subject.kind !== 'pull' || subject.kind !== 'pull') return false
  const isOnShow = own === runs.at(-1) || (conclusion === 'success' && runs.at(-1)?.conclusion === 'success')
  return isOnShow && own.subject.basis === subject.basis && own.conclusion === conclusion && own.summary === summary
}
