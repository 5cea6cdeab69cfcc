import type pg from 'pg'
import { type Clock, SECOND } from '../core/clock.js'
import type { Attempt, Delivery } from '../core/store.js'
import { LEASE_SECONDS } from './postgres-schema.js'
import {
  backOff,
  type Claim,
  type HandlerResult,
  ISOLATE_AFTER_CRASHES,
  KEEP_SET_ASIDE_FOR,
  MAX_RUNNING_PER_OWNER,
  ownerOf,
  PRUNE_AT_ONCE,
  REMEMBER_FOR,
} from './queue.js'

/** A claim that one replica holds for as long as it keeps renewing it. */
export interface Lease extends Claim {
  /** Tells it from a later hold on the same delivery. */
  readonly token: string
}

const LEASE_END = `now() + interval '${LEASE_SECONDS} seconds'`

/** Those that this replica is still running ran out because the database was away, not the replica. */
const TAKE_BACK = `UPDATE plimsoll.deliveries
  SET lease = NULL, leased_until = NULL, due_at = leased_until, is_repeat = true,
    failures = failures + 1, crashes = crashes + 1
  WHERE lease IS NOT NULL AND leased_until < now() AND lease <> ALL ($1::uuid[])`

const LEASE = `WITH due AS (
    SELECT id, owner, due_at, position, crashes >= ${ISOLATE_AFTER_CRASHES} AS is_isolated
    FROM plimsoll.deliveries WHERE due_at <= now()
  ), ranked AS (
    SELECT *, row_number() OVER (PARTITION BY owner ORDER BY due_at, position) AS rank FROM due
    WHERE NOT is_isolated OR ($2 AND id = (SELECT id FROM due WHERE is_isolated ORDER BY due_at, position LIMIT 1))
  ), busy AS (
    SELECT owner, count(*) AS running FROM plimsoll.deliveries WHERE lease IS NOT NULL GROUP BY owner
  )
  UPDATE plimsoll.deliveries d SET due_at = NULL, lease = gen_random_uuid(), leased_until = ${LEASE_END}
  WHERE id = ANY (ARRAY(
    SELECT id FROM ranked LEFT JOIN busy USING (owner) WHERE rank + coalesce(running, 0) <= ${MAX_RUNNING_PER_OWNER}
    ORDER BY due_at, position LIMIT $1))
  RETURNING lease AS token, id, name, lane AS "orderingKey", payload, happened_at AS "happenedAt", received_at AS "receivedAt",
    failures, crashes, is_repeat AS "isRepeat",
    EXISTS (SELECT FROM plimsoll.redeliveries r WHERE r.id = d.id)
      OR (happened_at > 0 AND EXISTS (SELECT FROM plimsoll.lanes l WHERE l.lane = d.lane AND l.happened_at > d.happened_at))
      AS "isOutOfOrder"`

/** The queue's every change of state. Due times and leases go by the database's clock, which all replicas share. */
export class PostgresQueue {
  constructor(
    private readonly pool: pg.Pool,
    private readonly clock: Clock,
  ) {}

  add({ id, name, orderingKey, payload, happenedAt }: Delivery): Promise<boolean> {
    return this.#changeKey(orderingKey, async (client) => {
      const sql = `INSERT INTO plimsoll.deliveries (id, name, lane, owner, payload, happened_at, received_at)
        VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (id) DO NOTHING`
      const values = [id, name, orderingKey, ownerOf(orderingKey), payload, happenedAt, this.clock.now()]
      return (await client.query(sql, values)).rowCount === 1
    })
  }

  async retry(id: string): Promise<boolean> {
    const find = 'SELECT lane FROM plimsoll.deliveries WHERE id = $1'
    const [found] = (await this.pool.query<{ lane: string }>(find, [id])).rows
    if (!found) return false
    const sql = `UPDATE plimsoll.deliveries SET position = DEFAULT, state = 'waiting', failures = 0, crashes = 0,
      is_repeat = true, reason = NULL WHERE id = $1 AND state = 'set-aside'`
    return this.#changeKey(found.lane, async (client) => (await client.query(sql, [id])).rowCount === 1)
  }

  /** Takes what is due, what a silent replica held included. Replicas take turns, so an owner's limit holds for all. */
  lease(limit: number, running: readonly Lease[], mayIsolate: boolean): Promise<Lease[]> {
    return this.#transaction('leases', async (client) => {
      await client.query(TAKE_BACK, [running.map(({ token }) => token)])
      const { rows } = await client.query<Delivery & Attempt & { token: string }>(LEASE, [limit, mayIsolate])
      return rows.map(({ token, id, name, orderingKey, payload, happenedAt, ...attempt }) => ({
        token,
        delivery: { id, name, orderingKey, payload, happenedAt },
        attempt,
      }))
    })
  }

  async renew(leases: readonly Lease[]): Promise<void> {
    const sql = `UPDATE plimsoll.deliveries SET leased_until = ${LEASE_END} WHERE lease = ANY ($1::uuid[])`
    if (leases.length > 0) await this.pool.query(sql, [leases.map(({ token }) => token)])
  }

  /** Does nothing if the lease was taken back: the delivery is then another attempt's. */
  async record({ token, delivery, attempt }: Lease, outcome: HandlerResult): Promise<void> {
    await this.#changeKey(delivery.orderingKey, (client) => {
      if (outcome === 'failed') {
        const sql = `UPDATE plimsoll.deliveries SET lease = NULL, leased_until = NULL, is_repeat = true,
          failures = failures + 1, due_at = now() + make_interval(secs => $2) WHERE lease = $1`
        return client.query(sql, [token, backOff(attempt.failures + 1) / SECOND])
      }
      const sql = `WITH settled AS (
          UPDATE plimsoll.deliveries SET lease = NULL, leased_until = NULL, state = $2, reason = $3,
            payload = CASE WHEN $2 <> 'done' THEN payload END
          WHERE lease = $1 RETURNING lane, happened_at)
        INSERT INTO plimsoll.lanes SELECT lane, happened_at, $4 FROM settled ON CONFLICT (lane)
        DO UPDATE SET happened_at = greatest(lanes.happened_at, excluded.happened_at), touched_at = excluded.touched_at`
      return client.query(sql, [token, outcome ? 'set-aside' : 'done', outcome?.setAside, this.clock.now()])
    })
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

  /** Afterwards the first with that ordering key is due, unless it is running or backing off. */
  #changeKey<Result>(orderingKey: string, changes: (client: pg.PoolClient) => Promise<Result>): Promise<Result> {
    return this.#transaction(`lane ${orderingKey}`, async (client) => {
      const result = await changes(client)
      const sql = `UPDATE plimsoll.deliveries SET due_at = now() WHERE due_at IS NULL AND lease IS NULL AND id =
        (SELECT id FROM plimsoll.deliveries WHERE state = 'waiting' AND lane = $1 ORDER BY position LIMIT 1)`
      await client.query(sql, [orderingKey])
      return result
    })
  }

  /** Transactions that name the same lock run one at a time. */
  async #transaction<Result>(lock: string, changes: (client: pg.PoolClient) => Promise<Result>): Promise<Result> {
    const client = await this.pool.connect()
    try {
      // A replica that hangs in mid-transaction must not keep the lock from the others.
      await client.query(`BEGIN; SET LOCAL idle_in_transaction_session_timeout = '${LEASE_SECONDS}s'`)
      await client.query("SELECT pg_advisory_xact_lock(hashtext('plimsoll'), hashtext($1))", [lock])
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
