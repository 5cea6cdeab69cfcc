import { Octokit } from '@octokit/rest'
import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { BOT } from '../../sandbox/model.js'
import { HOUR, MINUTE } from '../../src/core/clock.js'
import { Gateway } from '../../src/github/gateway.js'
import { toEvent } from '../../src/github/webhooks/payloads.js'
import { dispatchWithRetry } from '../../src/hosts/action/run.js'
import { deliveryFor } from '../../src/hosts/server/intake.js'
import { Worker } from '../../src/hosts/server/worker.js'
import { startBot } from '../support/bot.js'
import { fakeClock } from '../support/clock.js'
import { repliesOn } from '../support/story.js'

const LATE = { isOutOfOrder: true }
const REPEAT = { isRepeat: true, failures: 1 }
const stateOf = (item) => [item.state, item.labelNames, item.milestone?.title]

/** `lose` comments, and keeps the webhook back. */
async function start() {
  const bot = await startBot({ labels: ['priority/important-soon', 'kind/bug', 'lifecycle/rotten'] })
  const lose = (item, login: string, body: string) => {
    item.comment(login, body)
    return bot.pending.pop()
  }
  return { ...bot, lose }
}

test.each<[string, (item: any) => unknown, unknown[]]>([
  [
    '/priority backlog',
    (item) => item.addLabel('maya', 'priority/important-soon'),
    ['open', ['priority/important-soon'], undefined],
  ],
  [
    '/priority backlog',
    (item) => item.comment('maya', '/priority important-soon'),
    ['open', ['priority/important-soon'], undefined],
  ],
  [
    '/priority backlog',
    (item) => item.comment('sam', '/priority important-soon'),
    ['open', ['priority/backlog'], undefined],
  ],
  [
    '/priority backlog',
    (item) => item.addLabel('other[bot]', 'priority/important-soon'),
    ['open', ['priority/backlog'], undefined],
  ],
  ['/kind bug\n/area hull', (item) => item.comment('sam', '/remove-kind bug'), ['open', ['area/hull'], undefined]],
  ['/remove-kind bug', (item) => item.addLabel('maya', 'kind/bug'), ['open', ['kind/bug'], undefined]],
  ['/milestone v2.0', (item) => item.setMilestone('maya', 'Winter Refit'), ['open', [], 'Winter Refit']],
  ['/milestone v2.0', (item) => item.comment('maya', '/milestone v9'), ['open', [], 'v2.0']],
  ['/close\n/kind bug', (item) => [item.close('maya'), item.reopen('maya')], ['open', ['kind/bug'], undefined]],
  ['/close', (item) => item.comment('rita', '/reopen'), ['open', [], undefined]],
  ['/close', (item) => item.comment('sam', '/reopen'), ['closed', [], undefined]],
])('a late %j gives way only to a later choice that counts (%#)', async (body, meanwhile, expected) => {
  const { issue, lose, deliver, attempt } = await start()
  const item = issue()
  const lost = lose(item, 'tom', body)
  meanwhile(item)
  await deliver()
  await attempt(lost, LATE)
  expect(stateOf(item)).toEqual(expected)
})

test('a later command in a review thread counts too', async () => {
  const { sandbox, repo, lose, deliver, attempt } = await start()
  const pull = sandbox.daysAgo(1, () => repo.openPull('rita', { title: 'Caulk', files: { a: 'a' } }))
  const lost = lose(pull, 'tom', '/priority backlog')
  pull.replyInThread('maya', '/priority important-soon')
  await deliver()
  await attempt(lost, LATE)
  expect(pull.labelNames).toEqual(['priority/important-soon'])
})

test('in whatever order commands arrive, and however often, the item ends as if they had been on time', async () => {
  const { issue, lose, deliver, attempt } = await start()
  const body = fc.constantFrom(
    '/priority backlog',
    '/priority important-soon',
    '/remove-priority backlog',
    '/kind bug',
    '/remove-kind bug',
    '/milestone v2.0',
    '/milestone clear',
    '/close',
    '/reopen',
  )
  const post = fc.record({ body, login: fc.constantFrom('tom', 'maya'), rank: fc.nat(), isTwice: fc.boolean() })
  await fc.assert(
    fc.asyncProperty(fc.array(post, { minLength: 2, maxLength: 5 }), async (posts) => {
      const [onTime, late] = [issue(), issue()]
      for (const { login, body } of posts) onTime.comment(login, body)
      await deliver()
      const lost = posts.map((each) => ({ ...each, webhook: lose(late, each.login, each.body) }))
      for (const { webhook, isTwice } of lost.sort((a, b) => a.rank - b.rank)) {
        await attempt(webhook, LATE)
        if (isTwice) await attempt(webhook, REPEAT)
      }
      expect([stateOf(late), repliesOn(late).length]).toEqual([stateOf(onTime), repliesOn(onTime).length])
    }),
    { numRuns: 40 },
  )
})

test.each([
  ['tom', '/close', 'Closed this issue as completed.'],
  ['sam', '/reopen', 'Reopened this issue.'],
])("%s's %s, cut off before its reply, is confirmed once by the next attempt", async (login, body, reply) => {
  const { sandbox, issue, lose, attempt } = await start()
  const item = issue('lifecycle/rotten')
  if (body === '/reopen') sandbox.daysAgo(0.5, () => item.close('maya'))
  const webhook = lose(item, login, body)
  sandbox.network.fault = ({ method, url }) =>
    method === 'POST' && url.pathname.endsWith('/comments') ? {} : undefined
  await expect(attempt(webhook)).rejects.toThrow('502')
  sandbox.network.fault = () => undefined
  await attempt(webhook, REPEAT)
  await attempt(webhook, REPEAT)
  expect(repliesOn(item)).toEqual([expect.stringContaining(reply)])
})

test("an event that keeps failing is set aside, its author is told once, and an operator's retry still runs it", async () => {
  const { sandbox, issue, lose, attempt } = await start()
  const item = issue()
  const webhook = lose(item, 'tom', '/kind bug')
  sandbox.network.fault = ({ method, url }) => (method === 'POST' && url.pathname.endsWith('/labels') ? {} : undefined)
  await expect(attempt(webhook, { ...REPEAT, failures: 3 })).rejects.toThrow('502')
  expect(repliesOn(item)).toEqual([])
  for (const _ of [1, 2])
    expect(await attempt(webhook, { ...REPEAT, failures: 4 })).toEqual({ setAside: expect.stringContaining('502') })
  expect(repliesOn(item)).toEqual([expect.stringContaining('@tom Your commands could not be completed')])
  sandbox.network.fault = () => undefined
  await attempt(webhook, { isRepeat: true })
  expect(item.labelNames).toEqual(['kind/bug'])
})

test('while GitHub is down nothing is set aside, however long that lasts', async () => {
  const { sandbox, clock, issue, lose, attempt } = await start()
  const item = issue()
  const webhook = lose(item, 'tom', '/kind bug')
  const many = { ...REPEAT, failures: 30, receivedAt: clock.now() }
  sandbox.network.fault = () => ({ status: 503 })
  clock.advance(5 * HOUR)
  await expect(attempt(webhook, many)).rejects.toThrow('503')
  sandbox.network.fault = () => undefined
  expect([await attempt(webhook, many), item.labelNames]).toEqual([undefined, ['kind/bug']])
})

test('a long rate limit holds back the whole installation, with no request until it is over', async () => {
  const { sandbox, clock, issue, lose, attempt } = await start()
  const [first, second] = [issue(), issue()]
  const webhooks = [lose(first, 'tom', '/kind bug'), lose(second, 'tom', '/close')]
  sandbox.network.failOnce(/POST .*labels/, { status: 403, headers: { 'retry-after': '600' } })
  await expect(attempt(webhooks[0])).rejects.toThrow('rate limit')
  const before = sandbox.requests.length
  await expect(attempt(webhooks[1], { failures: 9 })).rejects.toThrow('rate limit')
  expect(sandbox.requests.length).toBe(before)
  clock.advance(10 * MINUTE)
  for (const webhook of webhooks) await attempt(webhook, REPEAT)
  expect([first.labelNames, second.state]).toEqual([['kind/bug'], 'closed'])
})

test('a token that GitHub no longer takes is renewed', async () => {
  const { sandbox, issue, say } = await start()
  const item = issue()
  await say(item, 'tom', '/area hull')
  const revoked = new Set<string>()
  let renewals = 0
  // Octokit itself waits out a 401 on a token that is only seconds old.
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 10_000 })
  sandbox.network.fault = ({ kind, token }) => {
    if (revoked.size === 0) revoked.add(token)
    // The first attempt at a new one fails too.
    if (kind === 'auth' && ++renewals === 1) return { status: 503 }
    return kind !== 'auth' && revoked.has(token) ? { status: 401 } : undefined
  }
  const replies = await say(item, 'tom', '/kind bug').finally(() => vi.useRealTimers())
  expect([replies, item.labelNames]).toEqual([[], ['area/hull', 'kind/bug']])
})

test.each([
  ['a fresh event', 0, 0, {}, false],
  ['one from before start-up', -1000, 0, {}, true],
  ['one a minute old', 0, MINUTE, {}, false],
  ['one over a minute old', 0, MINUTE + 1, {}, true],
  ['a repeat', 0, 0, REPEAT, true],
  ['one out of order', 0, 0, LATE, true],
])('%s is late: %j', async (_, offset, wait, details, isLate) => {
  const clock = fakeClock()
  let seen
  const log = { info() {}, warn() {}, error() {} }
  const worker: Worker = new Worker({
    probot: { receive: async () => void (seen = worker.attemptOf('a').isLate) },
    clock,
    log,
  })
  const delivery = {
    id: 'a',
    name: 'issues',
    payload: '{}',
    orderingKey: 'a/b#1',
    happenedAt: (clock.now() + offset) * 1000,
  }
  clock.advance(wait)
  await worker.handle(delivery, {
    receivedAt: clock.now(),
    failures: 0,
    isRepeat: false,
    isOutOfOrder: false,
    ...details,
  })
  expect(seen).toBe(isLate)
})

test('a comment that no feature could want is not stored', async () => {
  const { issue, lose, sandbox, attempt } = await start()
  await attempt(lose(issue(), 'sam', 'Me too, see a/b.'), LATE)
  expect(sandbox.requests).toEqual([])
})

test('two comments of one second are ordered by their ids', async () => {
  const { sandbox, issue, lose } = await start()
  sandbox.now = () => Date.UTC(2026, 5, 1)
  const item = issue()
  const [first, second] = ['/milestone clear', '/milestone v2.0'].map((body) => {
    const { id, name, payload } = lose(item, 'tom', body)
    return deliveryFor(id, name, JSON.stringify(payload), undefined)!.happenedAt
  })
  expect([first < second, Math.floor(second / 1e6) * 1000]).toEqual([true, Date.UTC(2026, 5, 1)])
})

test('a lookup that may yet say yes is waited for, though another was refused', async () => {
  const { sandbox, issue, attempt, pending } = await startBot({
    config: 'commands: { close: { allow: ["team:crew", write] } }',
  })
  const item = issue()
  item.comment('maya', '/close')
  sandbox.network.fault = ({ url }) =>
    /teams/.test(url.pathname) ? { status: 403 } : /permission/.test(url.pathname) ? {} : undefined
  await expect(attempt(pending.pop())).rejects.toThrow('502')
  expect(repliesOn(item)).toEqual([])
})

test('in the Action, a command that failed for good is told of, and a re-run still carries it out', async () => {
  const { sandbox, clock, issue, lose } = await start()
  const item = issue()
  const { name, payload } = lose(item, 'tom', '/kind bug')
  const quiet = () => {}
  const errors: unknown[] = []
  const log = { debug: quiet, info: quiet, warn: quiet, error: quiet }
  const client = new Octokit({ auth: sandbox.cliEnv(BOT).GITHUB_TOKEN, baseUrl: sandbox.url, log })
  const repository = new Gateway(0, clock).open(client, { owner: 'acme', name: 'ship' }, { canPostpone: true })
  const run = (isLate: boolean) =>
    dispatchWithRetry(toEvent(name, payload) as any, {
      repository,
      self: BOT,
      tokenKind: 'app',
      clock,
      log: { ...log, error: (fields) => errors.push(fields) },
      isLate,
    })
  sandbox.network.fault = ({ method, url }) => (method === 'POST' && url.pathname.endsWith('/labels') ? {} : undefined)
  await run(false)
  expect(errors).toEqual([{ error: expect.stringContaining('502') }])
  sandbox.network.fault = () => undefined
  await run(true)
  expect([item.labelNames, repliesOn(item)]).toEqual([
    ['kind/bug'],
    [expect.stringContaining('could not be completed')],
  ])
})
