import { hasGate } from '../../config/schema.js'
import { sameLogin } from '../../core/actor.js'
import { type CheckRun, MERGE_GATE, type Target } from '../../core/check.js'
import { ifRefused } from '../../core/errors.js'
import { involves } from '../../core/event.js'
import { APPROVED } from '../../core/labels.js'
import type { Plan } from '../../core/plan.js'
import type { RunContext } from '../../framework/context.js'
import { defineHandler, type Handler, isOnPull } from '../../framework/feature.js'
import { GATE_EVENTS, isGateDue, isGateRenewed, isLeftoverGateDue } from '../../framework/gate-events.js'
import { failInQueue } from '../../framework/merge-queue.js'
import { MAX_REVISITS, worstOfSharedHead } from '../../framework/shared-head.js'
import { headSeenAt } from '../compatibility/pull-to-check.js'
import { reviewNow } from '../review/handler.js'
import { inputsOfReview } from '../review/inputs.js'
import { isApproved } from '../review/review.js'
import { failedVerdict, type GateVerdict, gateRun } from './check-run.js'
import { gateInputsHash } from './inputs.js'
import { inherited } from './merge-group.js'
import { CONFIG_GONE, hashWithoutConfig, isConfigGone, verdictWithoutConfig } from './misconfigured.js'
import { unmetRequirements } from './requirements.js'

/** Says whether a pull request may merge. It runs last, to see all that the run wrote. */
export const gate: Handler = {
  name: 'merge gate',
  on: GATE_EVENTS,
  when: isOnPull,
  followsWrites: true,
  stage: 'checks',
  repliesOnFailure: true,
  feeds: MERGE_GATE,
  runsWithoutConfig: true,
  async handle(context) {
    const { event, config, problems } = context
    // With an invalid config there is no telling whether a gate is wanted.
    if (problems.length > 0) {
      const isDue = isGateDue(context) || involves(event, 'reviewed')
      return { plan: isDue ? await publish(context, judgeWithoutConfig) : [] }
    }
    const isDue = hasGate(config) ? isGateDue(context) : await hasLeftoverGate(context)
    return { plan: isDue ? await publish(context, judge) : [] }
  },
}

/** The pull requests above one in its stack get a new trunk with it, and no event of their own. */
export const stackAbove = defineHandler({
  name: 'stack',
  on: ['retargeted'],
  when: isOnPull,
  gather: async (context) => (await context.pullState()).above,
  decide: (above) => above.slice(0, MAX_REVISITS).map(({ number }) => ({ kind: 'revisit', number })),
})

async function judge(context: RunContext): Promise<GateVerdict> {
  const { config } = context
  const state = await context.pullState()
  const pull = { ...(await context.pull()), labels: await context.labels() }
  const review = config.review.enabled ? await context.once(reviewNow) : undefined
  const isGone = await isConfigGone(state, context)
  // A label that another bot took off is put back by the next recheck, and not at once.
  const isSettled = !review || !isApproved(review) || config.labelNames.has(pull.labels, APPROVED)
  return {
    unmet: [...(isGone ? [CONFIG_GONE] : []), ...unmetRequirements(pull, review, config)],
    ownersProblems: review?.ownersProblems,
    inputsHash: isSettled ? gateInputsHash(pull, config, review ? inputsOfReview(state, review) : isGone) : undefined,
  }
}

async function judgeWithoutConfig(context: RunContext): Promise<GateVerdict> {
  const state = await context.pullState()
  const verdict = await verdictWithoutConfig(state, await context.changes(), context.problems, context)
  return { ...verdict, inputsHash: hashWithoutConfig(state, context.problems) }
}

/** A check cannot be deleted, so one that outlives the config's gate goes on by what is left: holds, drafts and titles. */
async function hasLeftoverGate(context: RunContext): Promise<boolean> {
  if (!isLeftoverGateDue(context)) return false
  return (await context.pastChecks(MERGE_GATE)).some(({ publisher }) => sameLogin(publisher, context.self))
}

async function publish(context: RunContext, judgeBy: (context: RunContext) => Promise<GateVerdict>): Promise<Plan> {
  const { event } = context
  const pull = await context.pull()
  if (pull.state !== 'open') return []

  const verdict = await judgeBy(context).catch(failedVerdict)
  const state = await context.pullState().catch(ifRefused(undefined))
  const subject = { kind: 'pull', pull: pull.number, inputsHash: verdict.inputsHash } as const
  const own = gateRun({ headSha: pull.headSha, subject, headSeenAt: headSeenAt(pull, event) }, verdict)
  const { run, revisits } = await worstOfSharedHead(own, context, state?.sameHead)
  if (!isGateRenewed(context) && (await isPublished(run, context).catch(ifRefused(false)))) return []

  const inQueue = (target: Target): CheckRun =>
    gateRun(target, target.subject.pull === pull.number ? verdict : { unmet: inherited(verdict.unmet, pull.number) })
  const queued = own.conclusion === 'failure' ? await failInQueue(context, inQueue) : []
  return [...queued, { kind: 'check', run }, ...revisits]
}

/** On a shared head, another's success says as much as our own, but its failure gives other reasons. */
async function isPublished({ subject, conclusion, summary }: CheckRun, context: RunContext): Promise<boolean> {
  const runs = await context.pastChecks(MERGE_GATE)
  const own = runs.findLast((run) => run.subject.pull === subject.pull && sameLogin(run.publisher, context.self))
  if (own?.subject.kind !== 'pull' || subject.kind !== 'pull') return false
  const isShown = own === runs.at(-1) || (conclusion === 'success' && runs.at(-1)?.conclusion === 'success')
  const isSame = own.conclusion === conclusion && own.summary === summary
  return isShown && isSame && own.subject.inputsHash === subject.inputsHash
}
