import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'
import { MINUTE } from '../../src/core/clock.js'
import { startBot } from '../support/bot.js'
import { repliesOn } from '../support/story.js'

test('with warm caches, commands keep to their request budgets, echoes included', async () => {
  const { issue, say, deliver } = await startBot({ labels: ['kind/bug', 'priority/important-soon'] })
  await say(issue(), 'tom', '/priority backlog\n/milestone v2.0')
  const item = issue()
  const bodies = [
    'Thanks!',
    '/priority backlog',
    '/priority important-soon',
    '/kind bug\n/area hull\n/sig engine',
    '/milestone v2.0',
    '/close',
  ]
  const costs = []
  for (const body of bodies) {
    item.comment('tom', body)
    costs.push((await deliver()).length)
  }
  expect(costs).toEqual([0, 1, 2, 1, 1, 3])
})

test('commands run from bodies, reviews and review threads', async () => {
  const { repo, deliver } = await startBot()
  const item = repo.openIssue('rita', { title: 'It leaks', body: '/kind bug' })
  item.editBody('rita', '/kind bug\n/area deck')
  const pull = repo.openPull('rita', { title: 'Caulk', body: '/area hull', files: { 'a.txt': 'a' } })
  pull.review('tom', '/priority backlog')
  pull.replyInThread('tom', '/close')
  await deliver()
  expect([item.labelNames, pull.labelNames, pull.state]).toEqual([
    ['area/deck', 'kind/bug'],
    ['area/hull', 'priority/backlog'],
    'closed',
  ])
})

test('a payload that is out of date does not keep a write from happening', async () => {
  const { issue, deliver } = await startBot()
  const item = issue('priority/backlog')
  item.comment('tom', '/priority backlog')
  item.removeLabel('maya', 'priority/backlog')
  item.addLabel('maya', 'priority/important-soon')
  item.addLabel('maya', 'kind/bug')
  await deliver()
  expect(item.labelNames).toEqual(['kind/bug', 'priority/backlog'])
})

test('a label or milestone that is not in the cache is looked up afresh', async () => {
  const { sandbox, repo, issue, say } = await startBot()
  const item = issue()
  await say(item, 'tom', '/area hull\n/milestone v2.0')
  sandbox.daysAgo(0, () => [repo.createLabel('maya', 'area/mast'), repo.createMilestone('maya', 'v3.0')])
  expect([await say(item, 'tom', '/area mast\n/milestone v3.0'), item.milestone?.title]).toEqual([[], 'v3.0'])
})

test('a write that fails is reported, never confirmed, and does not stop the rest', async () => {
  const { sandbox, issue, say } = await startBot()
  const item = issue()
  sandbox.network.failOnce(/PATCH .*issues\/1$/, { status: 403 })
  expect(await say(item, 'tom', '/close\n/kind bug')).toEqual([
    '@tom `/close`: It failed: `GitHub answered 403: Injected fault`',
  ])
  expect([item.state, item.labelNames]).toEqual(['open', ['kind/bug']])
})

test('a reopening that fails leaves the labels that let anyone try again', async () => {
  const { sandbox, issue, say } = await startBot()
  const item = issue('lifecycle/rotten')
  item.close('maya')
  sandbox.network.failOnce(/PATCH/, { status: 422 })
  expect([await say(item, 'sam', '/reopen'), item.labelNames]).toEqual([
    [expect.stringContaining('It failed')],
    ['lifecycle/rotten'],
  ])
})

test.each(['before', 'after'] as const)('a reply that fails %s it lands is posted once', async (when) => {
  const { sandbox, issue, say } = await startBot()
  sandbox.network.failOnce(/POST .*comments/, { when })
  expect(await say(issue(), 'tom', '/close')).toHaveLength(1)
})

test('fifty commands run, and fifty-one do not', async () => {
  const { issue, say } = await startBot()
  const item = issue()
  expect(await say(item, 'sam', '/kind bug\n'.repeat(51))).toEqual([expect.stringContaining('limit of 50')])
  expect(item.labelNames).toEqual([])
  await say(item, 'sam', '/kind bug\n'.repeat(50) + '/usr\n'.repeat(50))
  expect(item.labelNames).toEqual(['kind/bug'])
})

test("a reply keeps the commenter's text from pinging, linking or commanding", async () => {
  const { issue, say } = await startBot()
  const [reply] = await say(issue(), 'tom', '/milestone `` @all <img src=x> [a](http://b)\n/area `@all\u2028/close')
  const prose = new MarkdownIt({ html: true }).render(reply).replace(/<code>.*?<\/code>/g, '')
  expect(prose).not.toMatch(/@all|<img|<a /)
  expect(reply).not.toMatch(/^\s*\//m)
})

test('an invalid config stops commands, and the push that repairs it counts at once', async () => {
  const { repo, issue, say } = await startBot({ config: 'commands:\n  close: { alow: [admin] }\n' })
  const item = issue()
  expect(await say(item, 'tom', 'Just a remark.')).toEqual([])
  expect(await say(item, 'tom', '/close')).toMatchSnapshot()
  expect(item.state).toBe('open')
  repo.push('maya', { '.github/plimsoll.yml': '' })
  await say(item, 'tom', '/close')
  expect(item.state).toBe('closed')
})

test('a config that cannot be read is not taken for no config', async () => {
  const { sandbox, issue, say } = await startBot({ config: 'commands: { close: { allow: admin } }' })
  const item = issue()
  sandbox.network.failOnce(/graphql/, { status: 403 })
  expect([await say(item, 'tom', '/close'), item.state]).toEqual([
    [expect.stringContaining('could not be read')],
    'open',
  ])
})

test('a config on another branch counts for nothing, and a missed push is caught within five minutes', async () => {
  const { sandbox, repo, clock, issue, say } = await startBot()
  const item = issue()
  repo.push('maya', { '.github/plimsoll.yml': 'commands: false' }, 'next')
  expect(await say(item, 'sam', '/close')).toHaveLength(1)
  sandbox.daysAgo(0, () => repo.push('maya', { '.github/plimsoll.yaml': 'commands: false' }))
  clock.advance(5 * MINUTE + 1)
  expect(await say(item, 'sam', '/close')).toHaveLength(0)
})

test("the owner's config applies until the repository has its own, even an empty one", async () => {
  const { sandbox, repo, issue, say } = await startBot()
  const shared = sandbox.createRepository('acme/.github', { files: { '.github/plimsoll.yml': 'robot: x' } })
  const item = issue()
  expect(await say(item, 'sam', '/close')).toEqual([expect.stringContaining('acme/.github:.github/plimsoll.yml:1')])
  shared.push('ada', { '.github/plimsoll.yml': 'commands: false' })
  expect(await say(item, 'sam', '/close')).toEqual([])
  repo.push('maya', { '.github/plimsoll.yml': '' })
  await say(item, 'sam', '/close')
  expect(repliesOn(item).at(-1)).toContain('You may not')
})

test('when only part of a label change lands, the reply says which', async () => {
  const { sandbox, issue, say } = await startBot()
  sandbox.network.failOnce(/DELETE/, { status: 403 })
  expect(await say(issue('priority/backlog'), 'tom', '/kind bug\n/priority important-soon')).toEqual([
    '@tom `/priority important-soon`: `priority/backlog` could not be removed: `GitHub answered 403: Injected fault`',
  ])
})

test('fifty mistyped values look the labels up afresh once', async () => {
  const { issue, say, deliver } = await startBot()
  const item = issue()
  await say(item, 'sam', '/area hull')
  item.comment('sam', Array.from({ length: 50 }, (_, i) => `/area wrong-${i}`).join('\n'))
  expect(await deliver()).toEqual([expect.stringMatching(/^GET .*labels/), expect.stringMatching(/^POST .*comments/)])
})

test('a pull request reopened by command is labelled and checked like any other', async () => {
  const { sandbox, repo, say } = await startBot({ config: 'labels: { size: true, require: kind }' })
  const pull = sandbox.daysAgo(1, () => repo.openPull('rita', { title: 'Caulk', files: { a: 'a' } }))
  pull.close('rita')
  await say(pull, 'rita', '/reopen')
  expect([pull.labelNames, pull.check('plimsoll/compatibility')?.conclusion]).toEqual([
    ['needs-kind', 'size/XS'],
    'success',
  ])
})
