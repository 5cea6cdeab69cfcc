import type { Clock } from '../../core/clock.js'
import { messageOf } from '../../core/errors.js'
import type { Log } from '../../core/log.js'
import type { Store } from '../../core/store.js'
import type { QueueRevisit } from './app.js'
import { revisitDelivery } from './intake.js'

interface RevisitParts {
  readonly store: Pick<Store, 'enqueue'>
  readonly clock: Clock
  readonly log: Log
  /** Aborted when the server stops. */
  readonly signal: AbortSignal
}

/** One with a delay is stored only once that is over, or it would hold up the pull request's webhooks. */
export function revisitQueue({ store, clock, log, signal }: RevisitParts): QueueRevisit {
  return async (revisit, repo, installation) => {
    const delivery = revisitDelivery(revisit, repo, installation)
    if (!revisit.delay) return store.enqueue(delivery)
    void clock
      .sleep(revisit.delay, signal)
      .then(() => store.enqueue(delivery))
      .catch((error: unknown) => {
        if (!signal.aborted) log.error({ lane: delivery.orderingKey, error: messageOf(error) }, 'a revisit was lost')
      })
    return true
  }
}
