import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DAY, HOUR, MINUTE, systemClock } from '../../../src/core/clock.js'
import { GitHubError } from '../../../src/core/errors.js'
import type { DeliveryRow } from '../../../src/github/app/deliveries.js'
import { toEvent } from '../../../src/github/webhooks/payloads.js'
import { CatchUp, UNUSED_ACTIONS } from '../../../src/hosts/server/catch-up.js'
import { Scheduler } from '../../../src/hosts/server/scheduler.js'
import { fakeClock } from '../../support/clock.js'

const ignore = () => {}

/** GitHub's log and a store, which any number of replicas share. */
function world() {
  const clock = fakeClock()
  const rows: DeliveryRow[] = []
  const [stored, asks, values] = [new Set<string>(), new Map<string, number>(), new Map<string, string>()]
  const state = {
    isStoreUp: true,
    isHeld: false,
    /** What becomes of a redelivery. */
    redelivery: (_guid: string): 'stored' | 'ignored' | 'fails' | 'pending' | Error => 'stored',
    asked: [] as string[],
    read: [] as string[],
    outcomes: [] as string[],
    readFrom: 0,
  }
  const add = (guid: string, row: Partial<DeliveryRow> = {}) =>
    rows.push({
      id: `${rows.length}`,
      guid,
      event: 'issues',
      at: clock.now(),
      isRedelivery: false,
      succeeded: false,
      ...row,
    })
  const github = {
    async *since(time: number) {
      state.readFrom = time
      yield* rows.filter(({ at }) => at >= time).reverse()
    },
    async payloadOf(id: string) {
      const { guid } = rows[Number(id)]!
      state.read.push(guid)
      if (guid === 'unreadable') throw new GitHubError('gone', 404)
      return guid
    },
    async redeliver(id: string) {
      const { guid } = rows[Number(id)]!
      state.asked.push(guid)
      const decision = state.redelivery(guid)
      if (decision instanceof Error) throw decision
      if (decision === 'stored') stored.add(guid)
      if (decision !== 'pending') add(guid, { isRedelivery: true, succeeded: decision !== 'fails' })
    },
  }
  const log = { info: ignore, warn: ignore, error: ignore }
  const locks = { exclusively: async (_, work) => (state.isHeld ? undefined : work()), listen: async () => {} }
  const replica = (parts = {}) => {
    const scheduler = new Scheduler({ store: locks, clock, log, ...parts } as any)
    const job = new CatchUp({
      signal: scheduler.signal,
      deliveryLog: github,
      isOfUse: async (_, payload) => payload !== 'echo',
      store: {
        async status() {
          if (!state.isStoreUp) throw new Error('full')
          return { waiting: 0, oldestReceivedAt: undefined, setAside: 0 }
        },
        has: async (id) => stored.has(id),
        countRedelivery: async (id) => asks.set(id, (asks.get(id) ?? 0) + 1).get(id)!,
        recall: async (name) => values.get(name),
        remember: async (name, value) => void values.set(name, value),
      },
      clock,
      log,
      onRedelivery: (outcome) => state.outcomes.push(outcome),
      onRound: (outcome) => outcome === 'failed' && state.outcomes.push(outcome),
      ...parts,
    })
    return { scheduler, job }
  }
  const first = replica()
  /** Returns what was asked for. */
  const round = async (catchUp = first, after = 5 * MINUTE) => {
    clock.advance(after)
    await catchUp.scheduler.runAppJob(catchUp.job)
    return state.asked.splice(0)
  }
  return { clock, add, stored, state, github, replica, round }
}

test('it asks once for each that is missing, oldest first', async () => {
  const { clock, add, stored, round } = world()
  add('too old to be known as a repeat', { at: clock.now() - 7 * DAY })
  add('a')
  add('arrived', { succeeded: true })
  add('unsubscribed', { event: 'installation' })
  add('answered late')
  stored.add('answered late')
  add('redelivered by hand')
  add('b')
  add('redelivered by hand', { isRedelivery: true, succeeded: true })
  add('a', { isRedelivery: true })
  expect([await round(), await round()]).toEqual([['a', 'b'], []])
})

test('one that arrived and was of no use is not asked for again', async () => {
  const { add, state, round } = world()
  state.redelivery = () => 'ignored'
  add('a')
  expect([await round(), await round()]).toEqual([['a'], []])
})

test('it asks only for what the server would use, and reads each payload at most once', async () => {
  const { add, state, round } = world()
  add('own check', { event: 'check_run', action: 'completed' })
  add('re-run', { event: 'check_run', action: 'rerequested' })
  for (const guid of ['echo', 'unreadable']) add(guid, { action: 'labeled' })
  expect([await round(), await round()]).toEqual([['re-run', 'unreadable'], []])
  expect(state.read).toEqual(['re-run', 'echo', 'unreadable'])
})

test.each(UNUSED_ACTIONS)('%s is of no use, or only as news of a check', (unused) => {
  const [name, action] = unused.split('.')
  const origin = { repository: { name: 'ship', owner: { login: 'acme' } }, sender: { login: 'ci[bot]' } }
  const event = toEvent(name!, { action, ...origin, [name!]: { name: 'unit', head_sha: 'a' } })
  expect(event?.kind).toBe(action === 'completed' ? 'checks' : undefined)
})

test('however long GitHub cannot reach the server, no webhook is given up', async () => {
  const { add, state, stored, round } = world()
  state.redelivery = () => 'fails'
  add('a')
  for (let i = 0; i < 30; i++) await round()
  state.redelivery = () => 'stored'
  await round()
  expect([...stored]).toEqual(['a'])
})

test('it reads on from where it got to, but not past one that is missing', async () => {
  const { clock, add, state, round, replica } = world()
  state.redelivery = () => 'pending'
  add('a')
  clock.advance(HOUR)
  add('newer', { succeeded: true })
  await round()
  state.redelivery = () => 'stored'
  expect(await round(replica())).toEqual(['a'])
  const newest = clock.now()
  expect([await round(), await round()]).toEqual([[], []])
  expect(state.readFrom).toBe(newest - 2 * MINUTE)

  add('listed late', { at: newest - MINUTE })
  expect(await round()).toEqual(['listed late'])
})

test.each([
  ['keeps failing', 'fails' as const],
  ['GitHub refuses', new GitHubError('too old', 422)],
])('it gives up, once, on one that %s', async (_, decision) => {
  const { clock, add, state, round } = world()
  state.redelivery = (guid) => (guid === 'bad' ? decision : 'stored')
  add('bad')
  add('good')
  const asked: string[] = []
  for (let i = 0; i < 20; i++) {
    asked.push(...(await round()))
    add(`other ${i}`, { succeeded: true })
  }
  expect(asked).toEqual(['bad', 'good', ...Array(11).fill('bad')])
  expect(state.outcomes.filter((outcome) => outcome === 'given-up')).toHaveLength(1)
  expect(state.readFrom).toBeGreaterThan(clock.now() - 15 * MINUTE)
})

test('while GitHub cannot reach the server, one is asked for each round, in turn', async () => {
  const { add, state, round, replica } = world()
  state.redelivery = () => 'fails'
  for (const guid of 'abcd') add(guid)
  expect([await round(), await round(), await round()]).toEqual(['abcd'.split(''), ['a'], ['b']])
  expect(await round(replica())).toEqual('abcd'.split(''))
  state.redelivery = () => 'stored'
  expect([await round(), await round()]).toEqual([['a'], 'bcd'.split('')])
})

test("GitHub's outage ends the round, and nothing is passed over", async () => {
  const { add, state, round } = world()
  state.redelivery = (guid) => (guid === 'b' ? new GitHubError('down', 502) : 'stored')
  for (const guid of 'abc') add(guid)
  expect(await round()).toEqual(['a', 'b'])
  state.redelivery = () => 'stored'
  expect(await round()).toEqual(['b', 'c'])
})

test('it does not ask while the store is down, and does as soon as it is back', async () => {
  const { add, state, round } = world()
  add('a')
  state.isStoreUp = false
  expect([await round(), state.outcomes]).toEqual([[], ['failed']])
  state.isStoreUp = true
  expect(await round(undefined, MINUTE)).toEqual(['a'])
})

test('replicas share the rounds', async () => {
  const { add, state, round, replica } = world()
  const other = replica()
  await round(other)
  await round()
  add('a')
  expect(await round(other, MINUTE)).toEqual([])
  state.isHeld = true
  expect(await round(other)).toEqual([])
  state.isHeld = false
  expect(await round(other)).toEqual(['a'])
})

test('it stops without waiting for GitHub, and the next start takes up the rest', async () => {
  const { add, github, round, replica } = world()
  for (const guid of 'ab') add(guid)
  await new Promise((resolve) => {
    const redeliver = () => new Promise(() => resolve(catchUp.scheduler.stop()))
    const clock = { now: fakeClock().now, sleep: (ms, signal) => systemClock.sleep(ms, signal) }
    const catchUp = replica({ clock, deliveryLog: { ...github, redeliver } })
    catchUp.scheduler.start([catchUp.job])
  })
  expect(await round()).toEqual(['a', 'b'])
})

test('whatever goes wrong for a while, every missed webhook arrives in the end', () => {
  const decision = fc.constantFrom<ReturnType<ReturnType<typeof world>['state']['redelivery']>>(
    'stored',
    'fails',
    'pending',
    new GitHubError('down', 502),
  )
  const step = fc.record({ sent: fc.array(fc.boolean(), { maxLength: 4 }), decision, restarts: fc.boolean() })
  return fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 9 }), async (steps) => {
      const { clock, add, stored, state, round, replica } = world()
      const missed: string[] = []
      let catchUp = replica()
      for (const { sent, decision, restarts } of steps) {
        for (const succeeded of sent) {
          clock.advance(3 * MINUTE)
          add(`${clock.now()}`, { succeeded })
          if (!succeeded) missed.push(`${clock.now()}`)
        }
        state.redelivery = () => decision
        if (restarts) catchUp = replica()
        await round(catchUp)
      }
      state.redelivery = () => 'stored'
      for (const _ of [1, 2]) await round(catchUp)
      expect([...stored].sort()).toEqual(missed)
    }),
  )
})
