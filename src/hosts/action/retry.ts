import { MINUTE } from '../../core/clock.js'
import { Postponed } from '../../core/errors.js'
import { dispatch } from '../../engine/dispatch.js'
import { tellOfFailure } from '../../engine/give-up.js'
import type { Host } from '../../engine/host.js'

/** A job that waits is paid for. */
const MAX_WAIT = 5 * MINUTE

/**
 * Starts over once after a failure that may pass, as a late event, since people may have acted during the wait.
 * Then it tells the author, in a way that leaves a re-run of the job free to carry the commands out.
 */
export async function dispatchWithRetry(
  event: Parameters<typeof dispatch>[0],
  host: Host,
  isLast = false,
): Promise<void> {
  try {
    await dispatch(event, host)
  } catch (error) {
    if (!(error instanceof Postponed)) throw error
    const wait = error.reason.retryAfterMs ?? 0
    if (!isLast && wait <= MAX_WAIT) {
      await host.clock.sleep(wait)
      return dispatchWithRetry(event, { ...host, isLate: true }, true)
    }
    // If GitHub takes no comment either, the failed step is all that can tell of it.
    if (event.kind === 'item') await tellOfFailure(event, error, host).catch(() => undefined)
    // The log fails the step, and leaves its summary to tell of the writes that came first.
    host.log.error({ error: error.reason.message }, 'the event was left unfinished')
  }
}
