import type { Probot } from 'probot'
import { type Clock, HOUR, MINUTE, SECOND } from '../../core/clock.js'
import { messageOf } from '../../core/errors.js'
import type { Log } from '../../core/log.js'
import type { Attempt, Delivery, DeliveryHandler } from '../../core/store.js'
import { type AttemptState, GaveUp, isRateLimit } from './app.js'
import { timeLeftToShare } from './intake.js'

const MAX_ATTEMPTS = 5
const CRASH_REASON = 'the server stopped five times while handling it'
/** Even telling its author can be what kills the process. Two more crashes rule out mere bad luck. */
const MAX_CRASHES = MAX_ATTEMPTS + 2
/** How long an event is tried for when GitHub answers other requests, but none about its item. */
const MAX_RETRY_AGE = 2 * HOUR

export interface AttemptReport {
  readonly outcome: 'done' | 'retry' | 'set-aside'
  readonly seconds: number
  readonly sinceReceivedSeconds: number
}

interface WorkerParts {
  readonly probot: Pick<Probot, 'receive'>
  readonly clock: Clock
  readonly log: Log
  readonly isGitHubUp?: () => Promise<boolean>
  readonly onOutcome?: (outcome: AttemptReport) => void
}

/** Runs the store's deliveries through Probot, and decides what becomes of one that fails. */
export class Worker {
  readonly #running = new Map<string, AttemptState>()
  /** To the second, like the times that it is compared with. */
  readonly #startedAt: number

  constructor(private readonly parts: WorkerParts) {
    this.#startedAt = Math.floor(parts.clock.now() / SECOND) * SECOND
  }

  /** Probot hands a handler only the delivery's id. */
  attemptOf(id: string): AttemptState {
    return this.#running.get(id) ?? { isLate: false, isLast: false }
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
    const givenUpFor = attempt.crashes >= MAX_ATTEMPTS ? new Error(CRASH_REASON) : undefined
    if (attempt.crashes >= MAX_CRASHES) return setAside(CRASH_REASON)

    const isLast = attempt.failures >= MAX_ATTEMPTS - 1
    this.#running.set(id, { isLate: this.#isLate(delivery, attempt), isLast, givenUpFor })
    try {
      const wait = timeLeftToShare(delivery, clock)
      if (wait > 0) await clock.sleep(wait)
      await probot.receive({ id, name, payload: JSON.parse(payload) as unknown } as Parameters<Probot['receive']>[0])
      log.info({ id, event: name, lane: delivery.orderingKey }, 'handled a delivery')
      report('done')
      return undefined
    } catch (thrown) {
      const error: unknown = thrown instanceof AggregateError ? thrown.errors[0] : thrown
      if (error instanceof GaveUp) return setAside(messageOf(error))
      // An outage or a rate limit is waited out, however long it lasts.
      if (isLast && start - attempt.receivedAt > MAX_RETRY_AGE && !isRateLimit(error) && (await isGitHubUp?.())) {
        return setAside(`for two hours, not even its author could be told: ${messageOf(error)}`)
      }
      report('retry')
      throw error
    } finally {
      this.#running.delete(id)
    }
  }

  #isLate({ happenedAt }: Delivery, { isRepeat, isOutOfOrder }: Attempt): boolean {
    const at = happenedAt / 1000
    return isRepeat || isOutOfOrder || at < this.#startedAt || this.parts.clock.now() - at > MINUTE
  }
}
