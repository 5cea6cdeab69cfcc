import { LRUCache } from 'lru-cache'
import pLimit, { type LimitFunction } from 'p-limit'
import { MINUTE, SECOND } from '../../../core/clock.js'
import { GitHubError, Postponed } from '../../../core/errors.js'
import type { ChangeSource, FileContent, FileRequest } from '../../../core/source.js'
import type { ReadOptions } from '../../../github/read/files.js'
import { applicableRules, uninspected } from '../../../policy/check.js'
import { PAST_LIMITS } from '../../../policy/limits.js'
import type { Inspection, Inspector } from '../../../policy/report.js'
import type { Settings } from '../../../policy/settings.js'
import { PastLimits, RuleThread } from './thread.js'

export const LIMITS = {
  /** Threads for light changes. One more runs a heavy change. */
  threads: 3,
  /** So that an installation whose requests hang leaves a thread to the others. */
  threadsPerOwner: 2,
  heapMb: 300,
  /** A change is heavy once it needs more of either. */
  lightBytes: 4 * 1024 * 1024,
  lightMs: 3 * SECOND,
  heavyMs: MINUTE,
  /** Each that waits holds one of its owner's lanes, which commands need too. The rest go back to the store. */
  heavyChanges: 8,
  /** A change that is past the limits is run again without files longer than this. */
  smallFileLength: 100_000,
  idleMs: 30 * SECOND,
}

/** A source that says how much it is about to load, if it can tell. */
interface SizedSource extends ChangeSource {
  read(requests: readonly FileRequest[], options?: ReadOptions): Promise<FileContent[]>
}

class TooHeavy extends Error {
  override readonly name = 'TooHeavy'
}

/**
 * Runs the rules in worker threads. Every change starts as a light one. Heavy ones run one at a time, and wait for
 * their turn without a thread or a file, so that they hold up only each other.
 */
export class RulePool {
  readonly #light: LimitFunction
  readonly #lightByOwner: LRUCache<string, LimitFunction>
  readonly #heavy = pLimit(1)
  /** Those that are running or waiting. */
  #heavyChanges = 0
  #isStopping = false
  readonly #idle = new Map<RuleThread, NodeJS.Timeout>()

  constructor(private readonly limits = LIMITS) {
    this.#light = pLimit(limits.threads)
    this.#lightByOwner = new LRUCache({ max: 1000, memoMethod: () => pLimit(limits.threadsPerOwner) })
  }

  inspectorFor(owner: string): Inspector {
    return async (source, settings) => {
      if (applicableRules(source, settings).length === 0) return uninspected(source, settings)
      const ifPastLimits = (instead: () => Promise<Inspection>) => (error: unknown) => {
        if (error instanceof PastLimits) return instead()
        throw error
      }
      return this.#startLight(owner, source, settings)
        .catch((error: unknown) => {
          if (error instanceof TooHeavy) return this.#runHeavy(source, settings)
          throw error
        })
        .catch(ifPastLimits(() => this.#runHeavy(withoutLargeFiles(source, this.limits.smallFileLength), settings)))
        .catch(ifPastLimits(async () => uninspected(source, settings)))
    }
  }

  /** Heavy changes that have not started go back to the store, rather than keep the server from stopping. */
  postponeWaiting(): void {
    this.#isStopping = true
  }

  /** Call it once no change is being inspected. */
  async close(): Promise<void> {
    await Promise.all(Array.from(this.#idle.keys(), (thread) => this.#retire(thread)))
  }

  /** A change that turns out heavy goes on in the heavy place if that is free, and otherwise rejects with `TooHeavy`. */
  async #startLight(owner: string, source: SizedSource, settings: Settings): Promise<Inspection> {
    const { lightBytes, lightMs } = this.limits
    const leaveOwner = await enter(this.#lightByOwner.memo(owner.toLowerCase()))
    const leaveLight = await enter(this.#light)
    let heavyPlace: Promise<() => void> | undefined
    let isOver = false
    const turnHeavy = (): void => {
      if (heavyPlace) return
      if (isOver || this.#heavyChanges > 0) throw new TooHeavy()
      heavyPlace = this.#enterHeavy()
      leaveLight()
      leaveOwner()
    }
    let bytes = 0
    const options = { beforeLoading: (more: number) => ((bytes += more) > lightBytes ? turnHeavy() : undefined) }
    try {
      return await this.#run(
        { ...source, read: (requests) => source.read(requests, options) },
        settings,
        (busyMs) => (busyMs > lightMs ? turnHeavy() : undefined),
        () => heavyPlace !== undefined,
      )
    } finally {
      isOver = true
      leaveLight()
      leaveOwner()
      void heavyPlace?.then((leave) => leave())
    }
  }

  async #runHeavy(source: ChangeSource, settings: Settings): Promise<Inspection> {
    if (this.#heavyChanges >= this.limits.heavyChanges) throw postponement()
    const leave = await this.#enterHeavy()
    try {
      if (this.#isStopping) throw postponement()
      return await this.#run(source, settings)
    } finally {
      leave()
    }
  }

  async #enterHeavy(): Promise<() => void> {
    this.#heavyChanges++
    const leave = await enter(this.#heavy)
    return () => {
      this.#heavyChanges--
      leave()
    }
  }

  async #run(
    source: ChangeSource,
    settings: Settings,
    watch?: (busyMs: number) => void,
    wasHeavy = (): boolean => true,
  ): Promise<Inspection> {
    const { heapMb, heavyMs, idleMs } = this.limits
    const [thread = new RuleThread(heapMb)] = this.#idle.keys()
    clearTimeout(this.#idle.get(thread))
    this.#idle.delete(thread)
    let isReusable = false
    try {
      const inspection = await thread.run(source, settings, (busyMs) => {
        if (busyMs > heavyMs) throw new PastLimits('out of time')
        watch?.(busyMs)
      })
      // Only its end gives a thread's memory back.
      isReusable = !wasHeavy()
      return inspection
    } finally {
      if (isReusable) this.#idle.set(thread, setTimeout(() => void this.#retire(thread), idleMs).unref())
      else await thread.stop()
    }
  }

  #retire(thread: RuleThread): Promise<void> {
    clearTimeout(this.#idle.get(thread))
    this.#idle.delete(thread)
    return thread.stop()
  }
}

/** Like a rate limit, so that the event is tried again however often this happens. */
function postponement(): Postponed {
  return new Postponed(new GitHubError('other heavy changes are being checked', 429, MINUTE))
}

/** Waits for a place, and resolves with the way to leave it. */
function enter(limit: LimitFunction): Promise<() => void> {
  return new Promise((entered) => void limit(() => new Promise<void>((leave) => entered(leave))))
}

function withoutLargeFiles(source: ChangeSource, maxLength: number): ChangeSource {
  const isLarge = (content: FileContent): boolean => typeof content === 'string' && content.length > maxLength
  return {
    ...source,
    read: async (requests) =>
      (await source.read(requests)).map((content) => (isLarge(content) ? { unreadable: PAST_LIMITS } : content)),
  }
}
