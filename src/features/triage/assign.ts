import { rosterCommand } from './roster-command.js'

export const assign = rosterCommand('assignees', {
  name: 'assign',
  usage: ['/assign [@USER…]', '/unassign [@USER…]'],
  summary: 'Assigns or unassigns those people, or else you. By default, unassigning someone else takes triage.',
  examples: ['/assign', '/unassign @octocat'],
})
