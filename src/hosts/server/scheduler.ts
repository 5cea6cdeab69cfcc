import { MIN_INTERVAL } from '../../config/lifecycle.js'
import { formatProblem } from '../../config/problems.js'
import { type Clock, MINUTE } from '../../core/clock.js'
import { messageOf } from '../../core/errors.js'
import { fullName, type Repo } from '../../core/item.js'
import type { Log } from '../../core/log.js'
import type { Announcement, Store } from '../../core/store.js'
import { loadConfig } from '../../engine/config.js'
import { type SweepReport, sweep } from '../../features/lifecycle/sweep.js'
import { listInstallations, listRepositories } from '../../github/app/installations.js'
import { SHARED_REPO } from '../../github/client/caches.js'
import type { Client } from '../../github/client/connection.js'
import type { Gateway } from '../../github/gateway.js'
import type { Rechecker } from './rechecker.js'

const ROUND = 5 * MINUTE

export interface SchedulerParts {
  /** A client for that installation, or with none for the App itself. */
  readonly clientFor: (installation?: number) => Promise<Client>
  readonly gateway: Gateway
  readonly store: Pick<Store, 'exclusively' | 'recall' | 'remember' | 'listen'>
  /** Shown each repository in every round, and told of each change. */
  readonly rechecker: Pick<Rechecker, 'ifDue' | 'onChange' | 'makeAllDue'>
  readonly clock: Clock
  readonly log: Log
}

/** Sweeps each repository that asks for it, whenever its last sweep is older than `lifecycle.every`. */
export class Scheduler {
  readonly #stopping = new AbortController()
  /** An installation's repositories share a write budget, so they take turns. Installations run side by side. */
  readonly #busy = new Map<number, Promise<void>>()
  /** When to look at a repository again. Reading every config every round would eat the rate limit. */
  readonly #nextLook = new Map<string, number>()
  /** Each installation's repositories, as last listed. */
  readonly #listed = new Map<number, readonly Repo[]>()
  /** Those whose config has changed, and which wait their turn. */
  readonly #changed = new Set<string>()
  /** The installations whose repositories are being rechecked, one after another. */
  readonly #rechecking = new Set<number>()
  #rounds: Promise<void> | undefined

  constructor(private readonly parts: SchedulerParts) {}

  start(): void {
    this.#rounds ??= this.#repeat()
  }

  /** Ends all waits, and lets only the item in hand be finished. A sweep that was cut short runs again at start-up. */
  async stop(): Promise<void> {
    this.#stopping.abort()
    await this.#rounds
    await this.idle()
  }

  /** Resolves when the sweeps under way have ended. */
  async idle(): Promise<void> {
    await Promise.all(this.#busy.values())
  }

  /** Starts the sweeps that are due, and does not wait for them. */
  async round(): Promise<void> {
    const { clientFor, gateway } = this.parts
    const { signal } = this.#stopping
    const installations = new Set(await listInstallations(gateway.connect(await clientFor(), signal)))
    for (const id of this.#listed.keys()) if (!installations.has(id)) this.#listed.delete(id)
    for (const id of installations) {
      if (signal.aborted) continue
      // A sweep can take hours, and checks do not wait for it.
      if (this.#busy.has(id)) {
        this.#recheckInTurn(id)
        continue
      }
      // Listed one after another, so that a large App does not start with a burst of requests.
      await this.#guarded({ installation: id }, async () => {
        const repos = await listRepositories(gateway.connect(await clientFor(id), signal))
        this.#listed.set(id, repos)
        this.#visitInTurn(id, repos)
        this.#recheckInTurn(id)
      })
    }
  }

  async #repeat(): Promise<void> {
    const { signal } = this.#stopping
    await this.#guarded({}, () => this.parts.store.listen((announcement) => this.#hear(announcement)))
    while (!signal.aborted) {
      await this.#guarded({}, () => this.round())
      await this.#guarded({}, () => this.parts.clock.sleep(ROUND, signal))
    }
  }

  #hear(announcement: Announcement | undefined): void {
    // Any config may have changed, so the next round reads them all.
    if (!announcement) {
      this.#nextLook.clear()
      return this.parts.rechecker.makeAllDue()
    }
    const [owner, name] = [announcement.repo.owner.toLowerCase(), announcement.repo.name.toLowerCase()]
    const isAffected = (repo: Repo): boolean =>
      repo.owner.toLowerCase() === owner && (name === SHARED_REPO || repo.name.toLowerCase() === name)
    const { changed, installation } = announcement
    const isShared = name === SHARED_REPO && (changed === 'config' || changed === 'access')
    const recheck = (repo: Repo, id: number): void =>
      void this.#guarded({ repo: fullName(repo) }, () => this.parts.rechecker.onChange(repo, id, changed))
    // Checks cannot wait for a new repository to be listed.
    if (installation && !isShared) recheck(announcement.repo, installation)
    for (const [id, repos] of this.#listed) {
      if (isShared) for (const repo of repos.filter(isAffected)) recheck(repo, id)
      if (changed !== 'config') continue
      const affected = repos.filter((repo) => isAffected(repo) && !this.#changed.has(fullName(repo)))
      for (const repo of affected) this.#changed.add(fullName(repo))
      if (affected.length > 0) this.#visitInTurn(id, affected)
    }
  }

  #recheckInTurn(installation: number): void {
    if (this.#rechecking.has(installation)) return
    this.#rechecking.add(installation)
    void this.#guarded({ installation }, async () => {
      for (const repo of this.#listed.get(installation) ?? []) await this.parts.rechecker.ifDue(repo, installation)
    }).finally(() => this.#rechecking.delete(installation))
  }

  #visitInTurn(installation: number, repos: readonly Repo[]): void {
    const turn: Promise<void> = Promise.resolve(this.#busy.get(installation))
      .then(() => this.#visitAll(installation, repos))
      .finally(() => this.#busy.get(installation) === turn && this.#busy.delete(installation))
    this.#busy.set(installation, turn)
  }

  async #visitAll(installation: number, repos: readonly Repo[]): Promise<void> {
    for (const repo of repos) {
      if (this.#stopping.signal.aborted) return
      await this.#guarded({ repo: fullName(repo) }, () => this.#visit(installation, repo))
    }
  }

  async #visit(installation: number, repo: Repo): Promise<void> {
    const { clientFor, gateway, store, clock, log } = this.parts
    const { signal } = this.#stopping
    const [name, now] = [fullName(repo), clock.now()]
    if (this.#changed.delete(name)) this.#nextLook.delete(name)
    if (now < (this.#nextLook.get(name) ?? now)) return

    const repository = gateway.openInBulk(await clientFor(installation), repo, signal)
    const result = await loadConfig(repository.reader)
    this.#nextLook.set(name, now + MIN_INTERVAL)
    if (!result.isValid) {
      log.warn({ repo: name, problems: result.problems.map(formatProblem) }, 'not swept: the config is invalid')
      return
    }
    const { enabled, every } = result.config.lifecycle
    if (!enabled) return
    // If another replica has the lock, the next round finds out whether it lived to finish.
    this.#nextLook.delete(name)
    // The time is read under the lock, or a replica could repeat a sweep that another has just ended.
    await store.exclusively(`sweep ${name}`, async () => {
      const dueAt = Number((await store.recall(`swept ${name}`)) ?? -Infinity) + every
      if (now < dueAt) {
        this.#nextLook.set(name, Math.min(dueAt, now + MIN_INTERVAL))
        return
      }
      this.#nextLook.set(name, now + MIN_INTERVAL)
      const report = await sweep(repository, {
        loadConfig: () => loadConfig(repository.reader),
        apply: true,
        isScheduled: true,
        signal,
        clock,
        log,
      })
      if (!report.stoppedBy) await store.remember(`swept ${name}`, String(now))
      log[report.failures.length > 0 ? 'warn' : 'info']({ repo: name, ...summaryOf(report) }, 'swept')
    })
  }

  /** No repository's trouble may keep the others from their sweeps, or bring the server down. */
  async #guarded(fields: object, work: () => Promise<void>): Promise<void> {
    try {
      await work()
    } catch (error) {
      if (this.#stopping.signal.aborted) return
      this.parts.log.error({ ...fields, error: messageOf(error) }, 'a scheduled sweep failed')
    }
  }
}

function summaryOf({ scanned, deferred, actions, failures, stoppedBy }: SweepReport): object {
  return { scanned, deferred, actions: actions.map(({ number, action }) => ({ number, action })), failures, stoppedBy }
}
