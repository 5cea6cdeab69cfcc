import { found } from '../exchange.js'
import { timestamp } from '../model.js'
import type { Attempt } from '../webhooks.js'
import type { Routes } from './route.js'

function rowJson({ id, delivery, isRedelivery, at, status }: Attempt): string {
  const rest = {
    guid: delivery.guid,
    event: delivery.name,
    action: (JSON.parse(delivery.body) as { action?: string }).action ?? null,
    redelivery: isRedelivery,
    delivered_at: timestamp(at),
    status_code: status,
  }
  return `{"id":${id},${JSON.stringify(rest).slice(1)}`
}

export const deliveryRoutes: Routes = {
  'GET /app/hook/deliveries': ({ hub, url }) => {
    if (url.searchParams.has('status')) throw new Error('the status filter is not held')
    const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100)
    const before = url.searchParams.get('cursor')?.replace('v1_', '')
    const rows = hub.webhooks.attempts
      .filter(({ id, status }) => status !== undefined && (!before || id < BigInt(before)))
      .reverse()
    const next = new URL(url)
    next.searchParams.set('cursor', `v1_${rows[size - 1]?.id}`)
    return {
      status: 200,
      json: `[${rows.slice(0, size).map(rowJson).join()}]`,
      headers: rows.length > size ? { link: `<${next.href}>; rel="next"` } : undefined,
    }
  },

  'GET /app/hook/deliveries/:id': ({ hub: { webhooks }, param }) => {
    const wanted = BigInt(param('id'))
    const attempt = found(webhooks.attempts.find(({ id }) => id === wanted))
    return { status: 200, json: `${rowJson(attempt).slice(0, -1)},"request":{"payload":${attempt.delivery.body}}}` }
  },

  'POST /app/hook/deliveries/:id/attempts': ({ hub: { webhooks }, param }) => {
    const wanted = BigInt(param('id'))
    void webhooks.redeliver(found(webhooks.attempts.find(({ id }) => id === wanted)).delivery)
    return { status: 202, body: {} }
  },
}
