import { setImmediate } from 'node:timers/promises'
import { z } from 'zod'
import type { Clock } from '../core/clock.js'
import type { Log } from '../core/log.js'
import type { Announcement, Delivery, DeliveryHandler, QueueStatus, SetAside, Store } from '../core/store.js'
import { EmbeddedDatabase } from './embedded-database.js'
import { EmbeddedQueue, named } from './embedded-queue.js'
import { EmbeddedWorkers } from './embedded-workers.js'
import type { OpenOptions } from './queue.js'

const setAside = named.extend({ reason: z.string() })
const counts = z.object({ waiting: z.number(), oldest: z.number().nullable(), setAside: z.number() })

/** The store of a single server: one libsql file. */
export class EmbeddedStore implements Store {
  readonly #database: EmbeddedDatabase
  readonly #queue: EmbeddedQueue
  readonly #held = new Set<string>()
  readonly #listeners: ((announcement: Announcement) => void)[] = []
  #workers: EmbeddedWorkers | undefined
  #arrivals: { readonly deliveries: Delivery[]; readonly stored: Promise<boolean[]> } | undefined
  /** The size of the last payload that did not fit. A full disk may still take a smaller write. */
  #refusedSize = 0

  constructor(
    path: string,
    private readonly clock: Clock,
    private readonly log: Log,
    options: OpenOptions = {},
  ) {
    this.#database = new EmbeddedDatabase(path, options)
    this.#queue = new EmbeddedQueue(this.#database, clock)
  }

  /** Deliveries that arrive together share one flush to the disk. */
  async enqueue(delivery: Delivery): Promise<boolean> {
    if (!this.#arrivals) {
      const deliveries: Delivery[] = []
      this.#arrivals = { deliveries, stored: setImmediate().then(() => this.#flush(deliveries)) }
    }
    const index = this.#arrivals.deliveries.push(delivery) - 1
    return (await this.#arrivals.stored)[index] === true
  }

  #flush(deliveries: readonly Delivery[]): boolean[] {
    this.#arrivals = undefined
    try {
      const areNew = this.#queue.add(deliveries)
      void setImmediate().then(() => {
        for (const { orderingKey } of deliveries) this.#workers?.wake(orderingKey)
      })
      return areNew
    } catch (error) {
      this.#refusedSize = Math.max(...deliveries.map(({ payload }) => Buffer.byteLength(payload)))
      throw error
    }
  }

  async work(handler: DeliveryHandler): Promise<void> {
    this.#queue.resume()
    this.#workers = new EmbeddedWorkers(this.#queue, handler, this.clock, this.log)
    this.#workers.poll()
  }

  async listSetAside(): Promise<SetAside[]> {
    const sql = `SELECT id, name, lane AS orderingKey, received_at AS receivedAt, reason FROM deliveries
      WHERE state = 'set-aside' ORDER BY received_at, position`
    return this.#database.all(setAside, sql)
  }

  async retry(id: string): Promise<boolean> {
    const orderingKey = this.#queue.retry(id)
    if (orderingKey !== undefined) this.#workers?.wake(orderingKey)
    return orderingKey !== undefined
  }

  async status(): Promise<QueueStatus> {
    const probe = (size: number): number =>
      this.#database.write(() =>
        this.#database.run('REPLACE INTO probe (rowid, filler) VALUES (1, randomblob(?))', size),
      )
    if (this.#refusedSize > 0) probe(this.#refusedSize)
    probe(8)
    this.#refusedSize = 0

    const sql = `SELECT count(*) AS waiting, min(received_at) AS oldest,
      (SELECT count(*) FROM deliveries WHERE state = 'set-aside') AS setAside FROM deliveries WHERE state = 'waiting'`
    const { oldest, ...rest } = counts.parse(this.#database.get(z.unknown(), sql))
    return { ...rest, oldestReceivedAt: oldest ?? undefined }
  }

  async has(id: string): Promise<boolean> {
    return this.#database.get(z.unknown(), 'SELECT 1 FROM deliveries WHERE id = ?', id) !== undefined
  }

  async countRedelivery(id: string): Promise<number> {
    const sql = `INSERT INTO redeliveries (id, count, touched_at) VALUES (?, 1, ?)
      ON CONFLICT (id) DO UPDATE SET count = count + 1, touched_at = excluded.touched_at`
    this.#database.write(() => this.#database.run(sql, id, this.clock.now()))
    return (
      this.#database.get(z.object({ count: z.number() }), 'SELECT count FROM redeliveries WHERE id = ?', id)?.count ?? 1
    )
  }

  async recall(name: string): Promise<string | undefined> {
    const sql = 'SELECT value FROM memos WHERE name = ?'
    return this.#database.get(z.object({ value: z.string() }), sql, name.toLowerCase())?.value
  }

  async remember(name: string, value: string): Promise<void> {
    const sql = 'REPLACE INTO memos (name, value) VALUES (?, ?)'
    this.#database.write(() => this.#database.run(sql, name.toLowerCase(), value))
  }

  async exclusively(name: string, work: () => Promise<void>): Promise<void> {
    const key = name.toLowerCase()
    if (this.#held.has(key)) return
    this.#held.add(key)
    try {
      await work()
    } finally {
      this.#held.delete(key)
    }
  }

  async announce(announcement: Announcement): Promise<void> {
    for (const listener of this.#listeners) listener(announcement)
  }

  async listen(listener: (announcement: Announcement | undefined) => void): Promise<void> {
    this.#listeners.push(listener)
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#workers?.stop(), this.#arrivals?.stored])
    this.#database.close()
  }
}
