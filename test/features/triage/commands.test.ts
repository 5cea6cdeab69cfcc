import { expect, test } from 'vitest'
import { BUILT_IN_COMMANDS } from '../../../src/features/registry.js'
import { decide } from '../../framework/commands/decide.js'
import { startBot } from '../../support/bot.js'

test('every command that a feature defines is in the registry', () => {
  const modules = Object.values<object>(import.meta.glob('../../../src/features/*/*.ts', { eager: true }))
  const defined = modules.flatMap((module) => Object.values(module)).filter((value) => value?.judge)
  expect(defined.length).toBeGreaterThan(15)
  expect(defined.filter((command) => !BUILT_IN_COMMANDS.includes(command))).toEqual([])
})

test('every example in the help runs without a problem', async () => {
  const labels = ['area/storage', 'sig/node', 'release-blocker', 'needs design']
  const { sandbox, repo, say } = await startBot({
    labels,
    roles: { octocat: 'write' },
    milestones: ['v1.13', 'Spring Cleanup'],
  })
  repo.push('ada', {}, 'release-1.13')
  const pull = repo.openPull('rita', { title: 'Caulk the hull', files: { 'go.mod': 'require (' } })
  for (const example of BUILT_IN_COMMANDS.flatMap(({ examples }) => examples)) {
    sandbox.daysAgo(0, () => pull.setMilestone('ada', 'v1.13'))
    expect((await say(pull, 'ada', example)).join()).not.toContain(`\`${example}\`:`)
  }
})

test.each([
  [['priority/backlog', 'kind/bug'], '/priority critical-urgent', ['kind/bug', 'priority/critical-urgent']],
  [['priority/backlog', 'priority/ours'], '/priority ours', ['priority/ours']],
  [[], '/priority backlog\n/priority important-soon', ['priority/important-soon']],
  [['priority/ours'], '/priority backlog\n/remove-priority backlog', []],
  [[], '/kind bug, Regression\n/area hull deck\n/remove-area deck', ['area/hull', 'kind/bug', 'kind/regression']],
  [[], '/kind kind/bug', ['kind/bug']],
  [[], '/area engine room', ['area/Engine Room']],
  [['lifecycle/stale'], '/lifecycle frozen', ['lifecycle/frozen']],
  [['lifecycle/rotten'], '/remove-lifecycle stale', ['lifecycle/rotten']],
  [[], '/triage accepted', ['triage/accepted']],
  [[], '/good-first-issue', ['good first issue', 'help wanted']],
  [['good first issue', 'help wanted'], '/remove-good-first-issue', ['help wanted']],
  [['good first issue', 'help wanted'], '/remove-help', []],
  [[], '/label "Status: 50% done?"', ['status: 50% done?']],
  [['status: 50% done?'], '/remove-label status: 50% done?', []],
])('on %j, %j silently leaves %j', async (before, body, after) => {
  const labels = ['area/hull', 'area/deck', 'area/Engine Room', 'status: 50% done?', 'priority/ours']
  expect(await decide('tom', body, { labels, item: { labels: before } })).toMatchObject({ replies: [], labels: after })
})

test('a label whose name needs escaping goes on and comes off', async () => {
  const { issue, say } = await startBot({ labels: ['status: 50% done?'] })
  const item = issue()
  expect([await say(item, 'tom', '/label status: 50% done?'), item.labelNames]).toEqual([[], ['status: 50% done?']])
  expect([await say(item, 'tom', '/remove-label status: 50% done?'), item.labelNames]).toEqual([[], []])
})

test('a standard label is created with its colour and a description', async () => {
  const { repo, issue, say } = await startBot()
  await say(issue(), 'sam', '/kind flake')
  expect(repo.label('kind/flake')).toMatchObject({ color: 'f7c6c7', description: 'A test fails now and then.' })
})

test('mistakes get one reply that says what would be valid, and change nothing', async () => {
  const { repo, issue, say } = await startBot({ labels: ['wontfix', 'skew/breaking'] })
  const item = issue()
  const lines = [
    '/area hul',
    '/priority',
    '/priority backlog for now',
    '/milestone v3',
    '/close when it ships',
    '/label kind/bug',
    '/label skew/breaking',
    '/label wont fix',
    '/help me',
    '/lifecycle dead',
    '/milestnoe v2.0',
    '/retest',
  ]
  expect(await say(item, 'tom', lines.join('\n'))).toMatchSnapshot()
  expect([item.labelNames, item.state, item.milestone, repo.label('area/hul')]).toEqual([[], 'open', null, undefined])
})

test('the valid values of a command still apply beside a bad one', async () => {
  const { issue, say } = await startBot()
  const item = issue()
  expect([(await say(item, 'sam', '/area hull mast')).length, item.labelNames]).toEqual([1, ['area/hull']])
})

test.each(['\n', '\r\n'])('several commands all apply, in any order, with %j', async (end) => {
  const { issue, say } = await startBot()
  const lines = ['/priority backlog', '/milestone winter  refit', '/sig engine']
  for (const body of [lines, lines.toReversed()]) {
    const item = issue()
    await say(item, 'maya', body.join(end))
    expect([item.labelNames, item.milestone?.title]).toEqual([['priority/backlog', 'sig/engine'], 'Winter Refit'])
    await say(item, 'maya', '/milestone clear')
    expect(item.milestone).toBeNull()
  }
})

test.each([
  ['/close', 'completed', '@tom Closed this issue as completed.'],
  ['/close Not Planned', 'not_planned', '@tom Closed this issue as not planned.'],
  ['/close duplicate', 'duplicate', '@tom Closed this issue as a duplicate.'],
])('%s closes as %s, and confirms', async (body, reason, reply) => {
  const { issue, say } = await startBot()
  const item = issue()
  expect([await say(item, 'tom', body), item.state, item.stateReason]).toEqual([[reply], 'closed', reason])
  expect(await say(item, 'tom', body)).toEqual(['@tom This issue is already closed.'])
})

test('closing and reopening in one comment does neither, and says so', async () => {
  const { issue, say } = await startBot()
  const item = issue()
  expect([await say(item, 'tom', '/close\n/reopen'), item.timeline.map(({ event }) => event)]).toEqual([
    [expect.stringContaining('cancel out')],
    ['commented', 'commented'],
  ])
})

test("a repository's own names work in commands, and displace one another", async () => {
  const config =
    'labels:\n  prefixes: [wg]\n  names: { priority/critical-urgent: P0, kind/bug: bug, lifecycle/stale: [Stale, idle] }'
  const { issue, say } = await startBot({ config, labels: ['wg/paint'] })
  const item = issue('idle', 'Stale', 'priority/backlog')
  await say(item, 'tom', '/priority p0\n/kind bug\n/wg paint')
  await say(item, 'sam', '/remove-lifecycle stale')
  expect(item.labelNames).toEqual(['P0', 'bug', 'wg/paint'])
  expect(await say(item, 'tom', '/remove-label bug')).toEqual(['@tom `/remove-label bug`: `bug` is set with `/kind`.'])
  await say(item, 'tom', '/priority backlog')
  expect(item.labelNames).toEqual(['bug', 'priority/backlog', 'wg/paint'])
})

test('help shows the commands as configured', async () => {
  const config = 'triagers: [member]\ncommands:\n  sig: false\n  close: { allow: ["team:crew", maintain] }'
  const { issue, say } = await startBot({ config })
  const [help] = await say(issue(), 'sam', '/plimsoll help')
  expect(help).toContain(
    '| `/close [not-planned\\|duplicate [#NUMBER]]` | the team `crew` or people with maintain access |',
  )
  expect(help).toContain('people with triage access or members of the organisation')
  expect(help).not.toMatch(/\/sig|^\s*\//m)
})

test('a command with words after it that it does not take is not carried out', async () => {
  const { issue, say } = await startBot()
  const item = issue()
  item.close('maya')
  expect([(await say(item, 'tom', '/reopen if it happens again')).length, item.state]).toEqual([1, 'closed'])
})
