import pg from 'pg'
import { checkVersion, type OpenOptions } from './queue.js'

/** A replica that is silent for this long is taken for dead. */
export const LEASE_SECONDS = 15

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
  // Version 1 kept the order and the tries in pg-boss's schema. A replica of that version that is still running can
  // neither take nor run a delivery once that is gone, and the renamed column has it turn unready.
  `ALTER TABLE plimsoll.version RENAME probed_at TO checked_at;
   ALTER TABLE plimsoll.deliveries
     ADD owner text,
     ADD due_at timestamptz, -- set only for the first in its lane, and only while it is not in hand
     ADD lease uuid,
     ADD leased_until timestamptz,
     ADD failures integer NOT NULL DEFAULT 0,
     ADD crashes integer NOT NULL DEFAULT 0;
   UPDATE plimsoll.deliveries SET owner = lower(split_part(lane, '/', 1)) WHERE state <> 'done';
   DO $$ DECLARE job record; BEGIN
     IF to_regclass('plimsoll_queue.job') IS NULL THEN RETURN; END IF;
     LOCK plimsoll_queue.job;
     FOR job IN
       SELECT d.id, j.state = 'active' AS is_in_hand, j.retry_count + (j.state = 'retry')::int AS failures
       FROM plimsoll_queue.job j JOIN plimsoll.deliveries d ON d.id = j.data ->> 'deliveryId'
       WHERE j.state IN ('created', 'retry', 'active') AND d.state = 'waiting'
       ORDER BY j.state = 'created', j.created_on, d.position
     LOOP
       UPDATE plimsoll.deliveries SET position = DEFAULT, failures = job.failures,
         is_repeat = is_repeat OR job.failures > 0,
         lease = CASE WHEN job.is_in_hand THEN gen_random_uuid() END,
         leased_until = CASE WHEN job.is_in_hand THEN now() + interval '15 seconds' END
       WHERE id = job.id;
     END LOOP;
   END $$;
   DROP SCHEMA IF EXISTS plimsoll_queue CASCADE;
   UPDATE plimsoll.deliveries SET due_at = now() WHERE lease IS NULL AND state = 'waiting'
     AND position IN (SELECT min(position) FROM plimsoll.deliveries WHERE state = 'waiting' GROUP BY lane);
   CREATE INDEX ON plimsoll.deliveries (lane, position) WHERE state = 'waiting';
   CREATE INDEX ON plimsoll.deliveries (due_at) WHERE due_at IS NOT NULL;
   CREATE INDEX ON plimsoll.deliveries (lease) WHERE lease IS NOT NULL;`,
]

/** Brings the schema up to date. Replicas that start together take turns. */
export async function migrate(connection: pg.ClientConfig, options: OpenOptions): Promise<void> {
  // The running query rejects as well.
  const client = new pg.Client(connection).on('error', () => {})
  try {
    await client.connect()
    await client.query("SELECT pg_advisory_lock(hashtext('plimsoll'), hashtext('migration'))")
    const version = await versionOf(client)
    checkVersion(version, MIGRATIONS.length, options)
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
