import { type Clock, SECOND } from '../../core/clock.js'
import { messageOf } from '../../core/errors.js'
import type { Log } from '../../core/log.js'
import type { QueueStatus, Store } from '../../core/store.js'
import type { HttpResponse } from './http.js'

const TIMEOUT = 3 * SECOND

/** Whether this server should be sent webhooks. It asks afresh each time, so it recovers when the store does. */
export class Health {
  isStopping = false
  #wasUp = true
  #asking: Promise<QueueStatus | undefined> | undefined

  constructor(
    private readonly store: Pick<Store, 'status'>,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  async readiness(): Promise<HttpResponse> {
    if (this.isStopping) return { status: 503, text: 'Stopping.' }
    return (await this.queue()) ? { status: 200, text: 'ok' } : { status: 503, text: 'The store is down or full.' }
  }

  /** Undefined while the store is down, full or silent. Probes that overlap share one question. */
  queue(): Promise<QueueStatus | undefined> {
    this.#asking ??= this.#ask().finally(() => (this.#asking = undefined))
    return this.#asking
  }

  async #ask(): Promise<QueueStatus | undefined> {
    const answered = new AbortController()
    const timeOut = async (): Promise<never> => {
      await this.clock.sleep(TIMEOUT, answered.signal)
      throw new Error(`no answer in ${TIMEOUT / SECOND} s`)
    }
    try {
      const status = await Promise.race([this.store.status(), timeOut()])
      if (!this.#wasUp) this.log.info({}, 'the store is back')
      this.#wasUp = true
      return status
    } catch (error) {
      if (this.#wasUp && !this.isStopping) this.log.error({ error: messageOf(error) }, 'the store is down or full')
      this.#wasUp = false
      return undefined
    } finally {
      answered.abort()
    }
  }
}
