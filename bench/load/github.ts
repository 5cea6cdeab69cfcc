// The sandbox, as a process of its own. One repository and one issue stand in for every name and number.

import { issueJson } from '../../sandbox/item.js'
import { repositoryJson } from '../../sandbox/repository-base.js'
import { Sandbox } from '../../sandbox/sandbox.js'
import { existingIssue } from '../rig.js'
import { INSTALLATIONS, type Stage } from './sender.js'

const sandbox = await Sandbox.start()
sandbox.network.latencyMs = 20
const repo = sandbox.createRepository('owner-1/ship', { labels: ['priority/backlog'] })
for (let installation = 2; installation <= INSTALLATIONS; installation++) {
  sandbox.owners.push({ login: `owner-${installation}`, installation, members: [], teams: {} })
}
// An ordinary comment is stored only on an item with a label, which might be a lifecycle label.
const issue = existingIssue({ sandbox, repo }, ['kind/bug'])
sandbox.repository = () => repo
repo.item = () => issue
repo.roleOf = () => 'triage'
// The repository is empty. Asking git each time would take the cores from the server.
repo.git.read = () => undefined

const stage: Stage = { env: sandbox.serverEnv(), issue: issueJson(issue), repository: repositoryJson(repo) }
process.send?.(stage)
process.on('message', () =>
  process.send?.(sandbox.requests.filter(({ call, status }) => status === 200 && /^POST .*labels$/.test(call)).length),
)
process.on('disconnect', () => void sandbox.stop())
