import { z } from 'zod'
import { ifNotFound } from '../../core/errors.js'
import type { Repo } from '../../core/item.js'
import type { Connection } from '../client/connection.js'

const grants = { permissions: z.record(z.string(), z.string()), events: z.array(z.string()) }

const identity = {
  id: z.number(),
  slug: z.string(),
  html_url: z.string(),
  owner: z.object({ login: z.string().optional(), type: z.string().optional() }).nullish(),
}
const newApp = z.object({ ...identity, pem: z.string(), webhook_secret: z.string().nullish() })
const app = z.object({ ...identity, ...grants })

const installation = z.object({
  ...grants,
  id: z.number(),
  html_url: z.string(),
  target_type: z.string(),
  suspended_at: z.string().nullish(),
})

const webhook = z.object({
  url: z.string().nullish(),
  content_type: z.string().nullish(),
  /** Asterisks, where there is one. */
  secret: z.string().nullish(),
  insecure_ssl: z.coerce.string().optional(),
})

export type NewApp = z.output<typeof newApp>
export type App = z.output<typeof app>
export type Installation = z.output<typeof installation>
export type Webhook = z.output<typeof webhook>

/** The last step of the manifest flow. It needs no credentials, and a code works once. */
export function redeemManifestCode(connection: Connection, code: string): Promise<NewApp> {
  return connection.write('POST /app-manifests/{code}/conversions', { code }, newApp)
}

/** Here and below, the connection must be authenticated as the App itself. */
export function fetchApp(connection: Connection): Promise<App> {
  return connection.read('GET /app', {}, app)
}

/** The login under which the App writes. */
export async function fetchAppLogin(connection: Connection): Promise<string> {
  return `${(await connection.read('GET /app', {}, app.pick({ slug: true }))).slug}[bot]`
}

export function fetchInstallation(connection: Connection, { owner, name }: Repo): Promise<Installation | undefined> {
  return connection
    .read('GET /repos/{owner}/{repo}/installation', { owner, repo: name }, installation)
    .catch(ifNotFound(undefined))
}

export function fetchWebhook(connection: Connection): Promise<Webhook> {
  return connection.read('GET /app/hook/config', {}, webhook).catch(ifNotFound<Webhook>({}))
}
