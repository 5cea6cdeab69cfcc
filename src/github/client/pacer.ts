import { type Clock, HOUR, MINUTE, SECOND } from '../../core/clock.js'
import { OutdatedError } from '../../core/errors.js'

/** GitHub allows 500 new comments and the like an hour. Bulk work stays under 400, and the rest is for commands. */
const BULK_WRITES_PER_HOUR = 399
/** How long after reserving, and so after reading the items, a bulk write may still go. */
const RESERVATION = 30 * SECOND

/** Keeps one installation's writes under GitHub's limit on content creation. A burst is not delayed. */
export class Pacer {
  #tokens: number
  #filledAt: number
  /** When each of the last hour's bulk writes was granted, oldest first. */
  #bulkGrants: number[] = []

  /** A rate of 0 lifts the limit. */
  constructor(
    private readonly writesPerMinute: number,
    private readonly clock: Clock,
  ) {
    this.#tokens = writesPerMinute
    this.#filledAt = clock.now()
  }

  /** Resolves when one write may go. */
  async take(): Promise<void> {
    if (this.writesPerMinute === 0) return
    this.#refill()
    // The balance goes below zero, so that those who wait keep their order.
    this.#tokens--
    if (this.#tokens < 0) await this.clock.sleep(this.#timeToFill(0))
  }

  /** The most writes that bulk work gets at once: half of the bucket is always left for commands. */
  get bulkShare(): number {
    return this.writesPerMinute === 0 ? Infinity : Math.ceil(this.writesPerMinute / 2)
  }

  /** Grants that many bulk writes and returns 0, or else returns how long to wait before asking again. */
  askInBulk(writes: number): number {
    if (this.writesPerMinute === 0) return 0
    const now = this.#refill()
    // A write may go as late as the end of its reservation, so it is counted for that much longer.
    const counted = HOUR + RESERVATION
    this.#bulkGrants = this.#bulkGrants.filter((at) => at + counted > now)
    const inTheWay = this.#bulkGrants[this.#bulkGrants.length + writes - BULK_WRITES_PER_HOUR - 1]
    const wait = Math.max(
      this.#timeToFill(this.writesPerMinute - this.bulkShare + writes),
      inTheWay === undefined ? 0 : inTheWay + counted - now,
    )
    if (wait > 0) return Math.ceil(wait)
    this.#tokens -= writes
    this.#bulkGrants.push(...Array.from({ length: writes }, () => now))
    return 0
  }

  #refill(): number {
    const now = this.clock.now()
    const earned = ((now - this.#filledAt) * this.writesPerMinute) / MINUTE
    this.#tokens = Math.min(this.writesPerMinute, this.#tokens + earned)
    this.#filledAt = now
    return now
  }

  #timeToFill(tokens: number): number {
    return (tokens - this.#tokens) * (MINUTE / this.writesPerMinute)
  }
}

/** One bulk job's way to its installation's pacer. It never queues, so a command never waits behind it. */
export class BulkPacer {
  #reserved = 0
  #reservedUntil = Infinity

  constructor(
    private readonly pacer: Pacer,
    private readonly clock: Clock,
  ) {}

  async reserve(wanted: number): Promise<number> {
    this.#reserved = Math.min(wanted, this.pacer.bulkShare)
    await this.#obtain(this.#reserved)
    this.#reservedUntil = this.clock.now() + RESERVATION
    return this.#reserved
  }

  async take(): Promise<void> {
    if (this.#reserved > 0) this.#reserved--
    else await this.#obtain(1)
    if (this.clock.now() > this.#reservedUntil) throw new OutdatedError()
  }

  async #obtain(writes: number): Promise<void> {
    for (let wait = this.pacer.askInBulk(writes); wait > 0; wait = this.pacer.askInBulk(writes)) {
      await this.clock.sleep(wait)
    }
  }
}
