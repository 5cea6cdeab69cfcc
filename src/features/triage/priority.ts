import { labelFamily } from '../../framework/commands/label-family.js'

export const priority = labelFamily({
  name: 'priority',
  summary:
    "Sets the one `priority/*` label: the repository's own, or `critical-urgent`, `important-soon`, `important-longterm`, `backlog` or `awaiting-more-evidence`.",
  examples: ['/priority critical-urgent', '/remove-priority backlog'],
  audience: ['triage'],
  isExclusive: true,
})
