import { DAY, MINUTE, SECOND } from '../core/clock.js'
import type { Attempt, Delivery, DeliveryHandler } from '../core/store.js'

/** GitHub allows an installation 100 requests in flight, and an event may make a few at once. */
export const MAX_RUNNING_PER_OWNER = 32
/** Bounds a server's memory, however many owners are busy. */
export const MAX_RUNNING = 256
/**
 * A crash counts against all that was running. A server runs those that were there this often one at a time, so
 * that further crashes count only against the one that causes them.
 */
export const ISOLATE_AFTER_CRASHES = 2
/** Longer than GitHub will redeliver. */
export const REMEMBER_FOR = 7 * DAY
export const KEEP_SET_ASIDE_FOR = 30 * DAY
/** Few enough rows that no acknowledgement waits for them. */
export const PRUNE_AT_ONCE = 500
/** How soon the end of a back-off, another process's write or the end of an outage is noticed. */
export const POLL_MS = 250

export interface Claim {
  readonly delivery: Delivery
  readonly attempt: Attempt
}

export type HandlerResult = Awaited<ReturnType<DeliveryHandler>> | 'failed'

export interface OpenOptions {
  /** Refuses a database that no server has used, rather than setting it up. */
  readonly mustExist?: boolean
}

/** The handler reports its own failures. */
export async function attemptWith(handler: DeliveryHandler, { delivery, attempt }: Claim): Promise<HandlerResult> {
  try {
    const outcome = await handler(delivery, attempt)
    // A reason may quote anything, and neither database can hold a NUL.
    return outcome && { setAside: outcome.setAside.replaceAll('\0', ' ') }
  } catch {
    return 'failed'
  }
}

export function isIsolated({ attempt }: Claim): boolean {
  return attempt.crashes >= ISOLATE_AFTER_CRASHES
}

export function ownerOf(orderingKey: string): string {
  return orderingKey.replace(/\/.*/s, '').toLowerCase()
}

/** How long a delivery waits once it has failed that many times. */
export function backOff(failures: number): number {
  return Math.min(SECOND * 2 ** (failures - 1), MINUTE)
}

export function checkVersion(found: number, known: number, { mustExist }: OpenOptions): void {
  if (found > known) throw new Error(`its schema is version ${found}, and this Plimsoll knows only up to ${known}`)
  if (found === 0 && mustExist) throw new Error('no Plimsoll server has used it')
}
