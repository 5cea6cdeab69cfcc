import { type Clock, MINUTE, SECOND } from '../core/clock.js'
import type { Handler } from '../core/store.js'
import type { Lease, PostgresQueue } from './postgres-queue.js'
import { HEARTBEAT_SECONDS } from './postgres-schema.js'
import { attemptWith, LANES_PER_OWNER, LANES_PER_SERVER, type Outcome, POLL_MS } from './rules.js'

/** One loop fetches for all of a replica's lanes. pg-boss's own workers would each poll, and pause between jobs. */
export class PostgresWorkers {
  /** By job. */
  readonly #leases = new Map<string, Lease>()
  /** Outcomes wait here while the database takes no write. */
  readonly #unrecorded = new Map<string, Outcome>()
  readonly #running = new Set<Promise<void>>()
  readonly #poller = setInterval(() => this.wake(), POLL_MS).unref()
  readonly #heartbeat = setInterval(() => this.#renew(), (HEARTBEAT_SECONDS * SECOND) / 5).unref()
  #fetching: Promise<void> | undefined
  #isWoken = false
  #isStopped = false
  #pruneAt = 0

  constructor(
    private readonly queue: PostgresQueue,
    private readonly handler: Handler,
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
      const room = Math.min(LANES_PER_SERVER - this.#leases.size, LANES_PER_OWNER)
      const leases = room > 0 && !this.#isStopped ? await this.queue.lease(room) : []
      for (const lease of leases) this.#take(lease)
      // A batch that one owner filled may have hidden another's work.
      if (leases.length > 0) this.#isWoken = true
    }
  }

  #take(lease: Lease): void {
    const isInHand = this.#leases.has(lease.id)
    // A lease that ran out during an outage can come back to the attempt that is still under way.
    this.#leases.set(lease.id, lease)
    if (isInHand) return
    const running: Promise<void> = this.#attempt(lease)
      .then(async (outcome) => {
        // A fetch that is still under way must not find this lane free.
        if (this.#isStopped) await this.#fetching
        await this.#record(lease.id, outcome)
      })
      .finally(() => this.#running.delete(running))
    this.#running.add(running)
  }

  async #attempt(lease: Lease): Promise<Outcome> {
    try {
      const claim = await this.queue.read(lease)
      return claim && (await attemptWith(this.handler, claim))
    } catch (error) {
      this.report(error)
      return 'failed'
    }
  }

  async #record(job: string, outcome: Outcome): Promise<void> {
    const lease = this.#leases.get(job)
    this.#unrecorded.delete(job)
    try {
      if (lease) await this.queue.record(lease, outcome)
      if (this.#leases.get(job) !== lease) return await this.#record(job, outcome)
      this.#leases.delete(job)
      this.wake()
    } catch (error) {
      this.#unrecorded.set(job, outcome)
      this.report(error)
    }
  }

  async #recordAgain(): Promise<void> {
    await Promise.all(Array.from(this.#unrecorded).map(([job, outcome]) => this.#record(job, outcome)))
  }

  #renew(): void {
    this.queue.renew([...this.#leases.values()]).catch(this.report)
  }
}
