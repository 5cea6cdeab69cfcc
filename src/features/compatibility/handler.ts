import { compatibilityFor } from '../../config/compatibility.js'
import { sameLogin } from '../../core/actor.js'
import { COMPATIBILITY_CHECK } from '../../core/check.js'
import { GitHubError } from '../../core/errors.js'
import { involves } from '../../core/event.js'
import type { PullChanges } from '../../core/repository.js'
import { defineFeature, type Situation } from '../../framework/feature.js'
import { findPastVerdict, migrated, type PastVerdict } from './acceptance.js'
import { asFact, assessPull } from './assess.js'
import { saysNone } from './note-request.js'
import { pullToCheck } from './pull-to-check.js'
import { type CompatibilityFacts, decideCompatibility } from './verdict.js'

async function gather(situation: Situation): Promise<CompatibilityFacts | undefined> {
  const { config, event, orders } = situation
  const isOn = config.compatibility || involves(event, 'rerun')
  const due = isOn ? await pullToCheck(situation) : undefined
  if (!due) return undefined
  const settings = compatibilityFor(config.compatibility, due.pull.trunk)
  if (!settings && !(await hasLeftoverCheck(situation))) return undefined

  const assessment = await situation.once(assessPull).catch(asFact)
  const past = await readPastVerdict(situation, assessment).catch(asFact)
  const order = orders.findLast((given) => given.kind === 'accept')
  if (order && past instanceof GitHubError) throw past
  return {
    target: due.target,
    pull: due.pull,
    enforce: settings ? settings.enforce : false,
    assessment,
    past,
    labels: await situation.labels(),
    saysNone: await saysNone(situation),
    accepting: order && { by: event.actor.login, reason: order.reason, post: event.post?.id },
  }
}

async function hasLeftoverCheck(situation: Situation): Promise<boolean> {
  if (involves(situation.event, 'retargeted')) return true
  const runs = involves(situation.event, 'rerun') ? await situation.pastChecks(COMPATIBILITY_CHECK) : []
  return runs.some(({ publisher }) => sameLogin(publisher, situation.self))
}

async function readPastVerdict(
  situation: Situation,
  assessment: CompatibilityFacts['assessment'],
): Promise<PastVerdict> {
  const state = await situation.pullState()
  const past = await findPastVerdict(state, situation)
  if (!past.acceptance || !assessment || assessment instanceof GitHubError) return past
  const { baseSha, headSha } = state.pull
  const { previousHead } = situation.event
  const readChanges = (): Promise<PullChanges> =>
    previousHead ? situation.reader.changes({ baseSha, headSha: previousHead }, undefined) : situation.changes()
  return {
    ...past,
    acceptance: await migrated(past.acceptance, assessment.report, previousHead ?? headSha, readChanges),
  }
}

/** Warns a pull request, on the line, when it would break users on other versions. */
export const compatibility = defineFeature({
  name: 'compatibility',
  serves: ['recheck', 'accept'],
  gather,
  decide: decideCompatibility,
})
