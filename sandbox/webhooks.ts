import { createHmac, randomBytes, randomUUID } from 'node:crypto'
import type { Json } from './model.js'
import type { Traffic } from './traffic.js'

export interface Delivery {
  readonly guid: string
  readonly name: string
  readonly body: string
  /** The answer, once there is one; 0 if the receiver could not be reached. */
  status?: number
}

/** One try at sending a delivery, as the App's settings list it. */
export interface Attempt {
  readonly id: bigint
  readonly delivery: Delivery
  readonly isRedelivery: boolean
  at: number
  status?: number
}

/** As on GitHub, an id does not fit a double. */
const FIRST_ID = 2n ** 61n + 1n

export class Webhooks {
  readonly secret = randomBytes(20).toString('hex')
  readonly deliveries: Delivery[] = []
  /** Oldest first. */
  readonly attempts: Attempt[] = []
  /** Where to send them. Until it is set, none is raised. */
  url: string | undefined
  readonly #lastByKey = new Map<string, Promise<void>>()

  constructor(private readonly traffic: Traffic) {}

  raise(name: string, orderingKey: string, payload: () => Json): void {
    if (!this.url) return
    const delivery = { guid: randomUUID(), name, body: JSON.stringify(payload()) }
    this.deliveries.push(delivery)
    const earlier = this.#lastByKey.get(orderingKey) ?? Promise.resolve()
    this.#lastByKey.set(orderingKey, this.traffic.track(earlier.then(() => this.#post(delivery))))
  }

  /** Sends a delivery again under the same GUID. As on GitHub, nothing else retries one. */
  redeliver(delivery: Delivery): Promise<void> {
    return this.traffic.track(this.#post(delivery, true))
  }

  async #post(delivery: Delivery, isRedelivery = false): Promise<void> {
    if (!this.url) return
    const id = FIRST_ID + BigInt(this.attempts.length)
    const attempt: Attempt = { id, delivery, isRedelivery, at: Date.now() }
    this.attempts.push(attempt)
    const headers = {
      'content-type': 'application/json',
      'x-github-event': delivery.name,
      'x-github-delivery': delivery.guid,
      'x-hub-signature-256': `sha256=${createHmac('sha256', this.secret).update(delivery.body).digest('hex')}`,
    }
    try {
      const signal = AbortSignal.timeout(10_000)
      const response = await fetch(this.url, { method: 'POST', headers, body: delivery.body, signal })
      await response.arrayBuffer()
      delivery.status = response.status
    } catch {
      delivery.status = 0
    }
    attempt.status = delivery.status
  }
}
