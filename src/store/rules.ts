import { DAY, MINUTE, SECOND } from '../core/clock.js'

/** GitHub allows an installation 100 requests in flight, and an event may make a few at once. */
export const LANES_PER_OWNER = 32
/** Bounds a server's memory, however many owners are busy. */
export const LANES_PER_SERVER = 256
/** Longer than GitHub will redeliver. */
export const REMEMBER_FOR = 7 * DAY
export const KEEP_SET_ASIDE_FOR = 30 * DAY

export interface OpenOptions {
  /** Refuses a database that no server has used, rather than setting it up. */
  readonly mustExist?: boolean
}

export function ownerOf(lane: string): string {
  return lane.replace(/\/.*/s, '').toLowerCase()
}

/** How long a delivery waits once it has failed that many times. */
export function backOff(failures: number): number {
  return Math.min(SECOND * 2 ** (failures - 1), MINUTE)
}

export function checkVersion(found: number, known: number, { mustExist }: OpenOptions): void {
  if (found > known) throw new Error(`its schema is version ${found}, and this Plimsoll knows only up to ${known}`)
  if (found === 0 && mustExist) throw new Error('no Plimsoll server has used it')
}
