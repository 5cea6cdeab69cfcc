import { type Clock, MINUTE, SECOND } from '../core/clock.js'
import type { DeliveryHandler } from '../core/store.js'
import type { Lease, PostgresQueue } from './postgres-queue.js'
import { LEASE_SECONDS } from './postgres-schema.js'
import { attemptWith, type HandlerResult, isIsolated, MAX_RUNNING, MAX_RUNNING_PER_OWNER, POLL_MS } from './queue.js'

/** One loop fetches for all of a replica's work. */
export class PostgresWorkers {
  readonly #leases = new Set<Lease>()
  /** Outcomes wait here while the database takes no write. */
  readonly #unrecorded = new Map<Lease, HandlerResult>()
  readonly #running = new Set<Promise<void>>()
  readonly #poller = setInterval(() => this.wake(), POLL_MS).unref()
  readonly #heartbeat = setInterval(() => this.#renew(), (LEASE_SECONDS * SECOND) / 5).unref()
  #fetching: Promise<void> | undefined
  #isWoken = false
  #isStopped = false
  #pruneAt = 0

  constructor(
    private readonly queue: PostgresQueue,
    private readonly handler: DeliveryHandler,
    private readonly clock: Clock,
    private readonly report: (error: unknown) => void,
  ) {}

  wake(): void {
    this.#isWoken = true
    if (this.#isStopped) return
    this.#fetching ??= this.#fetchWhileWoken()
      .catch(this.report)
      .finally(() => (this.#fetching = undefined))
  }

  async stop(): Promise<void> {
    this.#isStopped = true
    clearInterval(this.#poller)
    await this.#fetching
    await Promise.all(this.#running)
    await this.#recordAgain()
    clearInterval(this.#heartbeat)
  }

  async #fetchWhileWoken(): Promise<void> {
    while (this.#isWoken && !this.#isStopped) {
      this.#isWoken = false
      await this.#recordAgain()
      const now = this.clock.now()
      if (now >= this.#pruneAt && !(await this.queue.prune())) this.#pruneAt = now + MINUTE
      const held = [...this.#leases]
      // Small batches leave some of a backlog to the other replicas.
      const room = Math.min(MAX_RUNNING - held.length, MAX_RUNNING_PER_OWNER)
      const leases = room > 0 && !this.#isStopped ? await this.queue.lease(room, held, !held.some(isIsolated)) : []
      for (const lease of leases) this.#take(lease)
      if (leases.length === MAX_RUNNING_PER_OWNER) this.#isWoken = true
    }
  }

  #take(lease: Lease): void {
    this.#leases.add(lease)
    const running: Promise<void> = attemptWith(this.handler, lease)
      .then(async (outcome) => {
        // A fetch that is still under way must not find this ordering key free.
        if (this.#isStopped) await this.#fetching
        await this.#record(lease, outcome)
      })
      .finally(() => this.#running.delete(running))
    this.#running.add(running)
  }

  async #record(lease: Lease, outcome: HandlerResult): Promise<void> {
    this.#unrecorded.delete(lease)
    try {
      await this.queue.record(lease, outcome)
      this.#leases.delete(lease)
      this.wake()
    } catch (error) {
      this.#unrecorded.set(lease, outcome)
      this.report(error)
    }
  }

  async #recordAgain(): Promise<void> {
    await Promise.all(Array.from(this.#unrecorded).map(([lease, outcome]) => this.#record(lease, outcome)))
  }

  #renew(): void {
    this.queue.renew([...this.#leases]).catch(this.report)
  }
}
