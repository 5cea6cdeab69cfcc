import { readFileSync } from 'node:fs'
import { load } from 'js-yaml'
import { z } from 'zod'

export const WEBHOOK_PATH = '/api/github/webhooks'
/** GitHub wants an address even for a webhook that is switched off. */
export const PLACEHOLDER_WEBHOOK = `https://example.com${WEBHOOK_PATH}`

const manifest = z.object({
  name: z.string(),
  description: z.string(),
  default_permissions: z.record(z.string(), z.string()),
  default_events: z.array(z.string()),
})

export type AppManifest = z.output<typeof manifest>

/** The package's `app.yml`. */
export function readAppManifest(): AppManifest {
  return manifest.parse(load(readFileSync(new URL('../../../app.yml', import.meta.url), 'utf8')))
}
