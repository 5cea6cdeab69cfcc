import pg from 'pg'
import type { PgBoss } from 'pg-boss'
import { DAY, HOUR, SECOND } from '../core/clock.js'
import { checkVersion, type OpenOptions } from './rules.js'

export const QUEUE = 'deliveries'
/** A replica that is silent for this long is taken for dead. */
export const HEARTBEAT_SECONDS = 15

/** Each entry takes the schema from its index to the next version. Once released, an entry never changes. */
const MIGRATIONS: readonly string[] = [
  `CREATE SCHEMA IF NOT EXISTS plimsoll;
   CREATE TABLE plimsoll.version (version integer NOT NULL, probed_at timestamptz);
   INSERT INTO plimsoll.version VALUES (0);
   CREATE TABLE plimsoll.deliveries (
     id text PRIMARY KEY,
     position bigint GENERATED ALWAYS AS IDENTITY,
     name text NOT NULL,
     lane text NOT NULL,
     payload text,
     happened_at double precision NOT NULL,
     received_at double precision NOT NULL,
     state text NOT NULL DEFAULT 'waiting', -- or 'done', or 'set-aside'
     is_repeat boolean NOT NULL DEFAULT false,
     reason text
   );
   CREATE INDEX ON plimsoll.deliveries (state, received_at);
   CREATE TABLE plimsoll.lanes (
     lane text PRIMARY KEY, happened_at double precision NOT NULL, touched_at double precision NOT NULL
   );
   CREATE INDEX ON plimsoll.lanes (touched_at);
   CREATE TABLE plimsoll.redeliveries (id text PRIMARY KEY, count integer NOT NULL, touched_at double precision NOT NULL);
   CREATE INDEX ON plimsoll.redeliveries (touched_at);
   CREATE TABLE plimsoll.memos (name text PRIMARY KEY, value text NOT NULL);`,
]

/** Brings both schemas up to date and starts pg-boss. Replicas that start together take turns. */
export async function migrate(connection: pg.ClientConfig, boss: PgBoss, options: OpenOptions): Promise<void> {
  // The query in hand rejects as well.
  const client = new pg.Client(connection).on('error', () => {})
  try {
    await client.connect()
    await client.query("SELECT pg_advisory_lock(hashtext('plimsoll'), hashtext('migration'))")
    const version = await versionOf(client)
    checkVersion(version, MIGRATIONS.length, options)
    await boss.start()
    await boss.createQueue(QUEUE, {
      policy: 'key_strict_fifo',
      heartbeatSeconds: HEARTBEAT_SECONDS,
      // Only the handler gives up: a job that pg-boss failed for good would block its lane, and one it dropped be lost.
      retryLimit: 1_000_000_000,
      retentionSeconds: (3650 * DAY) / SECOND,
      expireInSeconds: (12 * HOUR) / SECOND,
      retryDelay: 0,
      deleteAfterSeconds: 60,
    })
    if (version === MIGRATIONS.length) return
    // The statements of one query are one transaction.
    await client.query(
      `${MIGRATIONS.slice(version).join('\n')} UPDATE plimsoll.version SET version = ${MIGRATIONS.length}`,
    )
  } finally {
    await client.end()
  }
}

async function versionOf(client: pg.Client): Promise<number> {
  const table = await client.query("SELECT WHERE to_regclass('plimsoll.version') IS NOT NULL")
  if (table.rowCount === 0) return 0
  return (await client.query<{ version: number }>('SELECT version FROM plimsoll.version')).rows[0]?.version ?? 0
}
