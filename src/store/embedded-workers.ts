import { setImmediate } from 'node:timers/promises'
import { type Clock, MINUTE } from '../core/clock.js'
import { messageOf } from '../core/errors.js'
import type { Log } from '../core/log.js'
import type { DeliveryHandler } from '../core/store.js'
import type { EmbeddedQueue } from './embedded-queue.js'
import {
  attemptWith,
  type Claim,
  type HandlerResult,
  isIsolated,
  MAX_RUNNING,
  MAX_RUNNING_PER_OWNER,
  ownerOf,
  POLL_MS,
} from './queue.js'

/** Hands what is due to the handler, within the limits on how many may run. */
export class EmbeddedWorkers {
  readonly #running = new Set<Promise<void>>()
  readonly #runningByOwner = new Map<string, number>()
  /** Outcomes wait here while the file takes no write, so that an outage runs nothing twice. */
  readonly #unrecorded = new Map<Claim, HandlerResult>()
  readonly #poller = setInterval(() => this.poll(), POLL_MS).unref()
  #isStopped = false
  #isFailing = false
  #isIsolating = false
  #pruneAt = 0

  constructor(
    private readonly queue: EmbeddedQueue,
    private readonly handler: DeliveryHandler,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  poll(): void {
    this.#guarded(() => {
      this.#recordOutcomes()
      const now = this.clock.now()
      if (now >= this.#pruneAt && !this.queue.prune()) this.#pruneAt = now + MINUTE
      this.#fillAll()
      this.#isFailing = false
    })
  }

  wake(orderingKey: string): void {
    if (!this.#isFailing) this.#guarded(() => this.#fill(ownerOf(orderingKey)))
  }

  async stop(): Promise<void> {
    this.#isStopped = true
    clearInterval(this.#poller)
    await Promise.all(this.#running)
    this.#guarded(() => this.#recordOutcomes())
  }

  #fillAll(): void {
    if (!this.queue.isAnyDue()) return
    for (const owner of this.queue.ownersDue(MAX_RUNNING)) this.#fill(owner)
  }

  #fill(owner: string): void {
    while (!this.#isStopped && this.#running.size < MAX_RUNNING && this.#runningFor(owner) < MAX_RUNNING_PER_OWNER) {
      const claim = this.queue.claim(owner, !this.#isIsolating)
      if (!claim) return
      if (isIsolated(claim)) this.#isIsolating = true
      this.#runningByOwner.set(owner, this.#runningFor(owner) + 1)
      const running: Promise<void> = this.#attempt(claim).then((outcome) => {
        const wasFull = this.#running.size === MAX_RUNNING || isIsolated(claim)
        if (isIsolated(claim)) this.#isIsolating = false
        this.#running.delete(running)
        this.#runningByOwner.set(owner, this.#runningFor(owner) - 1)
        if (this.#runningFor(owner) === 0) this.#runningByOwner.delete(owner)
        this.#unrecorded.set(claim, outcome)
        if (this.#isFailing) return
        this.#guarded(() => {
          this.#recordOutcomes()
          // When slots are scarce, this one goes to whoever has waited longest.
          if (wasFull) this.#fillAll()
          else this.#fill(owner)
        })
      })
      this.#running.add(running)
    }
  }

  async #attempt(claim: Claim): Promise<HandlerResult> {
    // Acknowledgements go first, even when a backlog's handlers never wait for anything.
    await setImmediate()
    return attemptWith(this.handler, claim)
  }

  #recordOutcomes(): void {
    for (const [claim, outcome] of this.#unrecorded) {
      this.queue.record(claim, outcome)
      this.#unrecorded.delete(claim)
    }
  }

  #runningFor(owner: string): number {
    return this.#runningByOwner.get(owner) ?? 0
  }

  /** An outage is logged once, and then only the poll tries the file. */
  #guarded(work: () => void): void {
    try {
      work()
    } catch (error) {
      if (!this.#isFailing) this.log.error({ error: messageOf(error) }, 'the queue could not be read or written')
      this.#isFailing = true
    }
  }
}
