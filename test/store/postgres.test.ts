import { readFileSync } from 'node:fs'
import { inspect } from 'node:util'
import { expect, test } from 'vitest'
import { systemClock } from '../../src/core/clock.js'
import { openStore } from '../../src/store/open.js'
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

const NEWS = { repo: { owner: 'acme', name: 'ship' }, changed: 'config' } as const

test.each([
  ['postgres://me:s3cret@127.0.0.1:9/db', 'ECONNREFUSED'],
  ['postgres://me:s3cret/x@127.0.0.1:9/db', 'percent-encode'],
  ['postgres://127.0.0.1:9/s3cret@127.0.0.1:9/db', 'percent-encode'],
  ['mysql://me:s3cret@127.0.0.1:9/db', 'must be file:PATH or postgres://'],
])('%s is refused without its password', async (url, cause) => {
  const error = inspect(await openStore(url, systemClock, console).catch((thrown) => thrown))
  expect(error).toContain(cause)
  expect(error).not.toContain('s3cret')
})

describeWithPostgres('a database of version 1', () => {
  test('keeps its order, its tries and all that it remembered', async () => {
    const { url, open, clock } = await newDatabase('postgres')
    await query(url, readFileSync(new URL('version-1.sql', import.meta.url), 'utf8'))
    await query(url, `UPDATE plimsoll.deliveries SET received_at = ${clock.now()}`)
    const store = await open()
    expect([await store.recall('swept acme/ship'), await store.enqueue(delivery('done'))]).toEqual(['42', false])
    expect(await store.listSetAside()).toMatchObject([{ id: 'set-aside', reason: 'it broke' }])
    await store.enqueue(delivery('new', 'Acme/ship#2'))

    const attempts = await attemptsOn(store)
    await until(() => attempts.length === 2)
    await query(url, "UPDATE plimsoll.deliveries SET leased_until = now() WHERE id = 'in-hand'")
    await drained(store)
    expect(attempts.map(({ id, failures, isRepeat }) => [id, failures, isRepeat])).toEqual([
      ['failing', 2, true],
      ['after-failing', 0, false],
      ['in-hand', 1, true],
      ['behind', 0, false],
      ['retried', 0, true],
      ['last', 0, false],
      ['new', 0, false],
    ])
    expect(attempts[3]).toMatchObject({ payload: '{"é":"behind"}', isOutOfOrder: true })
  })
})

describeWithPostgres('replicas', () => {
  async function start() {
    const database = await newDatabase('postgres')
    const [one, two] = await Promise.all([database.open(), database.open(), database.open()])
    return { ...database, one, two }
  }

  test('that start together keep the order of arrival, and run a repeat once', async () => {
    const { one, two } = await start()
    const ran: string[] = []
    for (const store of [one, two]) await store.work(async ({ id }) => void ran.push(id))
    const sent = Array.from({ length: 20 }, (_, index) => String(index))
    for (const id of sent) await Promise.all([one, two].map((store) => store.enqueue(delivery(id))))
    await drained(one)
    expect(ran).toEqual(sent)
  })

  test('share locks', async () => {
    const { one, two } = await start()
    const ran: string[] = []
    await one.exclusively('a', () => two.exclusively('a', async () => void ran.push('during')))
    await two.exclusively('a', async () => void ran.push('after'))
    expect(ran).toEqual(['after'])
  })

  test('take over from one that has gone silent, whose late outcome then counts for nothing', async () => {
    const { one, two, url } = await start()
    const hang = latch()
    const before = await attemptsOn(one, () => hang.opened.then(() => ({ setAside: 'late' })))
    await one.enqueue(delivery('a'))
    await until(() => before.length)
    const closed = one.close()
    const after = await attemptsOn(two)
    const silence = "UPDATE plimsoll.deliveries SET leased_until = now() - interval '1 minute' WHERE crashes = 0"
    await until(async () => (await query(url, silence)) && after.length)
    await drained(two)
    hang.open()
    await closed
    expect([after, await two.listSetAside()]).toMatchObject([
      [{ id: 'a', failures: 1, crashes: 1, isRepeat: true }],
      [],
    ])
  })

  test('recover from an outage, say that news may have been missed, and run nothing twice', async () => {
    const { one, two, name, logged, url } = await start()
    const slow = latch()
    const heard: unknown[] = []
    await two.listen((announcement) => heard.push(announcement))
    const attempts = await attemptsOn(one, () => slow.opened)
    await one.enqueue(delivery('a'))
    await until(() => attempts.length)

    await query(POSTGRES!, `ALTER DATABASE ${name} ALLOW_CONNECTIONS false`)
    await query(POSTGRES!, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '${name}'`)
    await until(() => one.status().then(() => false, Boolean))
    slow.open()
    await expect(one.enqueue(delivery('b'))).rejects.toThrow(/./)
    await query(POSTGRES!, `ALTER DATABASE ${name} ALLOW_CONNECTIONS true`)

    await until(() => heard.length)
    await one.announce(NEWS)
    await one.enqueue(delivery('b'))
    await drained(one)
    await until(() => heard.length === 2)
    expect([heard, attempts.map(({ id }) => id)]).toEqual([
      [undefined, NEWS],
      ['a', 'b'],
    ])
    expect(inspect(logged)).not.toContain(new URL(url).password || 'password:')
  })
})
