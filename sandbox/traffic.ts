import { EventEmitter, once } from 'node:events'

/** Counts the requests and webhooks under way, so that callers can wait for a state instead of sleeping. */
export class Traffic {
  readonly #changes = new EventEmitter().setMaxListeners(0)
  #underWay = 0

  get idle(): boolean {
    return this.#underWay === 0
  }

  async track(work: Promise<void>): Promise<void> {
    this.#underWay++
    this.#changes.emit('change')
    try {
      await work
    } finally {
      this.#underWay--
      this.#changes.emit('change')
    }
  }

  /** True as soon as something starts or ends; false if nothing does within `ms`. */
  async changesWithin(ms: number): Promise<boolean> {
    const timeout = new AbortController()
    const timer = setTimeout(() => timeout.abort(), ms)
    const changed = await once(this.#changes, 'change', timeout).then(
      () => true,
      () => false,
    )
    clearTimeout(timer)
    return changed
  }
}
