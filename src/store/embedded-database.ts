import { existsSync, mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import Database from 'libsql'
import { z } from 'zod'
import { messageOf, UsageError } from '../core/errors.js'
import { checkVersion, type OpenOptions } from './queue.js'

/** Each entry takes the schema from its index to the next version. Once released, an entry never changes. */
const MIGRATIONS: readonly string[] = [
  `CREATE TABLE deliveries (
     position INTEGER PRIMARY KEY AUTOINCREMENT,
     id TEXT NOT NULL UNIQUE,
     name TEXT NOT NULL,
     lane TEXT NOT NULL,
     owner TEXT NOT NULL,
     happened_at INTEGER NOT NULL,
     received_at INTEGER NOT NULL,
     state TEXT NOT NULL DEFAULT 'waiting', -- or 'done', or 'set-aside'
     due_at INTEGER, -- set only for the first in its lane, and only while it is not in hand
     is_in_hand INTEGER NOT NULL DEFAULT 0,
     is_repeat INTEGER NOT NULL DEFAULT 0,
     failures INTEGER NOT NULL DEFAULT 0,
     reason TEXT
   );
   CREATE INDEX waiting_deliveries ON deliveries (lane, position) WHERE state = 'waiting';
   CREATE INDEX due_deliveries ON deliveries (owner, due_at) WHERE due_at IS NOT NULL;
   CREATE INDEX deliveries_by_age ON deliveries (state, received_at);
   CREATE TABLE payloads (id TEXT PRIMARY KEY REFERENCES deliveries (id) ON DELETE CASCADE, body TEXT NOT NULL);
   CREATE TABLE lanes (lane TEXT PRIMARY KEY, happened_at INTEGER NOT NULL, touched_at INTEGER NOT NULL);
   CREATE INDEX lanes_by_age ON lanes (touched_at);
   CREATE TABLE redeliveries (id TEXT PRIMARY KEY, count INTEGER NOT NULL, touched_at INTEGER NOT NULL);
   CREATE INDEX redeliveries_by_age ON redeliveries (touched_at);
   CREATE TABLE memos (name TEXT PRIMARY KEY, value TEXT NOT NULL);
   CREATE TABLE probe (filler BLOB);`,
  'ALTER TABLE deliveries ADD crashes INTEGER NOT NULL DEFAULT 0;',
]

type SqlValue = string | number | null

/** One libsql file, migrated, with its statements prepared once. */
export class EmbeddedDatabase {
  readonly #database: Database.Database
  readonly #statements = new Map<string, Database.Statement>()
  #isClosed = false

  constructor(path: string, options: OpenOptions) {
    try {
      if (options.mustExist && !existsSync(path)) throw new Error('there is no such file')
      mkdirSync(dirname(path), { recursive: true })
      this.#database = new Database(path)
      this.#migrate(options)
    } catch (error) {
      throw new UsageError(`DATABASE_URL: cannot use ${path}: ${messageOf(error)}`)
    }
  }

  get<Row>(shape: z.ZodType<Row>, sql: string, ...values: SqlValue[]): Row | undefined {
    const found: unknown = this.#prepared(sql).get(values)
    return found === undefined ? undefined : shape.parse(found)
  }

  all<Row>(shape: z.ZodType<Row>, sql: string, ...values: SqlValue[]): Row[] {
    return this.#prepared(sql)
      .all(values)
      .map((row) => shape.parse(row))
  }

  /** Returns how many rows changed. Call it within `write`: libsql cannot reuse a statement that met a lock. */
  run(sql: string, ...values: SqlValue[]): number {
    return this.#prepared(sql).run(values).changes
  }

  /** One transaction, which outlives a crash but perhaps not a power cut. */
  write<Result>(changes: () => Result): Result {
    this.#exec('BEGIN IMMEDIATE')
    try {
      const result = changes()
      this.#exec('COMMIT')
      return result
    } catch (error) {
      // A full disk has rolled it back already, and a second rollback would hide that cause.
      if (this.#database.inTransaction) this.#exec('ROLLBACK')
      throw error
    }
  }

  /** One transaction, flushed to the disk. */
  writeDurably<Result>(changes: () => Result): Result {
    this.#exec('PRAGMA synchronous = FULL')
    try {
      return this.write(changes)
    } finally {
      this.#exec('PRAGMA synchronous = NORMAL')
    }
  }

  close(): void {
    if (!this.#isClosed) this.#database.close()
    this.#isClosed = true
    this.#statements.clear()
  }

  #exec(sql: string): void {
    this.#opened().exec(sql)
  }

  #prepared(sql: string): Database.Statement {
    const statement = this.#statements.get(sql) ?? this.#opened().prepare(sql)
    this.#statements.set(sql, statement)
    return statement
  }

  /** libsql aborts the process on some uses of a closed database. */
  #opened(): Database.Database {
    if (this.#isClosed) throw new Error('the store is closed')
    return this.#database
  }

  #migrate(options: OpenOptions): void {
    const version = (): number =>
      this.get(z.object({ user_version: z.number() }), 'PRAGMA user_version')?.user_version ?? 0
    try {
      this.#exec('PRAGMA busy_timeout = 1000')
      checkVersion(version(), MIGRATIONS.length, options)
      this.#exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON')
      if (version() === MIGRATIONS.length) return
      this.writeDurably(() => {
        for (const statements of MIGRATIONS.slice(version())) this.#exec(statements)
        this.#exec(`PRAGMA user_version = ${MIGRATIONS.length}`)
      })
    } catch (error) {
      this.close()
      throw error
    }
  }
}
