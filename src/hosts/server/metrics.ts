import { Counter, Gauge, Histogram, Registry } from 'prom-client'
import { type Clock, SECOND } from '../../core/clock.js'
import type { QueueStatus } from '../../core/store.js'
import type { CatchUpOutcome } from './catch-up.js'
import type { HttpResponse } from './http.js'
import type { WebhookOutcome } from './webhook.js'
import type { AttemptReport } from './worker.js'

const QUICK = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10]
const SLOW = [0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30, 60, 300, 1800]

/** What is read at each scrape. */
export interface Readings {
  /** Undefined while the store is down. */
  readonly queue: QueueStatus | undefined
  /** By resource, the least that any installation has left. */
  readonly rateLimitLeft: ReadonlyMap<string, number>
}

/** Prometheus metrics. No label's value comes from a webhook, so none names a repository or grows with use. */
export class Metrics {
  readonly #registry = new Registry()
  readonly #webhooks = this.#counter('webhooks', 'Webhook requests, by what became of them.', [
    'stored',
    'repeat',
    'ignored',
    'not-understood',
    'refused',
    'store-failed',
  ] satisfies WebhookOutcome[])
  readonly #acknowledging = this.#histogram('acknowledgement', 'Time to answer a webhook.', QUICK)
  readonly #attempts = this.#counter('attempts', 'Attempts at handling a delivery.', [
    'done',
    'retry',
    'set-aside',
  ] satisfies AttemptReport['outcome'][])
  readonly #attempting = this.#histogram('attempt', 'Time that one attempt took.', SLOW)
  readonly #latency = this.#histogram('delivery_latency', 'Time from storing a delivery until it was done.', SLOW)
  readonly #requests = new Counter({
    ...this.#named('github_requests_total', "Answers from GitHub's API."),
    labelNames: ['method', 'status'],
  })
  readonly #redeliveries = this.#counter('redeliveries', 'Missed webhooks that catch-up dealt with.', [
    'asked',
    'refused',
    'given-up',
  ] satisfies CatchUpOutcome[])
  readonly #rounds = this.#counter('catch_up_rounds', 'Rounds of catch-up.', ['done', 'failed'])

  readonly #storeUp = new Gauge(this.#named('store_up', '1 while the store can be read and written.'))
  readonly #depth = new Gauge(this.#named('queue_depth', 'Deliveries waiting or in hand.'))
  readonly #age = new Gauge(this.#named('queue_oldest_age_seconds', 'How long the oldest of them has waited.'))
  readonly #setAside = new Gauge(this.#named('deliveries_set_aside', 'Deliveries that wait for an operator.'))
  readonly #memory = new Gauge(this.#named('resident_memory_bytes', 'Memory that this process holds.'))
  readonly #rateLimit = new Gauge({
    ...this.#named('github_rate_limit_remaining', 'The least that any installation has left of its hourly budget.'),
    labelNames: ['resource'],
  })

  constructor(private readonly clock: Clock) {}

  readonly onWebhook = (outcome: WebhookOutcome, seconds: number): void => {
    this.#webhooks.inc({ outcome })
    this.#acknowledging.observe(seconds)
  }

  readonly onOutcome = ({ outcome, seconds, sinceReceivedSeconds }: AttemptReport): void => {
    this.#attempts.inc({ outcome })
    this.#attempting.observe(seconds)
    if (outcome === 'done') this.#latency.observe(sinceReceivedSeconds)
  }

  readonly onResponse = ({ method, status }: { readonly method: string; readonly status: number }): void =>
    this.#requests.inc({ method, status })

  readonly onRedelivery = (outcome: CatchUpOutcome): void => this.#redeliveries.inc({ outcome })

  readonly onRound = (outcome: 'done' | 'failed'): void => this.#rounds.inc({ outcome })

  async scrape({ queue, rateLimitLeft }: Readings): Promise<HttpResponse> {
    this.#storeUp.set(queue ? 1 : 0)
    if (queue) {
      const now = this.clock.now()
      this.#depth.set(queue.waiting)
      this.#age.set(Math.max(0, now - (queue.oldestReceivedAt ?? now)) / SECOND)
      this.#setAside.set(queue.setAside)
    } else {
      // Unknown is not the same as empty.
      for (const gauge of [this.#depth, this.#age, this.#setAside]) gauge.remove()
    }
    this.#memory.set(process.memoryUsage.rss())
    this.#rateLimit.reset()
    for (const [resource, left] of rateLimitLeft) this.#rateLimit.set({ resource }, left)
    return { status: 200, text: (await this.#registry.metrics()).trimEnd(), type: this.#registry.contentType }
  }

  #named(name: string, help: string): { name: string; help: string; registers: Registry[] } {
    return { name: `plimsoll_${name}`, help, registers: [this.#registry] }
  }

  /** Each outcome starts at 0, or an alert on its increase would miss the first. */
  #counter(name: string, help: string, outcomes: readonly string[]): Counter {
    const counter = new Counter({ ...this.#named(`${name}_total`, help), labelNames: ['outcome'] })
    for (const outcome of outcomes) counter.inc({ outcome }, 0)
    return counter
  }

  #histogram(name: string, help: string, buckets: number[]): Histogram {
    return new Histogram({ ...this.#named(`${name}_seconds`, help), buckets })
  }
}
