import pg from 'pg'
import { type Clock, MINUTE, SECOND } from '../core/clock.js'
import { messageOf, UsageError } from '../core/errors.js'
import type { Log } from '../core/log.js'
import type { Announcement, Delivery, DeliveryHandler, QueueStatus, SetAside, Store } from '../core/store.js'
import { PostgresAnnouncements } from './postgres-announcements.js'
import { PostgresQueue } from './postgres-queue.js'
import { migrate } from './postgres-schema.js'
import { PostgresWorkers } from './postgres-workers.js'
import type { OpenOptions } from './queue.js'

/** Under GitHub's ten seconds, so that a database that hangs is answered as one that is down. */
const TIMEOUT = 5 * SECOND
/** Has the database notice within 25 s that a replica's machine is gone, and free its locks. */
const KEEP_ALIVE = 'SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3'

/** The store that any number of replicas share. */
export class PostgresStore implements Store {
  readonly #pool: pg.Pool
  /** Advisory locks belong to a connection, so all of them are taken on one that stays open. */
  readonly #locks: pg.Pool
  readonly #held = new Set<string>()
  readonly #queue: PostgresQueue
  readonly #announcements: PostgresAnnouncements
  /** Each ordering key's latest insert while it is under way. Two connections would not keep the order of arrival. */
  readonly #arriving = new Map<string, Promise<boolean>>()
  #workers: PostgresWorkers | undefined
  #quietUntil = 0

  static async open(url: string, clock: Clock, log: Log, options: OpenOptions): Promise<PostgresStore> {
    const connection = {
      connectionString: url,
      application_name: 'plimsoll',
      connectionTimeoutMillis: TIMEOUT,
      keepAlive: true,
    }
    const store = new PostgresStore(connection, clock, log)
    try {
      await migrate(connection, options)
      return store
    } catch (error) {
      await store.close()
      throw new UsageError(`DATABASE_URL: cannot use the PostgreSQL database: ${causeOf(error)}`)
    }
  }

  private constructor(
    connection: { readonly connectionString: string },
    private readonly clock: Clock,
    private readonly log: Log,
  ) {
    const pool = (settings: pg.PoolConfig): pg.Pool =>
      new pg.Pool({ ...connection, query_timeout: TIMEOUT, ...settings })
        .on('error', this.#report)
        // Without a listener, a connection that breaks in mid-transaction would end the process.
        .on('connect', (client) => client.on('error', this.#report))
    this.#pool = pool({ max: 8 })
    // oxlint-disable-next-line typescript/no-misused-promises -- pg awaits this hook, though its types do not say so
    this.#locks = pool({ max: 1, idleTimeoutMillis: 0, onConnect: (client) => client.query(KEEP_ALIVE) })
    this.#queue = new PostgresQueue(this.#pool, clock)
    this.#announcements = new PostgresAnnouncements(this.#pool, { ...connection, query_timeout: TIMEOUT })
  }

  async enqueue(delivery: Delivery): Promise<boolean> {
    // When an insert fails, those behind it fail with it rather than wait out a timeout each.
    const added = Promise.resolve(this.#arriving.get(delivery.orderingKey)).then(() => this.#queue.add(delivery))
    this.#arriving.set(delivery.orderingKey, added)
    try {
      return await added
    } finally {
      if (this.#arriving.get(delivery.orderingKey) === added) this.#arriving.delete(delivery.orderingKey)
      this.#workers?.wake()
    }
  }

  async work(handler: DeliveryHandler): Promise<void> {
    this.#workers = new PostgresWorkers(this.#queue, handler, this.clock, this.#report)
    this.#workers.wake()
  }

  async listSetAside(): Promise<SetAside[]> {
    const sql = `SELECT id, name, lane AS "orderingKey", received_at AS "receivedAt", reason FROM plimsoll.deliveries
      WHERE state = 'set-aside' ORDER BY received_at, position`
    return (await this.#pool.query<SetAside>(sql)).rows
  }

  retry(id: string): Promise<boolean> {
    return this.#queue.retry(id)
  }

  async status(): Promise<QueueStatus> {
    await this.#pool.query('UPDATE plimsoll.version SET checked_at = now()')
    const sql = `SELECT count(*)::int AS waiting, min(received_at) AS oldest,
        (SELECT count(*)::int FROM plimsoll.deliveries WHERE state = 'set-aside') AS "setAside"
      FROM plimsoll.deliveries WHERE state = 'waiting'`
    const [found] = (await this.#pool.query<{ waiting: number; oldest: number | null; setAside: number }>(sql)).rows
    const { waiting = 0, oldest, setAside = 0 } = found ?? {}
    return { waiting, oldestReceivedAt: oldest ?? undefined, setAside }
  }

  async has(id: string): Promise<boolean> {
    return (await this.#pool.query('SELECT FROM plimsoll.deliveries WHERE id = $1', [id])).rowCount === 1
  }

  async countRedelivery(id: string): Promise<number> {
    const sql = `INSERT INTO plimsoll.redeliveries VALUES ($1, 1, $2)
      ON CONFLICT (id) DO UPDATE SET count = redeliveries.count + 1, touched_at = $2 RETURNING count`
    return (await this.#pool.query<{ count: number }>(sql, [id, this.clock.now()])).rows[0]?.count ?? 1
  }

  async recall(name: string): Promise<string | undefined> {
    const sql = 'SELECT value FROM plimsoll.memos WHERE name = $1'
    return (await this.#pool.query<{ value: string }>(sql, [name.toLowerCase()])).rows[0]?.value
  }

  async remember(name: string, value: string): Promise<void> {
    const sql = 'INSERT INTO plimsoll.memos VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2'
    await this.#pool.query(sql, [name.toLowerCase(), value])
  }

  async exclusively(name: string, work: () => Promise<void>): Promise<void> {
    const key = `plimsoll ${name.toLowerCase()}`
    // PostgreSQL would grant this connection the same lock twice.
    if (this.#held.has(key)) return
    this.#held.add(key)
    try {
      const lock = await this.#locks.query('SELECT WHERE pg_try_advisory_lock(hashtextextended($1, 0))', [key])
      if (lock.rowCount === 0) return
      try {
        await work()
      } finally {
        // A failure drops the connection, which lets go as well.
        await this.#locks.query('SELECT pg_advisory_unlock(hashtextextended($1, 0))', [key]).catch(this.#report)
      }
    } finally {
      this.#held.delete(key)
    }
  }

  announce(announcement: Announcement): Promise<void> {
    return this.#announcements.announce(announcement)
  }

  listen(listener: (announcement: Announcement | undefined) => void): Promise<void> {
    return this.#announcements.listen(listener)
  }

  async close(): Promise<void> {
    await Promise.allSettled([this.#workers?.stop(), ...this.#arriving.values()])
    await Promise.allSettled([this.#announcements.close(), this.#pool.end(), this.#locks.end()])
  }

  /** An outage fails every poll, and is logged once a minute. */
  readonly #report = (error: unknown): void => {
    if (this.clock.now() < this.#quietUntil) return
    this.#quietUntil = this.clock.now() + MINUTE
    this.log.error({ error: causeOf(error) }, 'the queue could not be read or written')
  }
}

/** Never the error itself, which can hold the connection's settings. A host with several addresses gives no message. */
function causeOf(error: unknown): string {
  return messageOf(error instanceof AggregateError ? error.errors[0] : error)
}
