import { configuredMilestone } from '../../config/release-branches.js'
import { ifRefused } from '../../core/errors.js'
import { involves } from '../../core/event.js'
import { fullName } from '../../core/item.js'
import type { Plan } from '../../core/plan.js'
import type { RunContext } from '../../framework/context.js'
import { defineHandler, isOnPull } from '../../framework/feature.js'
import { originalsOf } from '../cherry-pick/originals.js'
import { assignmentsTo, hasHadAssignee, milestoneOfBackport, notOpen } from '../cherry-pick/placement.js'
import { findMilestone } from '../triage/milestone.js'

async function gather(context: RunContext): Promise<Plan | undefined> {
  const { event } = context
  if (!event.head) return undefined
  if (involves(event, 'closed') && event.item.state === 'merged') return forMerge(event.head.trunk, context)
  return involves(event, 'opened') ? forBackport(event.head.baseRef, context) : undefined
}

async function forMerge(trunk: string, context: RunContext): Promise<Plan> {
  const title = configuredMilestone(trunk, context.config)
  if (title === undefined || (await context.pull()).milestone !== undefined) return []
  const open = await context.reader.openMilestones((cached) => findMilestone(cached, title) !== undefined)
  const milestone = findMilestone(open, title)
  return [milestone ? { kind: 'milestone', milestone } : notOpen(title)]
}

/** For one made by hand or by another bot. Ours are seen to where they are opened. */
async function forBackport(baseRef: string, context: RunContext): Promise<Plan> {
  const { event, config, reader } = context
  const [number] = originalsOf(event.item, fullName(event.repo))
  if (number === undefined) return []
  const original = await reader.pull(number).catch(ifRefused(undefined))
  if (!original || original.baseRef === baseRef) return []
  const pull = await context.pull()
  const [assignment] = assignmentsTo([pull.author, original.author], config)
  return [
    // Anyone can name an original, so none passes its exception from a freeze on.
    ...(await milestoneOfBackport(pull, undefined, context)),
    ...(assignment && !(await hasHadAssignee(pull.number, reader)) ? [assignment] : []),
  ]
}

/** Gives its branch's milestone to a pull request that merges with none, and to a backport as it opens. */
export const mergeMilestone = defineHandler({
  name: 'milestone',
  on: ['opened', 'closed'],
  when: isOnPull,
  stage: 'labels',
  gather,
  decide: (plan) => plan,
})
