import { freezesOn } from '../../config/release.js'
import { configuredMilestone, milestoneFor } from '../../config/release-branches.js'
import type { Actor } from '../../core/actor.js'
import type { Pull } from '../../core/item.js'
import type { Effect, Plan } from '../../core/plan.js'
import { isRobot } from '../../framework/authors.js'
import type { RunContext } from '../../framework/context.js'

/**
 * Gives a backport its branch's milestone. Under a freeze that is the permit to merge, so it is only passed on from an
 * original that has it.
 */
export async function milestoneOfBackport(
  { baseRef, milestone: own }: Pick<Pull, 'baseRef' | 'milestone'>,
  original: Pick<Pull, 'milestone'> | undefined,
  { config, reader }: Pick<RunContext, 'config' | 'reader'>,
): Promise<Plan> {
  if (own !== undefined || freezesOn({ trunk: baseRef, milestone: original?.milestone }, config).length > 0) return []
  const open = await reader.openMilestones((cached) => milestoneFor(baseRef, cached, config) !== undefined)
  const milestone = milestoneFor(baseRef, open, config)
  if (milestone) return [{ kind: 'milestone', milestone }]
  const title = configuredMilestone(baseRef, config)
  return title === undefined ? [] : [notOpen(title)]
}

export function notOpen(milestone: string): Effect {
  return { kind: 'log', message: 'release.milestones names a milestone that is not open', fields: { milestone } }
}

/** One assignment for each person among them, in order. */
export function assignmentsTo(actors: readonly (Actor | undefined)[], config: RunContext['config']): Effect[] {
  const logins = actors.flatMap((actor) => (actor && !isRobot(actor, config) ? [actor.login] : []))
  return [...new Set(logins)].map((login) => ({ kind: 'people', roster: 'assignees', add: [login], remove: [] }))
}

export async function hasHadAssignee(number: number, reader: RunContext['reader']): Promise<boolean> {
  return (await reader.rosterEvents(number)).some(({ roster }) => roster === 'assignees')
}
