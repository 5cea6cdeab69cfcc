import type pg from 'pg'
import type { Db, PgBoss } from 'pg-boss'
import { type Clock, SECOND } from '../core/clock.js'
import type { Attempt, Delivery, QueueStatus, SetAside } from '../core/store.js'
import { QUEUE } from './postgres-schema.js'
import {
  backOff,
  type Claim,
  KEEP_SET_ASIDE_FOR,
  LANES_PER_OWNER,
  type Outcome,
  ownerOf,
  PRUNE_AT_ONCE,
  REMEMBER_FOR,
} from './rules.js'

/** One replica's hold on a job. `retryCount` tells it from a later hold by another. */
export interface Lease {
  readonly id: string
  readonly retryCount: number
  readonly deliveryId: string
}

/** pg-boss decides what runs when. Its jobs only name a row of `deliveries`, and the two change in one transaction. */
export class PostgresQueue {
  constructor(
    private readonly pool: pg.Pool,
    private readonly boss: PgBoss,
    private readonly clock: Clock,
  ) {}

  add({ id, name, lane, payload, happenedAt }: Delivery): Promise<boolean> {
    return this.#transaction(async (client) => {
      const sql = `INSERT INTO plimsoll.deliveries (id, name, lane, payload, happened_at, received_at)
        VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (id) DO NOTHING`
      const { rowCount } = await client.query(sql, [id, name, lane, payload, happenedAt, this.clock.now()])
      if (rowCount) await this.#send(client, id, lane)
      return Boolean(rowCount)
    })
  }

  retry(id: string): Promise<boolean> {
    return this.#transaction(async (client) => {
      const sql = `UPDATE plimsoll.deliveries SET state = 'waiting', is_repeat = true, reason = NULL
        WHERE id = $1 AND state = 'set-aside' RETURNING lane`
      const [found] = (await client.query<{ lane: string }>(sql, [id])).rows
      if (found) await this.#send(client, id, found.lane)
      return found !== undefined
    })
  }

  async lease(batchSize: number): Promise<Lease[]> {
    const options = { batchSize, groupConcurrency: LANES_PER_OWNER, db: through(this.pool) }
    const jobs = await this.boss.fetch<Pick<Lease, 'deliveryId'>>(QUEUE, options)
    return jobs.map(({ id, retryCount, data }) => ({ id, retryCount, deliveryId: data.deliveryId }))
  }

  async renew(leases: Lease[]): Promise<void> {
    if (leases.length > 0) await this.boss.touch(QUEUE, leases, { db: through(this.pool) })
  }

  /** Undefined if the delivery no longer waits. */
  async read({ deliveryId, retryCount }: Lease): Promise<Claim | undefined> {
    const sql = `SELECT id, name, lane, payload, d.happened_at AS "happenedAt", received_at AS "receivedAt",
        is_repeat AS "isRepeat",
        EXISTS (SELECT FROM plimsoll.redeliveries WHERE id = $1)
          OR (d.happened_at > 0 AND d.happened_at < coalesce(lanes.happened_at, 0)) AS "isOutOfOrder"
      FROM plimsoll.deliveries d LEFT JOIN plimsoll.lanes USING (lane) WHERE id = $1 AND state = 'waiting'`
    const [found] = (await this.pool.query<Delivery & Omit<Attempt, 'failures'>>(sql, [deliveryId])).rows
    if (!found) return undefined
    const { receivedAt, isRepeat, isOutOfOrder, ...delivery } = found
    return {
      delivery,
      attempt: { receivedAt, failures: retryCount, isRepeat: isRepeat || retryCount > 0, isOutOfOrder },
    }
  }

  /** Does nothing if the lease has run out: the delivery is then another attempt's. */
  record(lease: Lease, outcome: Outcome): Promise<void> {
    return this.#transaction(async (client) => {
      const db = through(client)
      const { affected } = await this.boss[outcome === 'failed' ? 'fail' : 'complete'](QUEUE, lease, null, { db })
      if (affected === 0) return
      if (outcome === 'failed') {
        // The queue's own back-off would also delay the work of a replica that died.
        await this.boss.update(QUEUE, undefined, {
          id: lease.id,
          startAfter: backOff(lease.retryCount + 1) / SECOND,
          db,
        })
        return
      }
      const sql = `WITH settled AS (
          UPDATE plimsoll.deliveries SET state = $2, reason = $3, payload = CASE WHEN $2 <> 'done' THEN payload END
          WHERE id = $1 RETURNING lane, happened_at)
        INSERT INTO plimsoll.lanes SELECT lane, happened_at, $4 FROM settled ON CONFLICT (lane)
        DO UPDATE SET happened_at = greatest(lanes.happened_at, excluded.happened_at), touched_at = excluded.touched_at`
      await client.query(sql, [lease.deliveryId, outcome ? 'set-aside' : 'done', outcome?.setAside, this.clock.now()])
    })
  }

  async has(id: string): Promise<boolean> {
    return (await this.pool.query('SELECT FROM plimsoll.deliveries WHERE id = $1', [id])).rowCount === 1
  }

  async listSetAside(): Promise<SetAside[]> {
    const sql = `SELECT id, name, lane, received_at AS "receivedAt", reason FROM plimsoll.deliveries
      WHERE state = 'set-aside' ORDER BY received_at, position`
    return (await this.pool.query<SetAside>(sql)).rows
  }

  async status(): Promise<QueueStatus> {
    const sql = `SELECT count(*)::int AS waiting, min(received_at) AS oldest,
        (SELECT count(*)::int FROM plimsoll.deliveries WHERE state = 'set-aside') AS "setAside"
      FROM plimsoll.deliveries WHERE state = 'waiting'`
    const [found] = (await this.pool.query<{ waiting: number; oldest: number | null; setAside: number }>(sql)).rows
    return {
      waiting: found?.waiting ?? 0,
      oldestReceivedAt: found?.oldest ?? undefined,
      setAside: found?.setAside ?? 0,
    }
  }

  /** Returns whether there may be more to prune. */
  async prune(): Promise<boolean> {
    const remove = async (table: string, isOld: string, age: number): Promise<number | null> => {
      const old = `SELECT ctid FROM plimsoll.${table} WHERE ${isOld} LIMIT ${PRUNE_AT_ONCE} FOR UPDATE SKIP LOCKED`
      const sql = `DELETE FROM plimsoll.${table} WHERE ctid = ANY (ARRAY(${old}))`
      return (await this.pool.query(sql, [this.clock.now() - age])).rowCount
    }
    return [
      await remove('lanes', 'touched_at < $1', REMEMBER_FOR),
      await remove('redeliveries', 'touched_at < $1', REMEMBER_FOR),
      await remove('deliveries', "state = 'set-aside' AND received_at < $1", KEEP_SET_ASIDE_FOR),
      await remove('deliveries', "state = 'done' AND received_at < $1", REMEMBER_FOR),
    ].includes(PRUNE_AT_ONCE)
  }

  async #send(client: pg.PoolClient, deliveryId: string, lane: string): Promise<void> {
    const options = { singletonKey: lane, group: { id: ownerOf(lane) }, db: through(client) }
    if (!(await this.boss.send(QUEUE, { deliveryId }, options))) throw new Error('the queue did not take the delivery')
  }

  async #transaction<Result>(changes: (client: pg.PoolClient) => Promise<Result>): Promise<Result> {
    const client = await this.pool.connect()
    try {
      await client.query('BEGIN')
      const result = await changes(client)
      await client.query('COMMIT')
      client.release()
      return result
    } catch (error) {
      // Dropping the connection rolls back, even where a ROLLBACK would get no answer.
      client.release(true)
      throw error
    }
  }
}

function through(connection: pg.Pool | pg.PoolClient): Db {
  return { executeSql: (text, values) => connection.query(text, values) }
}
