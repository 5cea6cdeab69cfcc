import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import Database from 'libsql'
import { z } from 'zod'
import { messageOf, UsageError } from '../core/errors.js'

/** Each entry takes the schema from its index to the next version. Once released, an entry never changes. */
const MIGRATIONS: readonly string[] = [
  `CREATE TABLE deliveries (
     position INTEGER PRIMARY KEY AUTOINCREMENT,
     id TEXT NOT NULL UNIQUE,
     name TEXT NOT NULL,
     lane TEXT NOT NULL,
     payload TEXT NOT NULL,
     state TEXT NOT NULL DEFAULT 'waiting',
     attempts INTEGER NOT NULL DEFAULT 0,
     received_at INTEGER NOT NULL
   );
   CREATE INDEX waiting_deliveries ON deliveries (lane, position) WHERE state = 'waiting';
   CREATE TABLE sweeps (repo TEXT PRIMARY KEY COLLATE NOCASE, at INTEGER NOT NULL);`,
]

export function openDatabase(path: string): Database.Database {
  try {
    mkdirSync(dirname(path), { recursive: true })
    const database = new Database(path)
    migrate(database)
    return database
  } catch (error) {
    throw new UsageError(`DATABASE_URL: cannot use ${path}: ${messageOf(error)}`)
  }
}

function migrate(database: Database.Database): void {
  const version = z
    .object({ user_version: z.number() })
    .parse(database.prepare('PRAGMA user_version').get()).user_version
  if (version > MIGRATIONS.length) {
    database.close()
    throw new Error(`its schema is version ${version}, and this Plimsoll knows only up to ${MIGRATIONS.length}`)
  }
  database.exec('PRAGMA busy_timeout = 2000; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL')
  MIGRATIONS.forEach((statements, index) => {
    if (index >= version) database.exec(`BEGIN; ${statements} PRAGMA user_version = ${index + 1}; COMMIT`)
  })
}
