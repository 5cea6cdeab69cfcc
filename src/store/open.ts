import type { Clock } from '../core/clock.js'
import { UsageError } from '../core/errors.js'
import type { Log } from '../core/log.js'
import type { Store } from '../core/store.js'
import type { OpenOptions } from './queue.js'

export const DEFAULT_DATABASE_URL = 'file:data/plimsoll.db'

type Location =
  { readonly kind: 'embedded'; readonly path: string } | { readonly kind: 'postgres'; readonly url: string }

/** The error never quotes the URL, which may hold a password. */
export function locate(databaseUrl: string): Location {
  if (/^postgres(ql)?:\/\//i.test(databaseUrl)) {
    // With a bare / or # in it, part of a password would be taken for a port or a database, and named in errors.
    if (!URL.canParse(databaseUrl) || /^[^/]*\/\/[^/?#@]*[/?#][^=]*@/.test(databaseUrl)) {
      throw new UsageError('DATABASE_URL is not a valid URL: percent-encode any / ? # or @ in its password')
    }
    return { kind: 'postgres', url: databaseUrl }
  }
  const path = /^file:(?:\/\/)?(.+)$/i.exec(databaseUrl)?.[1]
  if (!path) throw new UsageError('DATABASE_URL must be file:PATH or postgres://USER:PASSWORD@HOST/DATABASE')
  return { kind: 'embedded', path }
}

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
