import { randomUUID } from 'node:crypto'
import { mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import Database from 'libsql'
import pg from 'pg'
import { describe } from 'vitest'
import type { Attempt, Delivery, DeliveryHandler, Store } from '../../src/core/store.js'
import { openStore } from '../../src/store/open.js'
import { afterTest } from './clean-up.js'
import { fakeClock } from './clock.js'

export const POSTGRES = process.env.TEST_DATABASE_URL
export const describeWithPostgres = POSTGRES ? describe : describe.skip

export async function query(url: string, sql: string): Promise<any[]> {
  if (url.startsWith('file:')) {
    const database = new Database(url.slice('file:'.length))
    const rows = sql.startsWith('SELECT') ? database.prepare(sql).all() : (database.exec(sql), [])
    database.close()
    return rows
  }
  const client = new pg.Client(url)
  await client.connect()
  return (await client.query(sql).finally(() => client.end())).rows
}

/** An empty database. It goes after the test, and so do the stores that were opened on it. */
export async function newDatabase(kind: 'embedded' | 'postgres') {
  const name = `plimsoll_${randomUUID().replaceAll('-', '')}`
  let url: string
  if (kind === 'embedded') {
    const directory = mkdtempSync(join(tmpdir(), name))
    url = `file:${join(directory, 'data', 'plimsoll.db')}`
  } else {
    await query(POSTGRES!, `CREATE DATABASE ${name}`)
    afterTest(() => query(POSTGRES!, `DROP DATABASE ${name} WITH (FORCE)`))
    url = Object.assign(new URL(POSTGRES!), { pathname: name }).href
  }
  const clock = fakeClock()
  const logged: object[] = []
  const note = (fields: object) => logged.push(fields)
  async function open(): Promise<Store> {
    const store = await openStore(url, clock, { info: note, warn: note, error: note })
    afterTest(() => store.close())
    return store
  }
  return { name, url, clock, logged, open }
}

export function delivery(id: string, orderingKey = 'acme/ship#1', happenedAt = 0): Delivery {
  return { id, orderingKey, name: 'issues', payload: `{"é":"${id}"}`, happenedAt }
}

/** Opens by itself after the test, so that a failure leaves no store waiting for its handler. */
export function latch() {
  let open = () => {}
  const opened = new Promise<undefined>((resolve) => (open = () => resolve(undefined)))
  afterTest(open)
  return { open, opened }
}

/** Starts the store's work, and returns the growing list of its attempts. */
export async function attemptsOn(store: Store, handler: DeliveryHandler = async () => undefined) {
  const attempts: (Attempt & Delivery)[] = []
  await store.work((each, attempt) => {
    attempts.push({ ...each, ...attempt })
    return handler(each, attempt)
  })
  return attempts
}

export async function until(condition: () => unknown): Promise<void> {
  const deadline = performance.now() + 20_000
  while (!(await condition())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${condition.toString()}`)
    await setTimeout(10)
  }
}

export const drained = (store: Store) =>
  until(() =>
    store.status().then(
      ({ waiting }) => waiting === 0,
      () => false,
    ),
  )
