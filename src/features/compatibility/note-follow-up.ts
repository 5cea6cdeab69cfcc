import { SKEW_ACCEPTED, SKEW_BREAKING } from '../../core/labels.js'
import { defineFeature } from '../../framework/feature.js'
import { isNoteTouched } from '../release-notes/events.js'
import { findPastVerdict } from './acceptance.js'
import { assessPull } from './assess.js'
import { hasAsked, saysNone } from './note-request.js'
import { pullToCheck } from './pull-to-check.js'
import { commentPlan, ifCurrent } from './verdict.js'

/**
 * Between checks, puts the request for a release note into the compatibility comment, or takes it out. The files are
 * read only when the comment is known to be wrong, and the check run is left as it is.
 */
export const noteFollowUp = defineFeature({
  name: 'release note request',
  async gather(situation) {
    if (!isNoteTouched(situation) || (await pullToCheck(situation))) return undefined
    const pull = await situation.pull()
    const isWarned = situation.config.labelNames.has(await situation.labels(), SKEW_BREAKING, SKEW_ACCEPTED)
    if (pull.state !== 'open' || !isWarned) return undefined

    const past = await findPastVerdict(await situation.pullState(), situation)
    const isNone = await saysNone(situation)
    if (!past.comment || hasAsked(past.comment) === isNone) return undefined
    const assessment = await situation.once(assessPull)
    return assessment && { pull, past, isNone, report: assessment.report }
  },
  decide: ({ pull, past, isNone, report }, config) =>
    ifCurrent(pull, commentPlan(report, past.acceptance, past, isNone, config)),
})
