import { hasGate } from '../../config/schema.js'
import type { BulkRepository } from '../../core/backlog.js'
import { MERGE_GATE } from '../../core/check.js'
import { type Clock, HOUR, MINUTE, SECOND } from '../../core/clock.js'
import { GitHubError, messageOf } from '../../core/errors.js'
import type { RepoEvent } from '../../core/event.js'
import { fullName, type Repo } from '../../core/item.js'
import type { Log } from '../../core/log.js'
import type { Store } from '../../core/store.js'
import { loadConfig } from '../../engine/config.js'
import { findOutdatedChecks, isUrgent, restsOnPeople } from '../../features/recheck/outdated.js'
import type { Client } from '../../github/client/connection.js'
import type { Gateway } from '../../github/gateway.js'
import type { QueueRevisit } from './app.js'

interface Parts {
  readonly clientFor: (installation: number) => Promise<Client>
  readonly gateway: Gateway
  readonly store: Pick<Store, 'exclusively' | 'listSetAside'>
  readonly self: () => Promise<string>
  readonly revisit: QueueRevisit
  readonly writesPerMinute: number
  readonly clock: Clock
  readonly log: Log
}

interface Pass {
  readonly repo: Repo
  readonly installation: number
  readonly signal: AbortSignal
  /** Called once all that is left is to wait: for the pacer, for another replica or for GitHub. */
  readonly onWaiting: () => void
}

const LOCK_RETRY = 10 * SECOND
const nameOf = (repo: Repo): string => fullName(repo).toLowerCase()

/** Queues a run for each pull request whose checks are out of date: every hour, and when one of their inputs changes. */
export class Rechecker {
  readonly #running = new Map<string, { readonly abort: AbortController; readonly done: Promise<void> }>()
  readonly #dueAt = new Map<string, number>()
  /** The repositories where, at their last pass, no check could rest on anything but the config and the commit. */
  readonly #plain = new Set<string>()
  #isStopped = false

  constructor(private readonly parts: Parts) {}

  /** Resolves once the urgent runs are queued, so that the next repository need not wait for the rest. */
  async ifDue(repo: Repo, installation: number): Promise<void> {
    const name = nameOf(repo)
    const isDue = this.parts.clock.now() >= (this.#dueAt.get(name) ?? 0)
    if (isDue && !this.#running.has(name)) await this.#start(repo, installation)
  }

  /** It cuts short the pass under way, which went by inputs that are gone. */
  async onChange(repo: Repo, installation: number, changed: RepoEvent['changed']): Promise<void> {
    if (changed !== 'config' && (await this.#isPlain(repo, installation))) return
    await this.#start(repo, installation)
  }

  /** For when word of a change may have been missed. */
  makeAllDue(): void {
    this.#dueAt.clear()
  }

  async idle(): Promise<void> {
    await Promise.all([...this.#running.values()].map(({ done }) => done))
  }

  /** Nothing is remembered: the next start finds what is left. */
  async stop(): Promise<void> {
    this.#isStopped = true
    for (const { abort } of this.#running.values()) abort.abort()
    await this.idle()
  }

  async #isPlain(repo: Repo, installation: number): Promise<boolean> {
    if (this.#dueAt.has(nameOf(repo))) return this.#plain.has(nameOf(repo))
    return isPlain(this.parts.gateway.openInBulk(await this.parts.clientFor(installation), repo))
  }

  #start(repo: Repo, installation: number): Promise<void> {
    const name = nameOf(repo)
    if (this.#isStopped) return Promise.resolve()
    const previous = this.#running.get(name)
    previous?.abort.abort()
    const abort = new AbortController()
    this.#dueAt.set(name, this.parts.clock.now() + HOUR)
    this.#plain.delete(name)
    return new Promise((onWaiting) => {
      const done: Promise<void> = Promise.resolve(previous?.done)
        .then(() => this.#persist({ repo, installation, signal: abort.signal, onWaiting }))
        .catch((error: unknown) => {
          if (!abort.signal.aborted) this.parts.log.error({ repo: name, error: messageOf(error) }, 'a recheck failed')
        })
        .finally(() => {
          if (this.#running.get(name)?.done === done) this.#running.delete(name)
          onWaiting()
        })
      this.#running.set(name, { abort, done })
    })
  }

  async #persist(pass: Pass): Promise<void> {
    const { clientFor, gateway, store, clock } = this.parts
    const { repo, installation, signal } = pass
    for (let hadLock = false; ; ) {
      signal.throwIfAborted()
      // The replica that has the lock may stop before it is done, as in a rolling restart.
      let wait = LOCK_RETRY
      try {
        await store.exclusively(`gates ${fullName(repo)}`, async () => {
          await this.#queueRuns(gateway.openInBulk(await clientFor(installation), repo, signal), pass)
          hadLock = true
        })
        if (hadLock) return
      } catch (error) {
        if (!(error instanceof GitHubError && error.isTransient)) throw error
        wait = MINUTE
      }
      pass.onWaiting()
      await clock.sleep(wait, signal)
    }
  }

  async #queueRuns(repository: BulkRepository, { repo, installation, signal, onWaiting }: Pass): Promise<void> {
    const { self, store, revisit, writesPerMinute, clock, log } = this.parts
    if (await isPlain(repository)) this.#plain.add(nameOf(repo))
    const outdated = await findOutdatedChecks(repository, await loadConfig(repository.reader), { self: await self() })
    if (outdated.length > 0) log.info({ repo: fullName(repo), pulls: outdated.length }, 'rechecking pull requests')
    const setAside =
      outdated.length > 0 ? (await store.listSetAside()).map(({ orderingKey }) => orderingKey.toLowerCase()) : []

    for (const [index, next] of outdated.entries()) {
      if (!isUrgent(next)) onWaiting()
      while (next.urgency !== 'must-fail' && !(await repository.hasRateLimitToSpare())) {
        onWaiting()
        await clock.sleep(MINUTE, signal)
      }
      if (!isUrgent(next)) await repository.reserveWrites(1)
      // No faster than they can be written, or they would take up every worker while they wait.
      else if (writesPerMinute > 0 && index >= writesPerMinute / 2) await clock.sleep(MINUTE / writesPerMinute, signal)
      signal.throwIfAborted()
      // Its files may be what kept killing the process, and the gate does not parse them.
      const check = setAside.includes(`${nameOf(repo)}#${next.number}`) ? MERGE_GATE : next.check
      await revisit({ number: next.number, check }, repo, installation)
    }
  }
}

async function isPlain({ reader }: BulkRepository): Promise<boolean> {
  const loaded = await loadConfig(reader)
  return loaded.isValid && !hasGate(loaded.config) && !restsOnPeople(loaded.config)
}
