import { compatibilityFor } from '../../config/compatibility.js'
import { GitHubError } from '../../core/errors.js'
import { involves } from '../../core/event.js'
import { defineFeature, type Situation } from '../feature.js'
import { findPastVerdict } from './acceptance.js'
import { asFact, assessPull } from './assess.js'
import { saysNone } from './note-request.js'
import { pullToCheck } from './pull-to-check.js'
import { type CompatibilityFacts, decideCompatibility } from './verdict.js'

async function gather(situation: Situation): Promise<CompatibilityFacts | undefined> {
  const { config, event, orders } = situation
  const due = config.compatibility && (await pullToCheck(situation))
  const settings = due && compatibilityFor(config.compatibility, due.pull.baseRef)
  if (!due || (!settings && !involves(event, 'retargeted'))) return undefined

  const [assessment, past] = await Promise.all([
    situation.once(assessPull).catch(asFact),
    situation
      .comments()
      .then((comments) => findPastVerdict({ ...situation, item: due.pull, comments }, due.pull.baseRef))
      .catch(asFact),
  ])
  const order = orders.findLast((given) => given.kind === 'accept')
  if (order && past instanceof GitHubError) throw past
  return {
    target: due.target,
    baseRef: due.pull.baseRef,
    enforce: settings ? settings.enforce : false,
    assessment,
    past,
    labels: await situation.labels(),
    saysNone: await saysNone(situation),
    accepting: order && { by: event.actor.login, reason: order.reason },
  }
}

/** Warns a pull request, on the line, when it would break users on other versions. */
export const compatibility = defineFeature({
  name: 'compatibility',
  serves: ['recheck', 'accept'],
  gather,
  decide: decideCompatibility,
})
