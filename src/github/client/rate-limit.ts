import { type Clock, MINUTE, SECOND } from '../../core/clock.js'

/** The share of each hourly budget that bulk work leaves for commands. */
const RESERVE = 0.2
/** A reset that is this near is worth waiting for. */
const SHORT_WAIT = 2 * MINUTE

interface Quota {
  readonly limit: number
  readonly remaining: number
  readonly resetAt: number
}

/** One installation's hourly budgets, as GitHub's last answers gave them. A server with limits off gives none. */
export class RateLimit {
  readonly #budgets = new Map<string, Quota>()

  #heldUntil = 0

  /** The time before which GitHub has asked for no requests. */
  get heldUntil(): number {
    return this.#heldUntil
  }

  holdUntil(time: number): void {
    this.#heldUntil = Math.max(this.#heldUntil, time)
  }

  observe(headers: Headers): void {
    const [limit = 0, remaining = 0, reset = 0] = ['limit', 'remaining', 'reset'].map((name) =>
      Number(headers.get(`x-ratelimit-${name}`)),
    )
    if (limit > 0)
      this.#budgets.set(headers.get('x-ratelimit-resource') ?? 'core', { limit, remaining, resetAt: reset * SECOND })
  }

  /** Those that have not been reset since, by resource: `core` or `graphql`. */
  current(now: number): [string, Quota][] {
    return Array.from(this.#budgets).filter(([, { resetAt }]) => resetAt > now)
  }

  async hasSpare(clock: Clock): Promise<boolean> {
    const now = clock.now()
    const low = this.current(now).filter(([, { limit, remaining }]) => remaining < limit * RESERVE)
    const wait = Math.max(0, ...low.map(([, { resetAt }]) => resetAt - now))
    if (wait > SHORT_WAIT) return false
    if (wait > 0) await clock.sleep(wait)
    return true
  }
}
