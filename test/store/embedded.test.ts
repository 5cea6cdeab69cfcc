import Database from 'libsql'
import { afterEach, expect, test, vi } from 'vitest'
import { attemptsOn, delivery, drained, latch, newDatabase, query, until } from '../support/store.js'

afterEach(() => void vi.restoreAllMocks())

async function withConnection(open) {
  const exec = vi.spyOn(Database.prototype, 'exec')
  const store = await open()
  return { store, connection: exec.mock.contexts[0] as Database.Database }
}

test('whatever a crash left is a repeat, and the attempt that it cut off counts as a failure', async () => {
  const { open } = await newDatabase('embedded')
  const [crashed, hang] = [await open(), latch()]
  const before = await attemptsOn(crashed, () => hang.opened)
  for (const id of ['a', 'b']) await crashed.enqueue(delivery(id))
  await until(() => before.length)
  const closed = crashed.close()

  const next = await open()
  await next.enqueue(delivery('c'))
  const after = await attemptsOn(next)
  await drained(next)
  hang.open()
  await closed
  expect(after.map(({ id, failures, crashes, isRepeat }) => [id, failures, crashes, isRepeat])).toEqual([
    ['a', 1, 1, true],
    ['b', 0, 0, true],
    ['c', 0, 0, false],
  ])
})

test('a file of version 1 keeps what was waiting', async () => {
  const { open, url } = await newDatabase('embedded')
  const old = await open()
  for (const id of ['a', 'b']) await old.enqueue(delivery(id))
  await old.close()
  await query(url, 'ALTER TABLE deliveries DROP crashes; PRAGMA user_version = 1')

  const store = await open()
  const attempts = await attemptsOn(store)
  await drained(store)
  expect(attempts).toMatchObject(['a', 'b'].map((id) => ({ ...delivery(id), crashes: 0 })))
})

test('a file that takes no write is reported once, and then recovers without running anything twice', async () => {
  const { open, url, logged } = await newDatabase('embedded')
  const [{ store, connection }, slow] = [await withConnection(open), latch()]
  connection.exec('PRAGMA busy_timeout = 0')
  const attempts = await attemptsOn(store, () => slow.opened)
  for (const id of ['a', 'b']) await store.enqueue(delivery(id))
  await until(() => attempts.length)

  const locker = new Database(url.slice('file:'.length))
  locker.exec('BEGIN IMMEDIATE')
  slow.open()
  await expect(store.status()).rejects.toThrow('locked')
  await until(() => logged.length)
  locker.exec('ROLLBACK')
  locker.close()
  await drained(store)
  expect([attempts.map(({ id }) => id), logged.length]).toEqual([['a', 'b'], 1])
})

test('a full file is unready until what it refused would fit', async () => {
  const { open } = await newDatabase('embedded')
  const { store, connection } = await withConnection(open)
  const large = { ...delivery('a'), payload: 'x'.repeat(1_000_000) }

  connection.exec('PRAGMA max_page_count = 50')
  await expect(store.enqueue(large)).rejects.toThrow('full')
  await expect(store.status()).rejects.toThrow('full')
  connection.exec('PRAGMA max_page_count = 5000')
  expect([(await store.status()).waiting, await store.enqueue(large)]).toEqual([0, true])
})
