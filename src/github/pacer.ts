import { type Clock, MINUTE } from '../core/clock.js'

/** Keeps one installation's writes under GitHub's limit on content creation. A burst is not delayed. */
export class Pacer {
  #tokens: number
  #filledAt: number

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
    const now = this.clock.now()
    const msPerWrite = MINUTE / this.writesPerMinute
    // The balance goes below zero, so that those who wait keep their order.
    this.#tokens = Math.min(this.writesPerMinute, this.#tokens + (now - this.#filledAt) / msPerWrite) - 1
    this.#filledAt = now
    if (this.#tokens < 0) await this.clock.sleep(-this.#tokens * msPerWrite)
  }
}
