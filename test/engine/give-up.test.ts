import { expect, test } from 'vitest'
import { HOUR } from '../../src/core/clock.js'
import { Worker } from '../../src/hosts/server/worker.js'
import { startBot } from '../support/bot.js'
import { fakeClock } from '../support/clock.js'
import { repliesOn } from '../support/story.js'

const after = (crashes: number) => ({ crashes, failures: crashes, isRepeat: true })

async function commanded() {
  const bot = await startBot({ labels: ['kind/bug'] })
  const item = bot.issue()
  item.comment('tom', '/kind bug')
  return { ...bot, item, webhook: bot.pending.pop() }
}

test.each([
  [4, false, ['kind/bug'], []],
  [5, true, [], [expect.stringContaining('@tom Your commands could not be completed')]],
  [7, true, [], []],
])('after %i crashes, set aside: %s', async (crashes, isSetAside, labels, replies) => {
  const { item, webhook, attempt } = await commanded()
  const outcome = await attempt(webhook, after(crashes))
  expect([outcome !== undefined, item.labelNames, repliesOn(item)]).toEqual([isSetAside, labels, replies])
})

test('the telling waits out an outage, and happens once', async () => {
  const { sandbox, item, webhook, attempt } = await commanded()
  sandbox.network.fault = () => ({ status: 503 })
  await expect(attempt(webhook, after(5))).rejects.toThrow('503')
  sandbox.network.fault = () => undefined
  for (const crashes of [5, 6]) {
    expect(await attempt(webhook, after(crashes))).toEqual({ setAside: expect.stringContaining('five times') })
  }
  expect([item.labelNames, repliesOn(item).length]).toEqual([[], 1])
})

test("a pull request's author is told that it was not checked", async () => {
  const { repo, pending, attempt } = await startBot()
  const pull = repo.openPull('rita', { title: 'Mend', files: { 'a.txt': 'a' } })
  const webhook = pending.find(({ name }) => name === 'pull_request')
  for (const crashes of [5, 6]) await attempt(webhook, after(crashes))
  expect(repliesOn(pull)).toEqual([expect.stringContaining('@rita This pull request could not be checked')])
})

test.each([
  [1, true, 'retry'],
  [3, false, 'retry'],
  [3, true, 'set-aside'],
])('an event that has failed for %i hours, with GitHub up: %s, ends in %s', async (hours, isUp, expected) => {
  const clock = fakeClock()
  const outcomes: string[] = []
  const worker = new Worker({
    probot: { receive: () => Promise.reject(new Error('502')) },
    clock,
    log: { info() {}, warn() {}, error() {} },
    isGitHubUp: async () => isUp,
    onOutcome: ({ outcome }) => outcomes.push(outcome),
  })
  const delivery = { id: 'a', name: 'issues', payload: '{}', orderingKey: 'a/b#1', happenedAt: 0 }
  const attempt = { ...after(0), failures: 30, isOutOfOrder: false, receivedAt: clock.now() - hours * HOUR }
  await worker.handle(delivery, attempt).catch(() => {})
  expect(outcomes).toEqual([expected])
})
