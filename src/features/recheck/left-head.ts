import { compatibilityFor } from '../../config/compatibility.js'
import { hasGate } from '../../config/schema.js'
import { involves } from '../../core/event.js'
import { defineHandler, isOnPull } from '../../framework/feature.js'
import { MAX_REVISITS, verdictsOfOthers } from '../../framework/shared-head.js'

/** When a pull request leaves a commit, those that it held back there are judged again. */
export const leftHead = defineHandler({
  name: 'shared head',
  on: ['closed', 'pushed', 'rerun'],
  when: isOnPull,
  stage: 'checks',
  async gather(context) {
    const { event, config, reader } = context
    const compatibility = compatibilityFor(config.compatibility, event.head?.trunk)
    if (!hasGate(config) && !(compatibility && compatibility.enforce)) return undefined
    // The run on show may be a closed pull request's, and so may the Re-run button.
    const hasLeft =
      involves(event, 'closed') || (involves(event, 'rerun') && event.item.state !== 'open' && !event.actor.isBot)
    const left = hasLeft ? (event.head?.sha ?? (await context.pull()).headSha) : event.previousHead
    if (left === undefined) return undefined
    return reader.openWithHead([...verdictsOfOthers(await reader.pastChecks(left), context).keys()], left)
  },
  decide: (others) => others.slice(-MAX_REVISITS).map((number) => ({ kind: 'revisit', number })),
})
