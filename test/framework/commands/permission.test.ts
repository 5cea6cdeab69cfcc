import { expect, test } from 'vitest'
import { MINUTE } from '../../../src/core/clock.js'
import { startBot } from '../../support/bot.js'
import { decide } from './decide.js'

const STALE = 'lifecycle/stale'
const allow = (who: string) => `commands: { close: { allow: [${who}] } }`

test.each([
  ['', 'sam', [], 'open'],
  ['', 'rita', [], 'closed'],
  ['', 'tom', [], 'closed'],
  ['', 'sam', [STALE], 'closed'],
  ['', 'stranger[bot]', [STALE], 'open'],
  ['robots: [sweeper]', 'sweeper[bot]', [STALE], 'closed'],
  ['robots: [sweeper]', 'sweeper[bot]', [], 'open'],
  ['triagers: [member]', 'mel', [], 'closed'],
  ['triagers: ["team:crew"]', 'mel', [], 'open'],
  [allow('write'), 'tom', [], 'open'],
  [allow('write'), 'ada', [], 'closed'],
  [allow('write'), 'rita', [STALE], 'open'],
  [`triagers: [member]\n${allow('write')}`, 'mel', [], 'open'],
  [allow('"team:crew"'), 'cory', [], 'closed'],
  [allow('"team:crew"'), 'ada', [], 'open'],
  [allow('"user:SAM"'), 'sam', [], 'closed'],
  [allow('"user:sam[bot]"'), 'sam', [], 'open'],
  [allow(''), 'ada', [], 'open'],
])('under %j, /close by %s on %j leaves it %s', async (config, login, labels, state) => {
  expect((await decide(login, '/close', { config, item: { labels } })).state).toBe(state)
})

test("members, teams and robots are looked up on GitHub and in the repository's config", async () => {
  const { repo, issue, say } = await startBot({ config: `robots: [sweeper]\n${allow('member, "team:crew", robots')}` })
  repo.owner.members.push('mel')
  repo.owner.teams.crew = ['cory']
  const closers = []
  for (const login of ['mel', 'cory', 'sweeper[bot]', 'stranger[bot]', 'sam']) {
    const item = issue()
    await say(item, login, '/close')
    if (item.state === 'closed') closers.push(login)
  }
  expect(closers).toEqual(['mel', 'cory', 'sweeper[bot]'])
})

test('a refusal says who may, and the rest of the comment runs', async () => {
  const { issue, say } = await startBot()
  const item = issue()
  expect(await say(item, 'sam', '/priority backlog\n/close\n/remove-lifecycle frozen\n/kind bug')).toMatchSnapshot()
  expect(item.labelNames).toEqual(['kind/bug'])
})

test('a stranger closes a stale issue as not planned, and anyone can reopen it', async () => {
  const { issue, say } = await startBot()
  const item = issue(STALE, 'kind/bug')
  await say(item, 'sam', '/close')
  expect(item.stateReason).toBe('not_planned')
  expect([await say(item, 'sue', '/reopen'), item.labelNames]).toEqual([['@sue Reopened this issue.'], ['kind/bug']])
})

test('staleness is judged on the item as it is, not as the payload had it', async () => {
  const { issue, deliver } = await startBot()
  const item = issue(STALE)
  item.comment('sam', '/close')
  item.removeLabel('maya', STALE)
  await deliver()
  expect(item.state).toBe('open')
})

test('the right to remove stale does not extend to another value on the line', async () => {
  const { issue, say } = await startBot()
  const item = issue(STALE, 'lifecycle/frozen')
  await say(item, 'sam', '/remove-lifecycle stale frozen')
  expect(item.labelNames).toEqual(['lifecycle/frozen', STALE])
})

test('an exempt or blocking label needs triage, even to displace it', async () => {
  const config = 'commands: { priority: { allow: anyone } }\nlifecycle: { exempt: { labels: [area/hull] } }'
  const { issue, say } = await startBot({ config })
  const [plain, blocker] = [issue(), issue('priority/critical-urgent')]
  expect(await say(plain, 'sam', '/area hull')).toEqual([
    '@sam `/area hull`: Only people with triage access may add or remove `area/hull`.',
  ])
  await say(plain, 'sam', '/priority critical-urgent\n/priority backlog')
  await say(blocker, 'sam', '/priority backlog')
  expect([plain.labelNames, blocker.labelNames]).toEqual([['priority/backlog'], ['priority/critical-urgent']])
})

test('so does a label that exempts only one kind of item', async () => {
  const { issue, say } = await startBot({ config: 'lifecycle: { issues: { exempt: { labels: [area/hull] } } }' })
  expect(await say(issue(), 'sam', '/area hull')).toEqual([expect.stringContaining('Only people with triage')])
})

test('a lookup that fails is no yes', async () => {
  const { sandbox, issue, say } = await startBot()
  const item = issue()
  sandbox.network.fault = ({ url }) => (url.pathname.endsWith('/permission') ? { status: 403 } : undefined)
  expect([await say(item, 'ada', '/close'), item.state]).toEqual([[expect.stringContaining('a lookup failed')], 'open'])
})

test('a role that is taken away stops working within a minute', async () => {
  const { repo, clock, issue, say } = await startBot()
  const item = issue()
  await say(item, 'tom', '/priority backlog')
  repo.roles.tom = 'read'
  clock.advance(MINUTE + 1)
  await say(item, 'tom', '/remove-priority backlog')
  expect(item.labelNames).toEqual(['priority/backlog'])
})

test('an edit runs its new lines as the editor, and does not repeat the old ones', async () => {
  const { issue, deliver } = await startBot()
  const item = issue()
  const comment = item.comment('tom', '/priority backlog\nIt leeks.')
  await deliver()
  item.removeLabel('maya', 'priority/backlog')
  await deliver()
  item.editComment('tom', comment, '/priority backlog\nIt leaks.')
  expect(await deliver()).toEqual([])
  item.editComment('sam', comment, '/priority backlog\n/milestone v2.0\n/kind bug')
  await deliver()
  expect([item.labelNames, item.milestone]).toEqual([['kind/bug'], null])
})

test('a command that is turned off is silent, near misses included', async () => {
  for (const config of ['commands: false', 'commands: { priority: false }']) {
    const { issue, say } = await startBot({ config })
    const item = issue()
    expect([await say(item, 'tom', '/priority backlog\n/remove-priority x\n/priorty'), item.labelNames]).toEqual([
      [],
      [],
    ])
  }
})

test('a stranger gets twenty replies an hour, and their commands still run', async () => {
  const { clock, issue, say } = await startBot()
  const item = issue()
  for (let sent = 0; sent < 20; sent++) {
    for (const login of ['sam', 'tom']) expect(await say(item, login, '/area mast')).toHaveLength(1)
  }
  expect([await say(item, 'sam', '/area mast hull'), item.labelNames]).toEqual([[], ['area/hull']])
  expect(await say(item, 'tom', '/area mast')).toHaveLength(1)
  clock.advance(61 * MINUTE)
  expect(await say(item, 'sam', '/area mast')).toHaveLength(1)
})
