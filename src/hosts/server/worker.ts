import type { Probot } from 'probot'
import { type Clock, HOUR, MINUTE, SECOND } from '../../core/clock.js'
import { messageOf } from '../../core/errors.js'
import type { Log } from '../../core/log.js'
import type { Attempt, Delivery, DeliveryHandler } from '../../core/store.js'
import { GaveUp, isRateLimit, type Try } from './app.js'

const TRIES = 5
const KILLS_THE_SERVER = 'the server stopped five times while handling it'
/** Even telling its author can be what kills the process. Two more crashes rule out mere bad luck. */
const MAX_CRASHES = TRIES + 2
/** How long an event is tried for when GitHub answers other requests, but none about its item. */
const PATIENCE = 2 * HOUR

export interface AttemptReport {
  readonly outcome: 'done' | 'retry' | 'set-aside'
  readonly seconds: number
  readonly sinceReceivedSeconds: number
}

interface Parts {
  readonly probot: Pick<Probot, 'receive'>
  readonly clock: Clock
  readonly log: Log
  readonly isGitHubUp?: () => Promise<boolean>
  readonly onOutcome?: (outcome: AttemptReport) => void
}

/** Runs the store's deliveries through Probot, and decides what becomes of one that fails. */
export class Worker {
  readonly #inHand = new Map<string, Try>()
  /** To the second, like the times that it is compared with. */
  readonly #startedAt: number

  constructor(private readonly parts: Parts) {
    this.#startedAt = Math.floor(parts.clock.now() / SECOND) * SECOND
  }

  /** Probot hands a handler only the delivery's id. */
  tryOf(id: string): Try {
    return this.#inHand.get(id) ?? { isLate: false, isLast: false }
  }

  readonly handle: DeliveryHandler = async (delivery, attempt) => {
    const { probot, clock, log, onOutcome, isGitHubUp } = this.parts
    const { id, name, payload } = delivery
    const start = clock.now()
    const report = (outcome: AttemptReport['outcome']): void => {
      const now = clock.now()
      onOutcome?.({
        outcome,
        seconds: (now - start) / SECOND,
        sinceReceivedSeconds: (now - attempt.receivedAt) / SECOND,
      })
    }

    const setAside = (reason: string): { setAside: string } => {
      log.error({ id, error: reason }, 'set a delivery aside')
      report('set-aside')
      return { setAside: reason }
    }
    // Decided before it runs again, since it would kill the process again.
    const givenUpFor = attempt.crashes >= TRIES ? new Error(KILLS_THE_SERVER) : undefined
    if (attempt.crashes >= MAX_CRASHES) return setAside(KILLS_THE_SERVER)

    const isLast = attempt.failures >= TRIES - 1
    this.#inHand.set(id, { isLate: this.#isLate(delivery, attempt), isLast, givenUpFor })
    try {
      await probot.receive({ id, name, payload: JSON.parse(payload) as unknown } as Parameters<Probot['receive']>[0])
      log.info({ id, event: name, lane: delivery.orderingKey }, 'handled a delivery')
      report('done')
      return undefined
    } catch (thrown) {
      const error: unknown = thrown instanceof AggregateError ? thrown.errors[0] : thrown
      if (error instanceof GaveUp) return setAside(messageOf(error))
      // An outage or a rate limit is waited out, however long it lasts.
      if (isLast && start - attempt.receivedAt > PATIENCE && !isRateLimit(error) && (await isGitHubUp?.())) {
        return setAside(`for two hours, not even its author could be told: ${messageOf(error)}`)
      }
      report('retry')
      throw error
    } finally {
      this.#inHand.delete(id)
    }
  }

  #isLate({ happenedAt }: Delivery, { isRepeat, isOutOfOrder }: Attempt): boolean {
    const at = happenedAt / 1000
    return isRepeat || isOutOfOrder || at < this.#startedAt || this.parts.clock.now() - at > MINUTE
  }
}
