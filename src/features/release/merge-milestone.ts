import { involves } from '../../core/event.js'
import { forBranch } from '../../core/glob.js'
import type { Milestone } from '../../core/item.js'
import type { Plan } from '../../core/plan.js'
import { findMilestone } from '../commands/definitions/milestone.js'
import { defineFeature, type Situation } from '../feature.js'

interface Facts {
  readonly title: string
  readonly milestone: Milestone | undefined
}

async function gather(situation: Situation): Promise<Facts | undefined> {
  const { event, config, reader } = situation
  if (!involves(event, 'closed') || event.item.state !== 'merged' || !event.head) return undefined
  const title = forBranch(config.release?.milestones ?? {}, event.head.baseRef).at(-1)
  if (title === undefined || (await situation.pull()).milestone !== undefined) return undefined
  const open = await reader.openMilestones((cached) => findMilestone(cached, title) !== undefined)
  return { title, milestone: findMilestone(open, title) }
}

function decide({ title, milestone }: Facts): Plan {
  if (milestone) return [{ kind: 'milestone', milestone }]
  return [
    { kind: 'log', message: 'release.milestones names a milestone that is not open', fields: { milestone: title } },
  ]
}

/** Gives a pull request that merges with no milestone its branch's. */
export const mergeMilestone = defineFeature({ name: 'milestone on merge', gather, decide })
