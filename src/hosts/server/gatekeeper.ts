import { z } from 'zod'
import type { QueueRevisit } from '../../app.js'
import { hasGate } from '../../config/schema.js'
import type { BulkRepository, ListedPull } from '../../core/backlog.js'
import { MERGE_GATE } from '../../core/check.js'
import { type Clock, MINUTE, SECOND } from '../../core/clock.js'
import { GitHubError, messageOf } from '../../core/errors.js'
import { fullName, type Repo } from '../../core/item.js'
import type { Log } from '../../core/log.js'
import type { Store } from '../../core/store.js'
import { loadConfig } from '../../engine/config.js'
import {
  fromStoredForm,
  type GateSettings,
  outdatedGates,
  storedForm,
  storedFormBefore,
} from '../../features/gate/settings.js'
import type { Client } from '../../github/connection.js'
import type { Gateway } from '../../github/gateway.js'

interface Parts {
  readonly clientFor: (installation: number) => Promise<Client>
  readonly gateway: Gateway
  readonly store: Pick<Store, 'announce' | 'exclusively' | 'recall' | 'remember'>
  readonly revisit: QueueRevisit
  readonly writesPerMinute: number
  readonly clock: Clock
  readonly log: Log
}

interface Job {
  readonly installation: number
  readonly isNews: boolean
  readonly signal: AbortSignal
}

const LOCK_RETRY = 10 * SECOND

const keyOf = (repo: Repo): string => `gates ${fullName(repo)}`

/** All the settings under which some open pull request's gate may have been published. */
const memory = z.object({ version: z.literal(1), settings: z.array(z.unknown()) })

/** Brings the gates of open pull requests in line with a changed config, such as one that sets or lifts a freeze. */
export class Gatekeeper {
  readonly #running = new Map<string, { readonly abort: AbortController; readonly done: Promise<void> }>()
  #isStopped = false

  constructor(private readonly parts: Parts) {}

  /** Does not wait. News of a change cuts short the work under way, which was for settings that are gone. */
  look(repo: Repo, installation: number, { isNews = false } = {}): void {
    const name = fullName(repo).toLowerCase()
    const previous = this.#running.get(name)
    if (this.#isStopped || (previous && !isNews)) return
    previous?.abort.abort()
    const abort = new AbortController()
    const done: Promise<void> = Promise.resolve(previous?.done)
      .then(() => this.#persist(repo, { installation, isNews, signal: abort.signal }))
      .catch((error: unknown) => {
        if (!abort.signal.aborted)
          this.parts.log.error({ repo: name, error: messageOf(error) }, 'gates were not updated')
      })
      .finally(() => this.#running.get(name)?.done === done && this.#running.delete(name))
    this.#running.set(name, { abort, done })
  }

  /** Carries on with work that was cut short. If there is none, it asks GitHub nothing. */
  async resume(repo: Repo, installation: number): Promise<void> {
    if ((await this.#recall(repo)).length > 1) this.look(repo, installation)
  }

  async idle(): Promise<void> {
    await Promise.all([...this.#running.values()].map(({ done }) => done))
  }

  /** What is left undone is taken up by `resume`, since the old settings are still remembered. */
  async stop(): Promise<void> {
    this.#isStopped = true
    for (const { abort } of this.#running.values()) abort.abort()
    await this.idle()
  }

  async #persist(repo: Repo, job: Job): Promise<void> {
    const { clientFor, gateway, clock } = this.parts
    const { installation, signal } = job
    for (;;) {
      try {
        if (await this.#update(gateway.openInBulk(await clientFor(installation), repo, signal), job)) return
        // The replica that has the lock may stop before it is done, as in a rolling restart.
        await clock.sleep(LOCK_RETRY, signal)
      } catch (error) {
        if (!(error instanceof GitHubError && error.isTransient)) throw error
        await clock.sleep(MINUTE, signal)
      }
    }
  }

  async #recall(repo: Repo): Promise<unknown[]> {
    return memory.safeParse(JSON.parse((await this.parts.store.recall(keyOf(repo))) ?? '{}')).data?.settings ?? []
  }

  #remember(repo: Repo, settings: unknown[]): Promise<void> {
    return this.parts.store.remember(keyOf(repo), JSON.stringify({ version: 1, settings }))
  }

  /** Resolves with false if another replica has the lock. */
  async #update(repository: BulkRepository, job: Job): Promise<boolean> {
    const { store } = this.parts
    const { repo } = repository
    const loaded = await loadConfig(repository.reader)
    const now = loaded.isValid ? loaded.config : null
    const stored = storedForm(now)
    const isNow = (settings: unknown): boolean => JSON.stringify(settings) === JSON.stringify(stored)
    // An invalid config gives no gate to a repository that never had one.
    const isCurrent = (known: unknown[]): boolean => (known.length > 0 ? known.every(isNow) : !now || !hasGate(now))
    if (isCurrent(await this.#recall(repo))) return true

    let hadLock = false
    await store.exclusively(keyOf(repo), async () => {
      hadLock = true
      const known = await this.#recall(repo)
      if (isCurrent(known)) return
      const past = known.length > 0 ? known : [storedFormBefore(now)]
      await this.#remember(repo, [...past.filter((settings) => !isNow(settings)), stored])
      // The push went unheard, so another replica would judge these pull requests by the config that it has cached.
      if (!job.isNews && known.length > 0 && !known.some(isNow))
        await store.announce({ repo, changed: 'config', installation: job.installation })
      await this.#revisitAll(repository, past.map(fromStoredForm), now, job)
      await this.#remember(repo, now && !hasGate(now) ? [] : [stored])
    })
    return hadLock
  }

  async #revisitAll(
    repository: BulkRepository,
    past: readonly GateSettings[],
    now: GateSettings,
    { installation, signal }: Job,
  ): Promise<void> {
    const { revisit, writesPerMinute, clock, log } = this.parts
    const pulls: ListedPull[] = []
    for await (const pull of repository.backlog.openPulls({ withChecks: false })) pulls.push(pull)
    const { toShut, rest } = outdatedGates(pulls, past, now)
    log.info({ repo: fullName(repository.repo), toShut: toShut.length, others: rest.length }, 'updating gates')

    // An invalid config failed the other checks too.
    const check = past.includes(null) ? undefined : MERGE_GATE
    for (const [index, { number }] of toShut.entries()) {
      // No faster than they can be written, or they would take up every worker while they wait.
      if (writesPerMinute > 0 && index >= writesPerMinute / 2) await clock.sleep(MINUTE / writesPerMinute, signal)
      signal.throwIfAborted()
      await revisit({ number, check }, repository.repo, installation)
    }
    for (const { number } of rest) {
      while (!(await repository.hasRateLimitToSpare())) await clock.sleep(MINUTE, signal)
      await repository.reserveWrites(1)
      signal.throwIfAborted()
      await revisit({ number, check }, repository.repo, installation)
    }
  }
}
