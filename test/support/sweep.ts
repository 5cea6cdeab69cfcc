import { afterAll, afterEach, beforeAll } from 'vitest'
import { BOT } from '../../sandbox/model.js'
import { Sandbox } from '../../sandbox/sandbox.js'
import { plimsoll } from './cli.js'

/** One sandbox for a file of tests, each of which makes a repository of its own. Maya may write there. */
export function useBacklogs() {
  let sandbox: Sandbox
  beforeAll(async () => {
    sandbox = await Sandbox.start()
  })
  afterEach(() => {
    sandbox.network.fault = () => undefined
  })
  afterAll(() => sandbox.stop())

  return (config?: string) => {
    const repo = sandbox.createRepository(`acme/ship${sandbox.repositories.length}`, {
      roles: { maya: 'write' },
      labels: ['lifecycle/stale', 'lifecycle/rotten'],
      files: config === undefined ? {} : { '.github/plimsoll.yml': config },
    })
    const from = sandbox.requests.length
    return {
      sandbox,
      repo,
      requests: (kind: string) => sandbox.requests.slice(from).filter((request) => request.kind === kind).length,
      /** An issue opened that many days ago. */
      idle: (days: number, title = 'The winch jams') => sandbox.daysAgo(days, () => repo.openIssue('rita', { title })),
      /** An old issue that got the label that many days ago. */
      marked: (label: string, days: number) => {
        const issue = sandbox.daysAgo(500, () => repo.openIssue('rita', { title: 'The winch jams' }))
        sandbox.daysAgo(days, () => issue.addLabel(BOT, label))
        return issue
      },
      sweep: (flags = ['--apply'], login = 'maya') =>
        plimsoll(['sweep', repo.fullName, ...flags], {
          env: { ...sandbox.cliEnv(login), PLIMSOLL_WRITES_PER_MINUTE: '0' },
        }),
    }
  }
}
