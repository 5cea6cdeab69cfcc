import { describe, expect, test } from 'vitest'
import { DAY, SECOND } from '../../src/core/clock.js'
import { backOff } from '../../src/store/queue.js'
import {
  attemptsOn,
  delivery,
  describeWithPostgres,
  drained,
  latch,
  newDatabase,
  POSTGRES,
  query,
  until,
} from '../support/store.js'

if (!POSTGRES) process.stderr.write('Skipping PostgreSQL: set TEST_DATABASE_URL, or run .ci/with-postgres npm test\n')

const ids = (list: { id: string }[]) => list.map(({ id }) => id)

test('the back-off doubles from a second up to a minute', () => {
  expect([1, 2, 3, 6, 7, 5000].map((failures) => backOff(failures) / SECOND)).toEqual([1, 2, 4, 32, 60, 60])
})

describe('the embedded store', () => {
  contract('embedded')
})
describeWithPostgres('the PostgreSQL store', () => {
  contract('postgres')
})

function contract(kind: 'embedded' | 'postgres') {
  async function start() {
    const database = await newDatabase(kind)
    return { ...database, store: await database.open() }
  }

  test('deliveries with one ordering key run in order of arrival, and hold up no others', async () => {
    const { store } = await start()
    const first = latch()
    const attempts = await attemptsOn(store, async ({ id }) => (id === '0' ? first.opened : undefined))
    const ordered = Array.from({ length: 10 }, (_, index) => delivery(String(index)))
    await Promise.all(ordered.map((each) => store.enqueue(each)))
    await store.enqueue(delivery('other', 'acme/ship#2'))
    await until(() => attempts.length === 2)
    expect(ids(attempts).sort()).toEqual(['0', 'other'])
    first.open()
    await drained(store)
    expect(ids(attempts.slice(2))).toEqual(ids(ordered.slice(1)))
  })

  test('a repeat is dropped for seven days; then it, its ordering key and its count are forgotten', async () => {
    const { store, clock, url } = await start()
    const attempts = await attemptsOn(store)
    const late = delivery('a', 'acme/ship#1', 9)
    expect([await store.countRedelivery('a'), await store.countRedelivery('a')]).toEqual([1, 2])
    expect(await Promise.all([store.enqueue(late), store.enqueue(late)])).toEqual([true, false])
    await drained(store)
    const payloads = kind === 'embedded' ? 'payloads' : 'plimsoll.deliveries WHERE payload IS NOT NULL'
    expect(await query(url, `SELECT id FROM ${payloads}`)).toEqual([])

    clock.advance(6 * DAY)
    await store.enqueue(delivery('b', 'acme/ship#2'))
    await drained(store)
    expect(await store.enqueue(late)).toBe(false)
    clock.advance(2 * DAY)
    await until(async () => !(await store.has('a')))
    expect([await store.has('b'), await store.enqueue({ ...late, happenedAt: 1 })]).toEqual([true, true])
    await drained(store)
    expect(attempts.map(({ isOutOfOrder }) => isOutOfOrder)).toEqual([true, false, false])
  })

  test('a delivery is out of order only if a later one with its ordering key was handled', async () => {
    const { store } = await start()
    for (const [index, at] of [20, 10, 15, 20, 0, 30].entries()) await store.enqueue(delivery(`${index}`, 'a/b#1', at))
    const attempts = await attemptsOn(store)
    await drained(store)
    await store.enqueue(delivery('other', 'a/b#2', 1))
    await drained(store)
    expect(ids(attempts.filter(({ isOutOfOrder }) => isOutOfOrder))).toEqual(['1', '2'])
  })

  test('a rejection is tried again before the rest with its ordering key', async () => {
    const { store, clock } = await start()
    const attempts = await attemptsOn(store, async ({ id }, { failures }) => {
      if (id === 'bad' && failures === 0) throw new Error('no')
    })
    for (const id of ['bad', 'good']) await store.enqueue(delivery(id))
    await until(() => (clock.advance(100), attempts.length === 3))
    expect(attempts.map(({ id, failures, isRepeat }) => [id, failures, isRepeat])).toEqual([
      ['bad', 0, false],
      ['bad', 1, true],
      ['good', 0, false],
    ])
  })

  test('a delivery that is set aside blocks nothing, and a retry from elsewhere goes last for its key', async () => {
    const { store, clock, open } = await start()
    const slow = latch()
    const attempts = await attemptsOn(store, async ({ id }, { isRepeat }) => {
      if (id === 'slow') await slow.opened
      return id === 'bad' && !isRepeat ? { setAside: 'it\0broke' } : undefined
    })
    for (const id of ['bad', 'slow', 'next']) await store.enqueue(delivery(id))
    await until(() => attempts.length === 2)
    const receivedAt = clock.now()
    expect(await store.status()).toEqual({ waiting: 2, oldestReceivedAt: receivedAt, setAside: 1 })

    const operator = await open()
    expect(await operator.listSetAside()).toEqual([
      { id: 'bad', name: 'issues', orderingKey: 'acme/ship#1', receivedAt, reason: 'it broke' },
    ])
    expect([await operator.retry('bad'), await operator.retry('bad'), await operator.retry('slow')]).toEqual([
      true,
      false,
      false,
    ])
    slow.open()
    await drained(store)
    expect(ids(attempts)).toEqual(['bad', 'slow', 'next', 'bad'])
    expect(attempts[3]).toEqual({
      ...delivery('bad'),
      receivedAt,
      failures: 0,
      crashes: 0,
      isRepeat: true,
      isOutOfOrder: false,
    })
    expect(await store.status()).toEqual({ waiting: 0, oldestReceivedAt: undefined, setAside: 0 })
  })

  test('an owner runs 32 deliveries at once, and another owner still gets a turn', async () => {
    const { store } = await start()
    const busy = latch()
    for (let number = 0; number < 70; number++) await store.enqueue(delivery(`${number}`, `acme/ship#${number}`))
    await store.enqueue(delivery('other', 'other/ship#1'))
    const attempts = await attemptsOn(store, async ({ id }) => (id === 'other' ? undefined : busy.opened))
    await until(async () => (await store.status()).waiting === 70 && attempts.length >= 33)
    expect(attempts).toHaveLength(33)
    busy.open()
    await drained(store)
    expect(attempts).toHaveLength(71)
  })

  test('deliveries that were running at two crashes run one at a time, and hold up no other', async () => {
    const { store, url } = await start()
    for (const id of ['a', 'b', 'c']) await store.enqueue(delivery(id, `${id}/ship#1`))
    const table = kind === 'embedded' ? 'deliveries' : 'plimsoll.deliveries'
    await query(url, `UPDATE ${table} SET crashes = CASE id WHEN 'c' THEN 1 ELSE 2 END`)
    const slow = latch()
    const attempts = await attemptsOn(store, async (_, { crashes }) => (crashes === 2 ? slow.opened : undefined))
    await store.enqueue(delivery('new'))
    await until(async () => (await store.status()).waiting === 2)
    expect(attempts.map(({ crashes }) => crashes).sort((a, b) => a - b)).toEqual([0, 1, 2])
    slow.open()
    await drained(store)
    expect(ids(attempts).sort()).toEqual(['a', 'b', 'c', 'new'])
  })

  test('a back-off holds no slot, and does not delay closing', async () => {
    const { store } = await start()
    for (let number = 0; number < 40; number++) await store.enqueue(delivery(`${number}`, `acme/ship#${number}`))
    const attempts = await attemptsOn(store, () => Promise.reject(new Error('no')))
    await until(() => new Set(ids(attempts)).size === 40)
    expect((await store.status()).waiting).toBe(40)
    await store.close()
  })

  test('closing finishes the attempt in flight, and leaves the rest to the next run', async () => {
    const { store, open } = await start()
    const slow = latch()
    const before = await attemptsOn(store, () => slow.opened)
    for (const id of ['a', 'b']) await store.enqueue(delivery(id))
    await store.remember('swept acme/ship', '42')
    await until(() => before.length)
    const closed = store.close()
    slow.open()
    await closed

    const next = await open()
    const after = await attemptsOn(next)
    await drained(next)
    expect([ids(before), ids(after), await next.enqueue(delivery('a'))]).toEqual([['a'], ['b'], false])
    expect([await next.recall('swept Acme/Ship'), await next.recall('other')]).toEqual(['42', undefined])
  })

  test('a name is held by one piece of work at a time, and is let go when that fails', async () => {
    const { store } = await start()
    const ran: string[] = []
    const outer = store.exclusively('a', async () => {
      for (const name of ['A', 'b']) await store.exclusively(name, async () => void ran.push(name))
      throw new Error('no')
    })
    await expect(outer).rejects.toThrow('no')
    await store.exclusively('a', async () => void ran.push('a'))
    expect(ran).toEqual(['b', 'a'])
  })

  test('an announcement is heard here before it resolves', async () => {
    const { store } = await start()
    const heard: unknown[] = []
    await store.listen((announcement) => heard.push(announcement))
    const announcement = { repo: { owner: 'acme', name: 'ship' }, changed: 'labels' } as const
    await store.announce(announcement)
    expect(heard).toEqual([announcement])
  })

  test('a newer schema is refused untouched', async () => {
    const { store, url, open } = await start()
    await store.close()
    const [write, read] =
      kind === 'embedded'
        ? ['PRAGMA user_version = 99', 'SELECT user_version AS version FROM pragma_user_version']
        : ['UPDATE plimsoll.version SET version = 99', 'SELECT version FROM plimsoll.version']
    await query(url, write)
    await expect(open()).rejects.toThrow('its schema is version 99')
    expect(await query(url, read)).toEqual([{ version: 99 }])
  })
}
