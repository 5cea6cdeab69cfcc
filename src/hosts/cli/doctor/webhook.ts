import { count } from '../../../core/text.js'
import type { DeliveryRow } from '../../../github/app/deliveries.js'
import type { Webhook } from '../../../github/app/registration.js'
import { PLACEHOLDER_WEBHOOK, WEBHOOK_PATH } from '../app-manifest.js'
import { type Diagnosis, ok, problem, warning } from './diagnosis.js'

export function diagnoseWebhook(webhook: Webhook, hasOwnSecret: boolean, settingsUrl: string): Diagnosis[] {
  const { url, content_type, secret, insecure_ssl } = webhook
  if (!url || url === PLACEHOLDER_WEBHOOK || !URL.canParse(url)) {
    const fix = `Set it to https://YOUR-HOST${WEBHOOK_PATH}, and tick Active, at ${settingsUrl}`
    return [problem('webhook', "The App's webhook does not point at a server.", fix)]
  }
  // The rest of the address may hold a password.
  const { origin, pathname } = new URL(url)
  const found = [
    !secret && problem('webhook', 'It has no secret.', `Set it to the server's WEBHOOK_SECRET at ${settingsUrl}`),
    content_type === 'form' &&
      problem('webhook', 'It sends forms, not JSON.', 'Set content_type to json with PATCH /app/hook/config.'),
    pathname !== WEBHOOK_PATH &&
      warning(
        'webhook',
        `It goes to ${origin}${pathname}, but the server listens at ${WEBHOOK_PATH}.`,
        `Unless a proxy forwards it there, change it at ${settingsUrl}`,
      ),
    insecure_ssl === '1' &&
      warning('webhook', "The server's certificate is not verified.", `Enable SSL verification at ${settingsUrl}`),
    !hasOwnSecret &&
      warning('webhook', 'WEBHOOK_SECRET is not set here.', 'Set it where the server runs, or it will not start.'),
  ].filter((diagnosis) => diagnosis !== false)
  return found.length > 0 ? found : [ok('webhook', `It goes to ${origin}${pathname}.`)]
}

const FIXES: Readonly<Record<number, string>> = {
  401: "Make the server's WEBHOOK_SECRET the same as the App's webhook secret.",
  404: `Make the webhook's address end in ${WEBHOOK_PATH}.`,
  503: "See the server's /readyz and its log: it may be stopped, or its database down or full.",
}

/** `rows` are the last day's, newest first. */
export function diagnoseDeliveries(rows: readonly DeliveryRow[], settingsUrl: string): Diagnosis {
  const [newest] = rows
  if (!newest) {
    const fix = `Comment "/plimsoll help" on an issue. If there is still none, tick Active at ${settingsUrl}`
    return warning('deliveries', 'GitHub sent no webhook in the last day.', fix)
  }
  if (!newest.succeeded) {
    return problem(
      'deliveries',
      `The latest webhook got ${newest.status ? `the answer ${newest.status}` : 'no answer'}.`,
      FIXES[newest.status] ?? "Start the server, and check that GitHub can reach it at the webhook's address.",
    )
  }
  const arrived = new Set(rows.filter((row) => row.succeeded).map((row) => row.guid))
  const lost = new Set(rows.map((row) => row.guid).filter((guid) => !arrived.has(guid)))
  if (lost.size === 0) return ok('deliveries', `${count(arrived.size, 'recent webhook')} arrived, and none was lost.`)
  return warning(
    'deliveries',
    `The latest webhook arrived, but ${count(lost.size, 'earlier one')} did not.`,
    `A running server asks for them again. To do it by hand, see ${settingsUrl}/advanced`,
  )
}
