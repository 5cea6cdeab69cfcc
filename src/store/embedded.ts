import { setImmediate } from 'node:timers/promises'
import type Database from 'libsql'
import pLimit, { type LimitFunction } from 'p-limit'
import { z } from 'zod'
import { type Clock, DAY, HOUR, SECOND } from '../core/clock.js'
import { messageOf } from '../core/errors.js'
import type { Log } from '../core/log.js'
import type { Delivery, Store } from '../core/store.js'
import { openDatabase } from './embedded-schema.js'

/** GitHub allows an installation 100 requests in flight, and an event may make a few at once. */
const LANES_PER_OWNER = 32
const RETRY_AFTER = [SECOND, 5 * SECOND, 20 * SECOND]
/** As long as GitHub will redeliver. */
const REMEMBER_FOR = 7 * DAY

const row = z.object({ id: z.string(), name: z.string(), lane: z.string(), payload: z.string(), attempts: z.number() })

/** The store of a single server: one libsql file. */
export class EmbeddedStore implements Store {
  readonly #database: Database.Database
  readonly #draining = new Map<string, Promise<void>>()
  readonly #owners = new Map<string, LimitFunction>()
  #handler: ((delivery: Delivery) => Promise<void>) | undefined
  readonly #statements = new Map<string, Database.Statement>()
  #arrivals: { readonly deliveries: Delivery[]; readonly stored: Promise<boolean[]> } | undefined
  #prunedAt = 0

  constructor(
    path: string,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    this.#database = openDatabase(path)
  }

  /** Deliveries that arrive together share one flush to the disk. */
  async enqueue(delivery: Delivery): Promise<boolean> {
    if (!this.#arrivals) {
      const deliveries: Delivery[] = []
      this.#arrivals = { deliveries, stored: setImmediate().then(() => this.#store(deliveries)) }
    }
    const index = this.#arrivals.deliveries.push(delivery) - 1
    const isNew = (await this.#arrivals.stored)[index] === true
    if (isNew) this.#wake(delivery.lane)
    return isNew
  }

  /** Only this write must outlive a power cut: losing any other just makes a delivery run again. */
  #store(deliveries: readonly Delivery[]): boolean[] {
    this.#arrivals = undefined
    this.#prune()
    const insert = this.#sql(
      'INSERT OR IGNORE INTO deliveries (id, name, lane, payload, received_at) VALUES (?, ?, ?, ?, ?)',
    )
    const insertAll = this.#database.transaction(() =>
      deliveries.map(
        ({ id, name, lane, payload }) => insert.run(id, name, lane, payload, this.clock.now()).changes > 0,
      ),
    )
    this.#database.exec('PRAGMA synchronous = FULL')
    try {
      return insertAll()
    } finally {
      this.#database.exec('PRAGMA synchronous = NORMAL')
    }
  }

  #sql(text: string): Database.Statement {
    const statement = this.#statements.get(text) ?? this.#database.prepare(text)
    this.#statements.set(text, statement)
    return statement
  }

  async work(handler: (delivery: Delivery) => Promise<void>): Promise<void> {
    this.#handler = handler
    const lanes = this.#sql(
      "SELECT lane FROM deliveries WHERE state = 'waiting' GROUP BY lane ORDER BY min(position)",
    ).all()
    for (const { lane } of z.array(row.pick({ lane: true })).parse(lanes)) this.#wake(lane)
  }

  async lastSweep(repo: string): Promise<number | undefined> {
    const found = this.#sql('SELECT at FROM sweeps WHERE repo = ?').get(repo)
    return z.object({ at: z.number() }).optional().parse(found)?.at
  }

  async recordSweep(repo: string, at: number): Promise<void> {
    this.#sql('INSERT OR REPLACE INTO sweeps (repo, at) VALUES (?, ?)').run(repo, at)
  }

  async close(): Promise<void> {
    this.#handler = undefined
    await Promise.all(this.#draining.values())
    this.#database.close()
  }

  #wake(lane: string): void {
    if (this.#handler && !this.#draining.has(lane)) this.#draining.set(lane, this.#drain(lane))
  }

  async #drain(lane: string): Promise<void> {
    const owner = lane.split('/')[0] ?? lane
    const limit = this.#owners.get(owner) ?? pLimit(LANES_PER_OWNER)
    this.#owners.set(owner, limit)
    try {
      do await limit(() => this.#attemptFirst(lane))
      while (this.#handler && this.#first(lane))
    } catch (error) {
      this.log.error({ lane, error: messageOf(error) }, 'the queue could not be read or written')
    }
    this.#draining.delete(lane)
  }

  #first(lane: string): z.output<typeof row> | undefined {
    const found = this.#sql(
      "SELECT * FROM deliveries WHERE state = 'waiting' AND lane = ? ORDER BY position LIMIT 1",
    ).get(lane)
    return row.optional().parse(found)
  }

  async #attemptFirst(lane: string): Promise<void> {
    const first = this.#first(lane)
    if (!first || !this.#handler) return
    const { attempts, ...delivery } = first
    try {
      await this.#handler(delivery)
      this.#sql("UPDATE deliveries SET state = 'done', payload = '' WHERE id = ?").run(delivery.id)
    } catch (error) {
      const wait = RETRY_AFTER[attempts]
      this.#sql('UPDATE deliveries SET state = ?, attempts = attempts + 1 WHERE id = ?').run(
        wait === undefined ? 'failed' : 'waiting',
        delivery.id,
      )
      if (wait === undefined) this.log.error({ id: delivery.id, error: messageOf(error) }, 'gave up on a delivery')
      else await this.clock.sleep(wait)
    }
  }

  #prune(): void {
    const now = this.clock.now()
    if (now - this.#prunedAt < HOUR) return
    this.#prunedAt = now
    this.#sql("DELETE FROM deliveries WHERE state <> 'waiting' AND received_at < ?").run(now - REMEMBER_FOR)
  }
}
