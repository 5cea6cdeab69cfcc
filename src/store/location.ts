import { UsageError } from '../core/errors.js'

export const DEFAULT_DATABASE_URL = 'file:data/plimsoll.db'

export type Location =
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
