import type { IncomingMessage } from 'node:http'
import { verify } from '@octokit/webhooks-methods'
import { messageOf } from '../../core/errors.js'
import type { Log } from '../../core/log.js'
import type { Delivery, Store } from '../../core/store.js'
import type { HttpResponse } from './http.js'
import { type ChecksIntake, deliveryFor } from './intake.js'

const MAX_BODY_BYTES = 25 * 1024 * 1024
const TOO_LARGE = refusal(413, 'The body is over the limit of 25 MB.')

export type WebhookOutcome = 'stored' | 'repeat' | 'ignored' | 'not-understood' | 'refused' | 'store-failed'

interface WebhookResponse extends HttpResponse {
  readonly outcome: WebhookOutcome
}

export interface WebhookParts {
  readonly secret: string
  readonly store: Pick<Store, 'enqueue'>
  readonly log: Log
  /** The App's login, once GitHub has said what it is. */
  readonly self: string | undefined
  readonly checks?: ChecksIntake
}

/** Verifies, stores and acknowledges a webhook. The work comes later, since GitHub waits only ten seconds. */
export async function receiveWebhook(
  request: IncomingMessage,
  { secret, store, log, self, checks }: WebhookParts,
): Promise<WebhookResponse> {
  const [id, name, signature] = ['x-github-delivery', 'x-github-event', 'x-hub-signature-256'].map(
    (header) => request.headersDistinct[header]?.[0],
  )
  if (!id || !name) return refusal(400, 'X-GitHub-Delivery and X-GitHub-Event are required.')
  if (!signature) return refusal(401, "There is no signature: set the App's webhook secret.")
  if (Number(request.headers['content-length']) > MAX_BODY_BYTES) return TOO_LARGE

  const body = await readBody(request)
  if (body === undefined) return TOO_LARGE
  if (!body || !(await verify(secret, body, signature))) {
    log.warn({ id }, "refused a bad signature: is WEBHOOK_SECRET the App's webhook secret?")
    return refusal(401, 'The signature does not match.')
  }

  let delivery: Delivery | undefined
  try {
    delivery = deliveryFor(id, name, body, self, checks)
  } catch (error) {
    log.warn({ id, event: name, error: messageOf(error) }, 'dropped a payload that was not understood')
    return { status: 202, text: 'Not understood, and dropped.', outcome: 'not-understood' }
  }
  if (!delivery) return { status: 202, text: 'Ignored.', outcome: 'ignored' }

  try {
    return (await store.enqueue(delivery))
      ? { status: 202, text: 'Accepted.', outcome: 'stored' }
      : { status: 202, text: 'Already received.', outcome: 'repeat' }
  } catch (error) {
    // GitHub then lists it as failed, which is how catch-up finds it.
    log.error({ id, event: name, error: messageOf(error) }, 'could not store a delivery')
    return { status: 503, text: 'It could not be stored, and will be asked for again.', outcome: 'store-failed' }
  }
}

function refusal(status: number, text: string): WebhookResponse {
  return { status, text, outcome: 'refused' }
}

/** Undefined once the body is past the limit. */
async function readBody(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = []
  let size = 0
  // Leaving the loop must not destroy the request, or the sender would never hear the 413.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size > MAX_BODY_BYTES) return undefined
    chunks.push(chunk)
  }
  return Buffer.concat(chunks).toString()
}
