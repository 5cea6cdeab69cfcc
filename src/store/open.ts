import type { Clock } from '../core/clock.js'
import type { Log } from '../core/log.js'
import type { Store } from '../core/store.js'
import { locate } from './location.js'
import type { OpenOptions } from './rules.js'

/** Opens and migrates the store that `DATABASE_URL` names. Only that store's driver is loaded. */
export async function openStore(
  databaseUrl: string,
  clock: Clock,
  log: Log,
  options: OpenOptions = {},
): Promise<Store> {
  const location = locate(databaseUrl)
  if (location.kind === 'postgres') {
    const { PostgresStore } = await import('./postgres.js')
    return PostgresStore.open(location.url, clock, log, options)
  }
  const { EmbeddedStore } = await import('./embedded.js')
  return new EmbeddedStore(location.path, clock, log, options)
}
