import { rosterCommand } from './roster-command.js'

export const cc = rosterCommand('reviewers', {
  name: 'cc',
  usage: ['/cc [@USER|@ORG/TEAM…]', '/uncc [@USER|@ORG/TEAM…]'],
  summary: "Requests a review from them, or else you, or withdraws it. By default, withdrawing another's takes triage.",
  examples: ['/cc @octocat', '/uncc'],
  isForPulls: true,
})
