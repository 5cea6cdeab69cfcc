import { compatibilityFor } from '../../config/compatibility.js'
import { sameLogin } from '../../core/actor.js'
import { COMPATIBILITY_CHECK } from '../../core/check.js'
import { asGitHubFailure, GitHubError } from '../../core/errors.js'
import { involves } from '../../core/event.js'
import type { Plan } from '../../core/plan.js'
import type { PullChanges } from '../../core/repository.js'
import type { RunContext } from '../../framework/context.js'
import { type Handler, isOnPull } from '../../framework/feature.js'
import { CODE_EVENTS } from '../../framework/gate-events.js'
import { failInQueue } from '../../framework/merge-queue.js'
import { withSharedHeads } from '../../framework/shared-head.js'
import { findPastVerdict, migrated, type PastVerdict } from './acceptance.js'
import { assessPull } from './assess.js'
import { planWithoutConfig } from './misconfigured.js'
import { saysNone } from './note-request.js'
import { pullToCheck } from './pull-to-check.js'
import { type CompatibilityFacts, decideCompatibility } from './verdict.js'

async function gather(context: RunContext): Promise<CompatibilityFacts | undefined> {
  const { config, event, requests } = context
  const isOn = config.compatibility || involves(event, 'rerun')
  const due = isOn ? await pullToCheck(context) : undefined
  if (!due) return undefined
  const settings = compatibilityFor(config.compatibility, due.pull.trunk)
  if (!settings && !(await hasLeftoverCheck(context))) return undefined

  const assessment = await context.once(assessPull).catch(asGitHubFailure)
  const past = await readPastVerdict(context, assessment).catch(asGitHubFailure)
  const request = requests.findLast((given) => given.kind === 'accept')
  if (request && past instanceof GitHubError) throw past
  return {
    target: due.target,
    pull: due.pull,
    enforce: settings ? settings.enforce : false,
    assessment,
    past,
    labels: await context.labels(),
    saysNone: await saysNone(context),
    accepting: request && { by: event.actor.login, reason: request.reason, post: event.post?.id },
  }
}

async function hasLeftoverCheck(context: RunContext): Promise<boolean> {
  if (involves(context.event, 'retargeted')) return true
  const runs = involves(context.event, 'rerun') ? await context.pastChecks(COMPATIBILITY_CHECK) : []
  return runs.some(({ publisher }) => sameLogin(publisher, context.self))
}

async function readPastVerdict(
  context: RunContext,
  assessment: CompatibilityFacts['assessment'],
): Promise<PastVerdict> {
  const state = await context.pullState()
  const past = await findPastVerdict(state, context)
  if (!past.acceptance || !assessment || assessment instanceof GitHubError) return past
  const { baseSha, headSha } = state.pull
  const { previousHead } = context.event
  const readChanges = (): Promise<PullChanges> =>
    previousHead ? context.reader.changes({ baseSha, headSha: previousHead }, undefined) : context.changes()
  return {
    ...past,
    acceptance: await migrated(past.acceptance, assessment.report, previousHead ?? headSha, readChanges),
  }
}

/** Warns a pull request, on the line, when it would break users on other versions. */
export const compatibility: Handler = {
  name: 'compatibility',
  on: [...CODE_EVENTS, 'edited', 'retitled'],
  when: isOnPull,
  stage: 'checks',
  serves: ['recheck', 'accept'],
  runsWithoutConfig: true,
  async handle(context) {
    const plan = await planCheck(context)
    const run = plan.find((effect) => effect.kind === 'check')?.run
    const queued =
      run?.conclusion === 'failure'
        ? await failInQueue(context, (target) => ({ ...run, ...target, annotations: [] }))
        : []
    return { plan: [...queued, ...(await withSharedHeads(plan, context))] }
  },
}

async function planCheck(context: RunContext): Promise<Plan> {
  if (context.problems.length > 0) return planWithoutConfig(context)
  const facts = await gather(context)
  return facts ? decideCompatibility(facts, context.config) : []
}
