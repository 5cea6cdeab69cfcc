import { GOOD_FIRST_ISSUE, HELP_WANTED } from '../../core/labels.js'
import { defineCommand, noFacts } from '../../framework/commands/command.js'
import { labelFamily } from '../../framework/commands/label-family.js'
import type { Command } from '../../framework/context.js'

export const priority = labelFamily({
  name: 'priority',
  summary:
    "Sets the one `priority/*` label: the repository's own, or `critical-urgent`, `important-soon`, `important-longterm`, `backlog` or `awaiting-more-evidence`.",
  examples: ['/priority critical-urgent', '/remove-priority backlog'],
  audience: ['triage'],
  isExclusive: true,
})

export const kind = labelFamily({
  name: 'kind',
  summary: "Adds or removes `kind/*` labels: the repository's own, or standard ones such as `bug` and `feature`.",
  examples: ['/kind bug regression', '/remove-kind feature'],
  audience: ['anyone'],
})

export const triage = labelFamily({
  name: 'triage',
  summary:
    "Adds or removes `triage/*` labels: the repository's own, or `accepted`, `duplicate`, `needs-information`, `not-reproducible` or `unresolved`.",
  examples: ['/triage accepted', '/remove-triage needs-information'],
  audience: ['triage'],
})

/** `/area`, `/sig`, and each of `labels.prefixes`. */
export function prefixCommand(name: string, example = 'VALUE'): Command {
  return labelFamily({
    name,
    summary: `Adds or removes \`${name}/*\` labels that the repository has.`,
    examples: [`/${name} ${example}`, `/remove-${name} ${example}`],
    audience: ['anyone'],
  })
}

/** A command, with its `/remove-` form, for one label: the first of `add`. */
function toggle(name: string, summary: string, add: readonly string[], remove: readonly string[]): Command {
  const usage = [`/${name}`, `/remove-${name}`]
  return defineCommand({
    name,
    undo: `remove-${name}`,
    usage,
    summary,
    examples: usage,
    audience: ['triage'],
    owns: add.slice(0, 1),
    aspect: 'labels',
    gather: noFacts,
    decide({ args, isUndo }) {
      if (args) return { problem: 'It takes nothing after it.' }
      return { effects: [{ kind: 'labels', add: isUndo ? [] : add, remove: isUndo ? remove : [] }] }
    },
  })
}

export const help = toggle(
  'help',
  'Adds `help wanted`. Removing it removes `good first issue` too.',
  [HELP_WANTED],
  [HELP_WANTED, GOOD_FIRST_ISSUE],
)

export const goodFirstIssue = toggle(
  'good-first-issue',
  'Adds `good first issue` and `help wanted`. Removing it leaves `help wanted`.',
  [GOOD_FIRST_ISSUE, HELP_WANTED],
  [GOOD_FIRST_ISSUE],
)
