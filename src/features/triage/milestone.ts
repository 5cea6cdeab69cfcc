import type { Milestone } from '../../core/item.js'
import { code } from '../../core/text.js'
import { choices, findByName } from '../../framework/commands/choices.js'
import { defineCommand } from '../../framework/commands/command.js'

const isClear = (args: string): boolean => args.toLowerCase() === 'clear'

export function findMilestone(open: readonly Milestone[], args: string): Milestone | undefined {
  return findByName(open, args, ({ title }) => title)
}

export const milestone = defineCommand({
  name: 'milestone',
  usage: ['/milestone TITLE', '/milestone clear'],
  summary: 'Puts the item in an open milestone, whose title may contain spaces. `clear` removes the milestone.',
  examples: ['/milestone v1.13', '/milestone Spring Cleanup', '/milestone clear'],
  audience: ['triage'],
  aspect: 'milestone',
  gather: async ({ args }, { reader }) =>
    isClear(args) ? [] : reader.openMilestones((cached) => findMilestone(cached, args) !== undefined),
  decide({ args }, open) {
    const chosen = isClear(args) ? null : findMilestone(open, args)
    if (chosen !== undefined) return { effects: [{ kind: 'milestone', milestone: chosen }] }

    const titles = open.map(({ title }) => title)
    const hint = open.length > 0 ? `Use ${choices([...titles, 'clear'], args)}.` : 'This repository has none.'
    return { problem: `${args ? `There is no open milestone ${code(args, 60)}.` : 'It needs a milestone.'} ${hint}` }
  },
})
