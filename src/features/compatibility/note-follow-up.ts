import { SKEW_ACCEPTED, SKEW_BREAKING } from '../../core/labels.js'
import { defineHandler } from '../../framework/feature.js'
import { isNoteTouched } from '../../framework/gate-events.js'
import { findPastVerdict } from './acceptance.js'
import { assessPull } from './assess.js'
import { hasAsked, saysNone } from './note-request.js'
import { pullToCheck } from './pull-to-check.js'
import { commentPlan, ifCurrent } from './verdict.js'

/**
 * Between checks, puts the request for a release note into the compatibility comment, or takes it out. The files are
 * read only when the comment is known to be wrong, and the check run is left as it is.
 */
export const noteFollowUp = defineHandler({
  name: 'release note request',
  // The note's own handler asks for the events.
  on: [],
  followsWrites: true,
  stage: 'checks',
  async gather(context) {
    if (!isNoteTouched(context) || (await pullToCheck(context))) return undefined
    const pull = await context.pull()
    const isWarned = context.config.labelNames.has(await context.labels(), SKEW_BREAKING, SKEW_ACCEPTED)
    if (pull.state !== 'open' || !isWarned) return undefined

    const past = await findPastVerdict(await context.pullState(), context)
    const isNone = await saysNone(context)
    if (!past.comment || hasAsked(past.comment) === isNone) return undefined
    const assessment = await context.once(assessPull)
    return assessment && { pull, past, isNone, report: assessment.report }
  },
  decide: ({ pull, past, isNone, report }, config) =>
    ifCurrent(pull, commentPlan(report, past.acceptance, past, isNone, config)),
})
