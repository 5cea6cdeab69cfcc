import { LRUCache } from 'lru-cache'
import { type Clock, DAY, MINUTE } from '../../core/clock.js'
import { GitHubError } from '../../core/errors.js'
import type { Log } from '../../core/log.js'
import type { Store } from '../../core/store.js'
import type { DeliveryLog, DeliveryRow } from '../../github/app/deliveries.js'
import { WEBHOOK_NAMES } from '../../github/webhooks/payloads.js'
import type { AppJob } from './scheduler.js'

const ROUND = 5 * MINUTE
const MAX_REDELIVERIES = 12
/** A row is listed only once its attempt has ended, so it may turn up behind newer ones. */
const OVERLAP = 2 * MINUTE
/** Short of the seven days for which the store knows a repeat. */
const MAX_AGE = 6 * DAY

/**
 * Most of what an App is sent: the echoes of its checks, and news of every push and of other checks, which the
 * scheduled pass for merges makes up for. Their rows alone rule them out.
 */
export const UNUSED_ACTIONS: readonly string[] = [
  'check_run.created',
  'check_run.completed',
  'check_suite.requested',
  'check_suite.completed',
]

/** By GitHub's clock: nothing older is still missing. */
const READ_UNTIL = 'catch-up:read-until'
const LAST_ROUND = 'catch-up:last-round'

export type CatchUpOutcome = 'asked' | 'refused' | 'given-up'

export interface CatchUpParts {
  readonly signal: AbortSignal
  /** Aborting `signal` must end its waits. */
  readonly deliveryLog: Pick<DeliveryLog, 'since' | 'payloadOf' | 'redeliver'>
  /** Whether the server would store that webhook. */
  readonly isOfUse: (name: string, payload: string) => Promise<boolean>
  readonly store: Pick<Store, 'status' | 'has' | 'countRedelivery' | 'recall' | 'remember'>
  readonly clock: Clock
  readonly log: Log
  readonly onRedelivery: (outcome: CatchUpOutcome) => void
  readonly onRound: (outcome: 'done' | 'failed') => void
}

interface Missed {
  readonly first: DeliveryRow
  readonly lastTriedAt: number
}

interface LogScan {
  /** Oldest first. */
  readonly missed: readonly Missed[]
  readonly newestAt: number | undefined
  /** A redelivery has failed, and nothing has got through since. */
  readonly isUnreachable: boolean
}

/** Has GitHub send again the webhooks that never reached the store, which it does not do by itself. */
export class CatchUp implements AppJob {
  readonly name = 'catch-up'
  /** How soon a round that could not start is tried again. Replicas share the rounds themselves. */
  readonly every = MINUTE
  /** By GUID, since rounds overlap. */
  readonly #isOfUse = new LRUCache<string, boolean>({ maxSize: 50_000, sizeCalculation: () => 1 })
  #hasJustStarted = true

  constructor(private readonly parts: CatchUpParts) {}

  async run(): Promise<void> {
    const { store, clock, signal, onRound } = this.parts
    const last = Number((await store.recall(LAST_ROUND)) ?? 0)
    if (!this.#hasJustStarted && Math.abs(clock.now() - last) < ROUND) return
    // Stopping does not wait for GitHub. A round that is cut short has not moved `READ_UNTIL`, so the next covers it.
    await unlessAborted(this.#round(), signal)
    onRound('done')
  }

  onFailure(): void {
    this.parts.onRound('failed')
  }

  async #round(): Promise<void> {
    const { store, clock } = this.parts
    // What is sent to a store that cannot take it only uses up its tries.
    await store.status()
    const readUntil = Number((await store.recall(READ_UNTIL)) ?? 0)
    const { missed, newestAt, isUnreachable } = await this.#scanLog(
      Math.max(readUntil - OVERLAP, clock.now() - MAX_AGE),
    )
    await store.remember(LAST_ROUND, String(clock.now()))

    // While GitHub cannot reach us, they take turns at finding out whether it can. A restart may have been the repair.
    const isProbe = isUnreachable && !this.#hasJustStarted
    this.#hasJustStarted = false
    const queue = isProbe ? [...missed].sort((a, b) => a.lastTriedAt - b.lastTriedAt) : missed
    let oldestMissingAt = Infinity
    for (const { first } of queue) {
      this.parts.signal.throwIfAborted()
      const mustWait = isProbe && oldestMissingAt < Infinity
      if (mustWait || (await this.#redeliverIfMissing(first, isProbe)))
        oldestMissingAt = Math.min(oldestMissingAt, first.at)
    }
    this.parts.signal.throwIfAborted()
    await store.remember(READ_UNTIL, String(Math.min(oldestMissingAt, newestAt ?? readUntil)))
  }

  async #scanLog(since: number): Promise<LogScan> {
    const arrived = new Set<string>()
    const missed = new Map<string, Missed>()
    let newestAt: number | undefined
    let isUnreachable: boolean | undefined
    for await (const row of this.parts.deliveryLog.since(since)) {
      this.parts.signal.throwIfAborted()
      newestAt = Math.max(newestAt ?? 0, row.at)
      if (row.succeeded || row.isRedelivery) isUnreachable ??= !row.succeeded
      if (row.succeeded) {
        // The store does not know of one that arrived and was of no use.
        if (row.isRedelivery) arrived.add(row.guid)
      } else if (!arrived.has(row.guid) && mayBeOfUse(row)) {
        const lastTriedAt = missed.get(row.guid)?.lastTriedAt ?? row.at
        // Times are whole seconds, so the order is kept by moving it to the place of its earliest row.
        missed.delete(row.guid)
        missed.set(row.guid, { first: row, lastTriedAt })
      }
    }
    this.parts.signal.throwIfAborted()
    return { missed: Array.from(missed.values()).reverse(), newestAt, isUnreachable: isUnreachable ?? false }
  }

  /** Whether it is still missing. Asking does not settle that: only its arrival does, or giving up. */
  async #redeliverIfMissing(row: DeliveryRow, isProbe: boolean): Promise<boolean> {
    const { id: rowId, guid: id, event } = row
    const { store, log, onRedelivery } = this.parts
    if ((await store.has(id)) || !(await this.#wouldBeStored(row))) return false
    // While nothing gets through, a failure says nothing of this delivery, and must not use up its tries.
    if (!isProbe && !(await this.#countAttempt(row))) return false

    try {
      await this.parts.deliveryLog.redeliver(rowId)
      onRedelivery('asked')
      log.info({ id, event }, 'asked for a missed webhook')
    } catch (error) {
      // An outage ends the round, so that the rest keep their order and their tries.
      if (!(error instanceof GitHubError) || error.isTransient) throw error
      onRedelivery('refused')
      log.warn({ id, event, error: error.message }, 'GitHub would not send a missed webhook again')
      if (isProbe) return this.#countAttempt(row)
    }
    return true
  }

  /** False once it has none left. */
  async #countAttempt({ guid: id, event }: DeliveryRow): Promise<boolean> {
    const { store, log, onRedelivery } = this.parts
    const attempts = await store.countRedelivery(id)
    if (attempts === MAX_REDELIVERIES + 1) {
      onRedelivery('given-up')
      log.error({ id, event }, "gave up on a missed webhook: redeliver it from the App's settings")
    }
    return attempts <= MAX_REDELIVERIES
  }

  /** Only the payload tells an echo, or a plain comment. Reading it is not paced, as a redelivery is. */
  async #wouldBeStored({ id, guid, event }: DeliveryRow): Promise<boolean> {
    const known = this.#isOfUse.get(guid)
    if (known !== undefined) return known
    try {
      const payload = await this.parts.deliveryLog.payloadOf(id)
      const isOfUse = payload === undefined || (await this.parts.isOfUse(event, payload))
      this.#isOfUse.set(guid, isOfUse)
      return isOfUse
    } catch {
      // In doubt it is asked for. If GitHub is down, that ends the round.
      this.parts.signal.throwIfAborted()
      return true
    }
  }
}

function mayBeOfUse({ event, action }: DeliveryRow): boolean {
  // These are news of other checks too, whatever their action.
  if (event === 'status' || event === 'workflow_run') return false
  return WEBHOOK_NAMES.some((name) => name === event) && !UNUSED_ACTIONS.includes(`${event}.${action}`)
}

function unlessAborted(work: Promise<void>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(new Error('stopped'))
    if (signal.aborted) abort()
    signal.addEventListener('abort', abort)
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort))
  })
}
