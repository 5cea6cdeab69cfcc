import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ACTIONS } from '../../../sandbox/workflow.js'
import { runAction } from '../../../src/hosts/action/run.js'
import { plimsoll } from '../../support/cli.js'
import { runJobOn } from '../../support/job.js'
import { repliesOn, startStory } from '../../support/story.js'
import { useBacklogs } from '../../support/sweep.js'

const ON = 'release: { notify: true }'
const newBacklog = useBacklogs()

function tools(repo) {
  const merge = (details = {}) => {
    const pull = repo.openPull('ana', { title: 'Mend it', files: { [`${repo.items.length}.txt`]: 'text' }, ...details })
    pull.merge('maya')
    return pull
  }
  const closedIssue = () => {
    const issue = repo.openIssue('rita', { title: 'It leaks' })
    issue.close('maya')
    return issue
  }
  const publish = (tag: string, details = {}) =>
    repo.publishRelease('maya', repo.draftRelease('maya', { tag, ...details }))
  const told = (tag: string) =>
    repo.items.flatMap(({ number, comments }) =>
      comments.filter(({ body }) => body.includes(`[\`${tag}\`]`)).map(() => number),
    )
  return { merge, closedIssue, publish, told }
}

function start(config = ON, tag = 'v1.0.0') {
  const backlog = configuredFor(10, config)
  if (tag) backlog.repo.tag('maya', tag)
  return backlog
}

/** A repository with no tags that has had its config for that many days. */
function configuredFor(days: number, config: string | undefined) {
  const backlog = newBacklog()
  if (config) backlog.sandbox.daysAgo(days, () => backlog.repo.push('maya', { '.github/plimsoll.yml': config }))
  return { ...backlog, ...tools(backlog.repo), run: () => runJobOn('released', backlog) }
}

test('the server tells a pull request and its issue when the release is published', async () => {
  const { sandbox, repo, settled } = await startStory({ config: ON, history: (each) => each.tag('maya', 'v1.0.0') })
  const { merge, closedIssue, publish } = tools(repo)
  const issue = closedIssue()
  const pull = merge({ body: 'Fixes #1' })
  await settled()
  publish('v1.0.1')
  await sandbox.until(() => repliesOn(pull).length > 0)
  const link = `[\`v1.0.1\`](${repo.url}/releases/tag/v1.0.1)`
  expect([...repliesOn(issue), ...repliesOn(pull)]).toEqual([
    `<!-- plimsoll:v1 released tag=v1.0.1 -->\nThe change that closed this was released in ${link}.`,
    `<!-- plimsoll:v1 released tag=v1.0.1 -->\nReleased in ${link}.`,
  ])
  expect(repo.checkRuns.map(({ name }) => name).join()).not.toContain('gate')
})

test('each is told once, whatever was said since, and a forged marker stops nothing', async () => {
  const { merge, closedIssue, publish, told, run } = start()
  const issue = closedIssue()
  merge({ body: 'Fixes #1' })
  merge({ body: 'Closes #1' }).comment('sam', '<!-- plimsoll:v1 released tag=v1.1.0 -->\nHello')
  publish('v1.1.0')
  merge()
  await run()
  for (let count = 0; count < 12; count++) issue.comment('rita', 'Thanks!')
  await run()
  expect(told('v1.1.0')).toEqual([1, 2, 3])
})

test('reverted changes, locked items, open issues and those of other repositories are left alone', async () => {
  const { repo, merge, closedIssue, publish, told, run } = start()
  closedIssue()
  closedIssue().locked = true
  repo.openIssue('rita', { title: 'Still leaks' })
  closedIssue()
  merge({ title: 'Add turbo', body: 'Fixes #1' })
  merge({ title: 'Revert "Add turbo"', body: 'Reverts #5' })
  merge({ body: 'Fixes #2, fixes #3, fixes acme/other#4' })
  merge().locked = true
  publish('v1.1.0')
  await run()
  expect(told('v1.1.0')).toEqual([7])
})

test.each([
  ['v1.1.0', { prerelease: true }, 0],
  ['v1.1.0-rc.1', {}, 0],
  ['nightly', {}, 0],
  ['crds-v4.0.0', {}, 0],
  ['v1.1.0', {}, 4],
])('%s with %j, published %d days ago, tells nobody', async (tag, details, days) => {
  const { sandbox, merge, publish, told, run } = start()
  merge()
  sandbox.daysAgo(days, () => publish(tag, details))
  await run()
  expect(told(tag)).toEqual([])
})

test("a backport tells its original and that one's issue", async () => {
  const { repo, merge, closedIssue, publish, told, run } = start()
  repo.git.setRef('refs/heads/release-1.0', repo.git.resolve('main'))
  closedIssue()
  merge({ body: 'Fixes #1' })
  merge()
  merge({ base: 'release-1.0', body: '<!-- plimsoll:v1 cherry-pick of=2 -->\nA backport.' })
  publish('v1.0.1', { target: 'release-1.0' })
  publish('v1.1.0')
  await run()
  expect([told('v1.0.1'), told('v1.1.0')]).toEqual([
    [1, 2, 4],
    [1, 2, 3],
  ])
})

test("a package's release tells only of its own changes", async () => {
  const config = 'release: { notify: true, packages: { cli: { path: cli, tag: "cli-v{version}" } } }'
  const { merge, publish, told, run } = start(config, 'cli-v1.0.0')
  merge({ files: { 'cli/a.txt': 'a' } })
  merge({ files: { 'web/a.txt': 'a' } })
  publish('cli-v1.0.1')
  await run()
  expect(told('cli-v1.0.1')).toEqual([1])
})

test('a refusal is reported, and stops no other comment', async () => {
  const { sandbox, merge, publish, told, run } = start(ON, '')
  merge()
  merge()
  publish('v0.1.0')
  sandbox.network.failOnce(/POST .*issues\/1\/comments/, { status: 403 })
  expect((await run()).problems).toEqual([expect.stringContaining('#1 was not told')])
  expect(told('v0.1.0')).toEqual([2])
})

test('a first release tells what was merged in the last year', async () => {
  const { sandbox, repo, publish, merge, told, run } = configuredFor(500, ON)
  for (const days of [400, 300, 0]) sandbox.daysAgo(days, merge)
  publish('v0.1.0')
  await run()
  expect([repo.items.length, told('v0.1.0')]).toEqual([3, [2, 3]])
})

test.each([
  ['no config', undefined, [2]],
  ['the key off', 'release: { notify: false }', [2]],
  ['the key on, in other words', 'release:\n  notify: true', [1, 2]],
])('a release that was published under %s', async (_, before, numbers) => {
  const { sandbox, repo, publish, merge, told, run } = configuredFor(5, before)
  sandbox.daysAgo(2, () => [merge(), publish('v1.0.0')])
  sandbox.daysAgo(1, () => repo.push('maya', { '.github/plimsoll.yml': ON }))
  merge()
  publish('v1.1.0')
  await run()
  expect([...told('v1.0.0'), ...told('v1.1.0')]).toEqual(numbers)
})

test('a shared config counts from when it had the key', async () => {
  const { sandbox, publish, merge, told, run } = configuredFor(5, '_extends: shared')
  const shared = sandbox.createRepository('acme/shared')
  sandbox.daysAgo(5, () => shared.push('maya', { '.github/plimsoll.yml': 'version: 1' }))
  sandbox.daysAgo(2, () => [merge(), publish('v1.0.0')])
  sandbox.daysAgo(1, () => shared.push('maya', { '.github/plimsoll.yml': ON }))
  merge()
  publish('v1.1.0')
  await run()
  expect([told('v1.0.0'), told('v1.1.0')]).toEqual([[], [2]])
})

test('the Action tells on the event, once, and never on a push', async () => {
  const { sandbox, repo, merge, publish, told } = start()
  merge()
  publish('v1.1.0')
  const step = async (name: string) => {
    const path = join(sandbox.directory, 'released.json')
    const repository = { name: repo.name, owner: { login: repo.owner.login } }
    writeFileSync(path, JSON.stringify({ action: 'published', repository, sender: { login: 'maya' } }))
    const toolkit = {
      getInput: (input) => (input === 'token' ? sandbox.cliEnv(ACTIONS).GITHUB_TOKEN : ''),
      setOutput() {},
      setFailed: (message) => expect.fail(message),
      addSummary: async () => {},
    }
    const env = { GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH: path, GITHUB_REPOSITORY: repo.fullName }
    await runAction(toolkit, { ...env, GITHUB_API_URL: sandbox.url, PLIMSOLL_WRITES_PER_MINUTE: '0' })
    return told('v1.1.0')
  }
  expect([await step('push'), await step('release'), await step('release'), await step('schedule')]).toEqual([
    [],
    [1],
    [1],
    [1],
  ])
})

test('doctor names the event that a workflow lacks', async () => {
  const { sandbox, repo } = start()
  const doctor = async (triggers: string) => {
    repo.push('maya', { '.github/workflows/plimsoll.yml': `on: [${triggers}]` })
    return (await plimsoll(['doctor', repo.fullName], { env: sandbox.cliEnv('maya') })).stdout
  }
  expect(await doctor('issues')).toMatch(/^warning +release +release.notify needs the event release/m)
  expect(await doctor('issues, release')).toMatch(/^ok +release /m)
})
