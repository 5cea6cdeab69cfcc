import { GOOD_FIRST_ISSUE, HELP_WANTED } from '../../core/labels.js'
import { defineCommand, noFacts } from '../../framework/commands/command.js'
import type { Command, CommandInfo } from '../../framework/context.js'

function toggle(info: Pick<CommandInfo, 'name' | 'summary' | 'owns'>, add: string[], remove: string[]): Command {
  const usage = [`/${info.name}`, `/remove-${info.name}`]
  return defineCommand({
    ...info,
    undo: `remove-${info.name}`,
    usage,
    examples: usage,
    audience: ['triage'],
    aspect: 'labels',
    gather: noFacts,
    decide({ args, isUndo }) {
      if (args) return { problem: 'It takes nothing after it.' }
      return { effects: [{ kind: 'labels', add: isUndo ? [] : add, remove: isUndo ? remove : [] }] }
    },
  })
}

export const help = toggle(
  { name: 'help', summary: 'Adds `help wanted`. Removing it removes `good first issue` too.', owns: [HELP_WANTED] },
  [HELP_WANTED],
  [HELP_WANTED, GOOD_FIRST_ISSUE],
)

export const goodFirstIssue = toggle(
  {
    name: 'good-first-issue',
    summary: 'Adds `good first issue` and `help wanted`. Removing it leaves `help wanted`.',
    owns: [GOOD_FIRST_ISSUE],
  },
  [GOOD_FIRST_ISSUE, HELP_WANTED],
  [GOOD_FIRST_ISSUE],
)
