import { z } from 'zod'
import type { QueueRevisit } from '../../app.js'
import { hasGate } from '../../config/schema.js'
import type { BulkRepository, ListedPull } from '../../core/backlog.js'
import { MERGE_GATE } from '../../core/check.js'
import { type Clock, MINUTE } from '../../core/clock.js'
import { GitHubError, messageOf } from '../../core/errors.js'
import { fullName, type Repo } from '../../core/item.js'
import type { Log } from '../../core/log.js'
import type { Store } from '../../core/store.js'
import { loadConfig } from '../../engine/config.js'
import { fromStoredForm, type GateSettings, outdatedGates, storedForm } from '../../features/gate/settings.js'
import type { Client } from '../../github/connection.js'
import type { Gateway } from '../../github/gateway.js'

interface Parts {
  readonly clientFor: (installation: number) => Promise<Client>
  readonly gateway: Gateway
  readonly store: Pick<Store, 'exclusively' | 'recall' | 'remember'>
  readonly revisit: QueueRevisit
  readonly writesPerMinute: number
  readonly clock: Clock
  readonly log: Log
}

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
      .then(() => this.#persist(repo, installation, abort.signal))
      .catch((error: unknown) => {
        if (!abort.signal.aborted)
          this.parts.log.error({ repo: name, error: messageOf(error) }, 'gates were not updated')
      })
      .finally(() => this.#running.get(name)?.done === done && this.#running.delete(name))
    this.#running.set(name, { abort, done })
  }

  async idle(): Promise<void> {
    await Promise.all([...this.#running.values()].map(({ done }) => done))
  }

  /** What is left undone is taken up at the next look, since the old settings are still remembered. */
  async stop(): Promise<void> {
    this.#isStopped = true
    for (const { abort } of this.#running.values()) abort.abort()
    await this.idle()
  }

  async #persist(repo: Repo, installation: number, signal: AbortSignal): Promise<void> {
    const { clientFor, gateway, clock } = this.parts
    for (;;) {
      try {
        return await this.#update(gateway.openInBulk(await clientFor(installation), repo, signal), installation, signal)
      } catch (error) {
        if (!(error instanceof GitHubError && error.isTransient)) throw error
        await clock.sleep(MINUTE, signal)
      }
    }
  }

  async #update(repository: BulkRepository, installation: number, signal: AbortSignal): Promise<void> {
    const { store } = this.parts
    const key = `gates ${fullName(repository.repo)}`
    const recall = async (): Promise<unknown[]> =>
      memory.safeParse(JSON.parse((await store.recall(key)) ?? '{}')).data?.settings ?? []
    const remember = (settings: unknown[]): Promise<void> =>
      store.remember(key, JSON.stringify({ version: 1, settings }))

    const loaded = await loadConfig(repository.reader)
    const now = loaded.isValid ? loaded.config : null
    const stored = storedForm(now)
    const isNow = (settings: unknown): boolean => JSON.stringify(settings) === JSON.stringify(stored)
    const known = await recall()
    if (now && !hasGate(now)) return known.length > 0 ? remember([]) : undefined
    // An invalid config gives no gate to a repository that never had one.
    if (known.length > 0 ? known.every(isNow) : !now) return

    await store.exclusively(key, async () => {
      const past = await recall()
      if (past.length > 0) await remember([...past.filter((settings) => !isNow(settings)), stored])
      await this.#revisitAll(repository, installation, past.map(fromStoredForm), now, signal)
      await remember([stored])
    })
  }

  async #revisitAll(
    repository: BulkRepository,
    installation: number,
    past: readonly GateSettings[],
    now: GateSettings,
    signal: AbortSignal,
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
