import { z } from 'zod'
import type { Clock } from '../core/clock.js'
import type { Delivery } from '../core/store.js'
import type { EmbeddedDatabase } from './embedded-database.js'
import {
  backOff,
  type Claim,
  type HandlerResult,
  ISOLATE_AFTER_CRASHES,
  KEEP_SET_ASIDE_FOR,
  ownerOf,
  PRUNE_AT_ONCE,
  REMEMBER_FOR,
} from './queue.js'

const flag = z.number().transform(Boolean)
export const named = z.object({ id: z.string(), name: z.string(), orderingKey: z.string(), receivedAt: z.number() })
const due = named.extend({
  payload: z.string(),
  happenedAt: z.number(),
  failures: z.number(),
  crashes: z.number(),
  isRepeat: flag,
  isOutOfOrder: flag,
})
const owned = z.object({ owner: z.string() })

/**
 * The queue's every change of state. It lives wholly in the file, so a backlog costs no memory. The column `lane` holds
 * the ordering key.
 */
export class EmbeddedQueue {
  /** Deliveries up to this position were left by an earlier run. */
  readonly #lastInherited: number

  constructor(
    private readonly database: EmbeddedDatabase,
    private readonly clock: Clock,
  ) {
    const last = database.get(z.object({ at: z.number().nullable() }), 'SELECT max(position) AS at FROM deliveries')
    this.#lastInherited = last?.at ?? 0
  }

  /** Only this write must outlive a power cut: losing a later one just makes a delivery run again. */
  add(deliveries: readonly Delivery[]): boolean[] {
    return this.database.writeDurably(() =>
      deliveries.map(({ id, name, orderingKey, payload, happenedAt }) => {
        const sql = `INSERT INTO deliveries (id, name, lane, owner, happened_at, received_at)
          VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO NOTHING`
        if (!this.database.run(sql, id, name, orderingKey, ownerOf(orderingKey), happenedAt, this.clock.now()))
          return false
        this.database.run('INSERT INTO payloads (id, body) VALUES (?, ?)', id, payload)
        this.#advance(orderingKey)
        return true
      }),
    )
  }

  /** A power cut can lose the record of an attempt, so all that an earlier run left counts as a repeat. */
  resume(): void {
    const sql = `UPDATE deliveries SET is_repeat = 1, failures = failures + is_in_hand,
        crashes = crashes + is_in_hand, is_in_hand = 0, due_at = CASE WHEN is_in_hand OR due_at IS NOT NULL THEN 0 END
      WHERE state = 'waiting' AND position <= ?`
    this.database.write(() => this.database.run(sql, this.#lastInherited))
  }

  /** Whoever has waited longest comes first. */
  ownersDue(limit: number): string[] {
    const sql = `SELECT owner FROM deliveries INDEXED BY due_deliveries WHERE due_at <= ?
      GROUP BY owner ORDER BY min(due_at) LIMIT ?`
    return this.database.all(owned, sql, this.clock.now(), limit).map(({ owner }) => owner)
  }

  isAnyDue(): boolean {
    const sql = 'SELECT owner FROM deliveries INDEXED BY due_deliveries WHERE due_at <= ? LIMIT 1'
    return this.database.get(owned, sql, this.clock.now()) !== undefined
  }

  claim(owner: string, mayIsolate: boolean): Claim | undefined {
    const sql = `SELECT id, name, lane AS orderingKey, body AS payload, d.happened_at AS happenedAt, received_at AS receivedAt,
        failures, crashes, is_repeat AS isRepeat,
        id IN (SELECT id FROM redeliveries)
          OR (d.happened_at > 0 AND d.happened_at < coalesce(lanes.happened_at, 0)) AS isOutOfOrder
      FROM deliveries d JOIN payloads USING (id) LEFT JOIN lanes USING (lane)
      WHERE owner = ? AND due_at <= ? AND (? OR crashes < ${ISOLATE_AFTER_CRASHES}) ORDER BY due_at, position LIMIT 1`
    const found = this.database.get(due, sql, owner, this.clock.now(), Number(mayIsolate))
    if (!found) return undefined
    const { receivedAt, failures, crashes, isRepeat, isOutOfOrder, ...delivery } = found
    this.database.write(() =>
      this.database.run('UPDATE deliveries SET is_in_hand = 1, due_at = NULL WHERE id = ?', delivery.id),
    )
    return { delivery, attempt: { receivedAt, failures, crashes, isRepeat, isOutOfOrder } }
  }

  record({ delivery: { id, orderingKey, happenedAt }, attempt }: Claim, outcome: HandlerResult): void {
    const { database } = this
    const now = this.clock.now()
    database.write(() => {
      if (outcome === 'failed') {
        const sql = 'UPDATE deliveries SET is_in_hand = 0, is_repeat = 1, failures = ?, due_at = ? WHERE id = ?'
        database.run(sql, attempt.failures + 1, now + backOff(attempt.failures + 1), id)
        return
      }
      const sql = 'UPDATE deliveries SET is_in_hand = 0, state = ?, reason = ? WHERE id = ?'
      database.run(sql, outcome ? 'set-aside' : 'done', outcome?.setAside ?? null, id)
      if (!outcome) database.run('DELETE FROM payloads WHERE id = ?', id)
      const latest = `INSERT INTO lanes (lane, happened_at, touched_at) VALUES (?, ?, ?) ON CONFLICT (lane)
        DO UPDATE SET happened_at = max(happened_at, excluded.happened_at), touched_at = excluded.touched_at`
      database.run(latest, orderingKey, happenedAt, now)
      this.#advance(orderingKey)
    })
  }

  /** Returns the delivery's ordering key, if it was set aside. */
  retry(id: string): string | undefined {
    return this.database.writeDurably(() => {
      const find = "SELECT lane AS orderingKey FROM deliveries WHERE id = ? AND state = 'set-aside'"
      const orderingKey = this.database.get(named.pick({ orderingKey: true }), find, id)?.orderingKey
      if (orderingKey === undefined) return undefined
      const sql = `UPDATE deliveries SET position = (SELECT max(position) + 1 FROM deliveries),
        state = 'waiting', failures = 0, crashes = 0, is_repeat = 1, reason = NULL WHERE id = ?`
      this.database.run(sql, id)
      this.#advance(orderingKey)
      return orderingKey
    })
  }

  /** Returns whether there may be more to prune. */
  prune(): boolean {
    const remove = (table: string, isOld: string, age: number): number =>
      this.database.run(
        `DELETE FROM ${table} WHERE rowid IN (SELECT rowid FROM ${table} WHERE ${isOld} LIMIT ${PRUNE_AT_ONCE})`,
        this.clock.now() - age,
      )
    const removed = this.database.write(() => [
      remove('deliveries', "state = 'done' AND received_at < ?", REMEMBER_FOR),
      remove('deliveries', "state = 'set-aside' AND received_at < ?", KEEP_SET_ASIDE_FOR),
      remove('lanes', 'touched_at < ?', REMEMBER_FOR),
      remove('redeliveries', 'touched_at < ?', REMEMBER_FOR),
    ])
    return removed.includes(PRUNE_AT_ONCE)
  }

  /** Makes the first with that ordering key due, unless it is running or backing off. */
  #advance(orderingKey: string): void {
    const sql = `UPDATE deliveries SET due_at = ? WHERE due_at IS NULL AND NOT is_in_hand AND position =
      (SELECT min(position) FROM deliveries INDEXED BY waiting_deliveries WHERE state = 'waiting' AND lane = ?)`
    this.database.run(sql, this.clock.now(), orderingKey)
  }
}
