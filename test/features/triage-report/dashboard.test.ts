import { expect, test } from 'vitest'
import { BOT } from '../../../sandbox/model.js'
import { entryOf, SAMPLE } from '../../../scripts/sample-triage.js'
import { hasGate } from '../../../src/config/schema.js'
import { loadConfig } from '../../../src/engine/config.js'
import { runJob } from '../../../src/engine/jobs.js'
import { JOBS } from '../../../src/features/registry.js'
import { dashboardBody, dashboardJob } from '../../../src/features/triage-report/dashboard.js'
import { HEADING_KEYS } from '../../../src/features/triage-report/report.js'
import { connect } from '../../../src/hosts/action/connect.js'
import { Journal } from '../../../src/hosts/action/journal.js'
import { configOf } from '../../support/backlog.js'
import { startBot } from '../../support/bot.js'
import { plimsoll } from '../../support/cli.js'

const ON = 'triage:\n  dashboard: true\n'
const ACTIONS = 'github-actions[bot]'

async function start(config = '') {
  const bot = await startBot({ config: ON + config })
  const { sandbox, repo } = bot
  const env = (login: string) => ({ ...sandbox.cliEnv(login), PLIMSOLL_WRITES_PER_MINUTE: '0' })
  async function run(login = BOT) {
    const host = (await connect(repo.fullName, env(login), new Journal('schedule'))).forJobs()
    return runJob(dashboardJob, await loadConfig(host.repository.reader), host)
  }
  const writes = () => sandbox.requests.filter(({ kind }) => kind === 'write').length
  const json = async (command: string) =>
    JSON.parse((await plimsoll([command, 'acme/ship', '--format', 'json'], { env: env('maya') })).stdout)
  const waiting = sandbox.daysAgo(20, () => repo.openIssue('rita', { title: 'It leaks, @maya: see #7' }))
  return { ...bot, run, writes, json, waiting }
}

test('it is off by default, and turns nothing else on', () => {
  const due = (yaml: string) => JOBS.filter((job) => job.every(configOf(yaml))).map(({ name }) => name)
  expect(due(ON)).toEqual([...due(''), 'dashboard'])
  expect(hasGate(configOf(ON))).toBe(false)
})

test('one issue is opened, edited only when the report changes, and left alone once closed', async () => {
  const { repo, run, writes, waiting } = await start()
  expect((await run()).result).toEqual({ dashboard: { state: 'opened', number: 2 } })
  const dashboard = repo.item(2)
  expect(dashboard.body).toContain('`#1` `It leaks, @maya: see #7`')
  await run()
  expect(writes()).toBe(1)

  waiting.comment('maya', 'Where?')
  await run()
  expect([writes(), dashboard.body]).toEqual([2, expect.stringContaining('Nothing waits for the team')])

  dashboard.close('maya')
  waiting.addLabel('maya', 'release-blocker')
  expect([(await run()).result, writes()]).toEqual([{ dashboard: { state: 'closed', number: 2 } }, 2])
  dashboard.reopen('maya')
  await run()
  expect([repo.items.length, dashboard.body]).toEqual([2, expect.stringContaining('Release blockers (1)')])
})

test('it is never listed, counted, labelled or swept, and a look-alike is', async () => {
  const { sandbox, repo, run, json, deliver, waiting } = await start('labels:\n  require: [kind]\n')
  const alike = repo.openIssue('maya', { title: 'Triage dashboard', body: dashboardBody(SAMPLE) })
  await run(ACTIONS)
  const dashboard = repo.item(3)
  await deliver()
  dashboard.close('tom')
  dashboard.reopen('tom')
  await deliver()
  expect([dashboard.labelNames, alike.labelNames, alike.edit]).toEqual([[], ['needs-kind'], undefined])

  const { untriaged, metrics } = await json('triage')
  expect([untriaged.map(({ number }) => number), metrics.opened]).toEqual([[alike.number], 2])
  sandbox.age(400)
  expect((await json('sweep')).actions.map(({ number }) => number)).toEqual([waiting.number, alike.number])
})

test("another workflow's issue of that title, and a closed look-alike, are not taken for it", async () => {
  const { repo, run } = await start()
  repo.openIssue(ACTIONS, { title: 'Triage dashboard', body: 'Ours.' })
  repo.openIssue('sam', { title: 'Triage dashboard', body: dashboardBody(SAMPLE) }).close('sam')
  expect((await run(ACTIONS)).result).toEqual({ dashboard: { state: 'opened', number: 4 } })
})

test("a server takes over the Action's, and restores its own after an edit", async () => {
  const [moved, edited] = [await start(), await start()]
  await moved.run(ACTIONS)
  expect((await moved.run()).result).toEqual({ dashboard: { state: 'unchanged', number: 2 } })
  await edited.run()
  edited.repo.item(2).editBody('maya', 'Oops.')
  expect((await edited.run()).result).toEqual({ dashboard: { state: 'updated', number: 2 } })
})

test("the Action takes over an App's, even under another title, and stops if that one is closed", async () => {
  const { repo, run, waiting } = await start()
  await run()
  repo.item(2).title = 'Our board'
  waiting.comment('maya', 'Where?')
  expect((await run(ACTIONS)).result).toEqual({ dashboard: { state: 'updated', number: 2 } })
  repo.item(2).close('maya')
  expect([(await run(ACTIONS)).result, repo.items.length]).toEqual([{ dashboard: { state: 'closed', number: 2 } }, 2])
})

test('a lost answer does not open a second', async () => {
  const { sandbox, repo, run } = await start()
  sandbox.network.failOnce(/POST .*\/issues$/, { when: 'after' })
  await run()
  expect(repo.items).toHaveLength(2)
})

test('of two runs at the same moment, only the older issue stays open and is kept', async () => {
  const { sandbox, repo, run } = await start()
  sandbox.network.fault = ({ kind }) => {
    if (kind === 'write' && repo.items.length === 1)
      repo.openIssue(BOT, { title: 'Other', body: dashboardBody(SAMPLE) })
    return undefined
  }
  await run()
  expect(repo.items.map(({ state }) => state)).toEqual(['open', 'open', 'closed'])
  expect((await run()).result).toEqual({ dashboard: { state: 'updated', number: 2 } })
})

test("a person's token, and a repository without issues, get a reason", async () => {
  const { repo, run, writes } = await start()
  expect((await run('maya')).problems.join()).toMatch(/not a person's/)
  repo.hasIssues = false
  expect([(await run()).problems.join(), writes()]).toEqual([expect.stringMatching(/issues turned off/), 0])
})

test('it pings nobody, mentions nothing, and fits in an issue', () => {
  const names = Array(10).fill(`@${'n'.repeat(60)}`)
  const entry = entryOf(`${'r'.repeat(100)}#1`, `@maya #2 ${'|'.repeat(200)}`, 1, {
    assignees: names,
    reviewers: names,
  })
  const body = dashboardBody({
    ...SAMPLE,
    ...Object.fromEntries(HEADING_KEYS.map((key) => [key, Array(99).fill(entry)])),
  })
  expect(body.length).toBeLessThan(65_536)
  expect(body).toContain('And 87 more.')
  const bare = body.replace(/`[^`]*`|\[[^\]]*\]\(https:\/\/redirect\.github\.com\/[^)]*\)/g, '')
  expect(bare).not.toMatch(/@|#\d|https?:/)
})
