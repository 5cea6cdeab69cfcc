import pLimit, { type LimitFunction } from 'p-limit'
import type { ConfigResult } from '../../config/parse.js'
import { formatProblem } from '../../config/problems.js'
import { type Clock, HOUR, MINUTE, SECOND } from '../../core/clock.js'
import { GitHubError, messageOf } from '../../core/errors.js'
import { type JobTrigger, REPO_CHANGES } from '../../core/event.js'
import { fullName, type Repo } from '../../core/item.js'
import type { Log } from '../../core/log.js'
import type { Announcement, Store } from '../../core/store.js'
import { loadConfig } from '../../engine/config.js'
import { intervalOf, runJob } from '../../engine/jobs.js'
import type { Job, JobHost } from '../../framework/job.js'
import { listInstallations, listRepositories } from '../../github/app/installations.js'
import { SHARED_REPO } from '../../github/client/caches.js'
import type { Client } from '../../github/client/connection.js'
import type { Gateway } from '../../github/gateway.js'
import type { Inspector } from '../../policy/report.js'
import type { QueueRevisit } from './app.js'

const ROUND = 5 * MINUTE
const LOCK_RETRY = 10 * SECOND

/** A job for the App as a whole, which has no config and so belongs to no feature. */
export interface AppJob extends Pick<Job, 'name'> {
  readonly every: number
  run(): Promise<void>
  onFailure(): void
}

export interface SchedulerParts {
  readonly jobs: readonly Job[]
  /** A client for that installation, or with none for the App itself. */
  readonly clientFor: (installation?: number) => Promise<Client>
  readonly gateway: Gateway
  readonly store: Pick<Store, 'exclusively' | 'recall' | 'remember' | 'listen' | 'listSetAside'>
  readonly self: () => Promise<string>
  readonly revisit: QueueRevisit
  /** Without it, the rules run on the calling thread. */
  readonly inspectorFor?: (owner: string) => Inspector
  readonly writesPerMinute: number
  readonly clock: Clock
  readonly log: Log
}

/** One job on one repository. */
interface Task {
  readonly job: Job
  readonly repo: Repo
  readonly installation: number
  /** When to look at it again. Reading every config every round would eat the rate limit. */
  dueAt: number
  /** Whether the config may have changed since it last started. */
  isStale?: boolean
  isQueued?: boolean
  /** Under the config that it last saw, so that most changes cost no request. */
  restartsOn?: readonly JobTrigger[]
  running?: { readonly abort: AbortController; readonly done: Promise<void> }
}

/** Decides when the server's jobs run, and on which replica. */
export class Scheduler {
  readonly #stopping = new AbortController()
  readonly signal = this.#stopping.signal
  /** Each installation's repositories, as last listed. */
  readonly #listed = new Map<number, readonly Repo[]>()
  readonly #tasks = new Map<string, Task>()
  /** An installation's repositories share a write budget, so they take turns at a job. All else runs side by side. */
  readonly #turns = new Map<string, LimitFunction>()
  readonly #unfinished = new Set<Promise<void>>()
  #loops: Promise<unknown> | undefined

  constructor(private readonly parts: SchedulerParts) {}

  start(appJobs: readonly AppJob[] = []): void {
    const listening = this.#guarded({}, () =>
      this.parts.store.listen((announcement) => this.onAnnouncement(announcement)),
    )
    this.#loops = Promise.all([
      listening.then(() => this.#repeat(ROUND, () => this.#guarded({}, () => this.round()))),
      ...appJobs.map((job) => this.#repeat(job.every, () => this.runAppJob(job))),
    ])
  }

  /** Ends all waits, and lets only the item in hand be finished. A job that was cut short runs again at start-up. */
  async stop(): Promise<void> {
    this.#stopping.abort()
    for (const { running } of this.#tasks.values()) running?.abort.abort()
    await this.#loops
    await this.idle()
  }

  /** Resolves when the jobs under way, and those that wait their turn, have ended. */
  async idle(): Promise<void> {
    while (this.#unfinished.size > 0) await Promise.all(this.#unfinished)
  }

  /** Starts the repositories' jobs that are due, and does not wait for them. */
  async round(): Promise<void> {
    const { jobs, clientFor, gateway } = this.parts
    const installations = new Set(await listInstallations(gateway.connect(await clientFor(), this.signal)))
    for (const id of this.#listed.keys()) if (!installations.has(id)) this.#listed.delete(id)
    // One after another, so that a large App does not start with a burst of requests.
    for (const installation of installations) {
      await this.#guarded({ installation }, async () => {
        const repos = await listRepositories(gateway.connect(await clientFor(installation), this.signal))
        this.#listed.set(installation, repos)
        for (const job of jobs) for (const repo of repos) this.#queueIfDue(this.#task(job, repo, installation))
      })
    }
  }

  runAppJob(job: AppJob): Promise<void> {
    return this.#guarded({ job: job.name }, () =>
      this.parts.store
        .exclusively(job.name, () => job.run())
        .catch((error: unknown) => {
          if (!this.signal.aborted) job.onFailure()
          throw error
        }),
    )
  }

  async #repeat(every: number, work: () => Promise<void>): Promise<void> {
    while (!this.signal.aborted) {
      await work()
      await this.#guarded({}, () => this.parts.clock.sleep(every, this.signal))
    }
  }

  /** With none, some may have been missed, so the next round reads every config. */
  onAnnouncement(announcement: Announcement | undefined): void {
    if (!announcement) {
      for (const task of this.#tasks.values()) Object.assign(task, { isStale: true, restartsOn: undefined })
      return
    }
    const { repo, changed, installation } = announcement
    const isShared = repo.name.toLowerCase() === SHARED_REPO && (changed === 'config' || changed === 'access')
    const children = changed === 'config' ? this.parts.gateway.caches.childrenOf(repo) : undefined
    const isAffected = (other: Repo): boolean =>
      children?.has(keyOf(other)) || keyOf(isShared ? { ...other, name: repo.name } : other) === keyOf(repo)
    const listed = [...this.#listed].flatMap(([id, repos]) => repos.filter(isAffected).map((each) => ({ each, id })))
    for (const job of this.parts.jobs) {
      // Checks cannot wait for a new repository to be listed.
      const affected =
        job.restartsOn && installation && !isShared
          ? [{ each: repo, id: installation }, ...listed.filter(({ each }) => keyOf(each) !== keyOf(repo))]
          : listed
      for (const task of affected.map(({ each, id }) => this.#task(job, each, id))) {
        if (job.restartsOn) void this.#inBackground(task, () => this.#restartIfAffected(task, changed))
        else if (changed === 'config') this.#queueIfDue(Object.assign(task, { isStale: true }))
      }
    }
    const known = new Set(listed.map(({ each }) => keyOf(each)))
    if (!isShared) known.add(keyOf(repo))
    const mayHaveNewChildren = children && (isShared || [...children].some((child) => !known.has(child)))
    if (installation && mayHaveNewChildren)
      this.#restartUnlisted(installation, (other) => isAffected(other) && !known.has(keyOf(other)))
  }

  /** Nor can they wait for a parent's new children to be listed. */
  #restartUnlisted(installation: number, isWanted: (repo: Repo) => boolean): void {
    const { jobs, clientFor, gateway } = this.parts
    const done = this.#guarded({ installation }, async () => {
      const repos = await listRepositories(gateway.connect(await clientFor(installation), this.signal))
      for (const job of jobs.filter(({ restartsOn }) => restartsOn)) {
        for (const task of repos.filter(isWanted).map((repo) => this.#task(job, repo, installation)))
          void this.#inBackground(task, () => this.#start(task))
      }
    }).finally(() => this.#unfinished.delete(done))
    this.#unfinished.add(done)
  }

  async #restartIfAffected(task: Task, changed: JobTrigger): Promise<void> {
    const { clientFor, gateway } = this.parts
    if (changed !== 'config' && !task.restartsOn) {
      const { reader } = gateway.openInBulk(await clientFor(task.installation), task.repo, this.signal)
      if (!restartsOn(task.job, await loadConfig(reader)).includes(changed)) return
    }
    if (changed === 'config' || (task.restartsOn?.includes(changed) ?? true)) await this.#start(task)
  }

  #task(job: Job, repo: Repo, installation: number): Task {
    const key = `${job.name} ${installation} ${keyOf(repo)}`
    const task = this.#tasks.get(key) ?? { job, repo, installation, dueAt: 0 }
    this.#tasks.set(key, task)
    return task
  }

  #queueIfDue(task: Task): void {
    const isDue = (): boolean => task.isStale === true || this.parts.clock.now() >= task.dueAt
    if (task.isQueued || !isDue()) return
    const key = `${task.job.name} ${task.installation}`
    const inTurn = this.#turns.get(key) ?? pLimit(1)
    this.#turns.set(key, inTurn)
    task.isQueued = true
    void this.#inBackground(task, () =>
      inTurn(async () => {
        task.isQueued = false
        if (isDue() && !task.running) await this.#start(task)
      }),
    )
  }

  /** Cuts short the run under way, whose inputs are gone. Resolves when the new one ends or yields its turn. */
  async #start(task: Task): Promise<void> {
    this.signal.throwIfAborted()
    const [previous, abort] = [task.running, new AbortController()]
    previous?.abort.abort()
    Object.assign(task, { isStale: false, restartsOn: REPO_CHANGES })
    await new Promise<void>((yieldTurn) => {
      const work = async (): Promise<void> => {
        await previous?.done
        await this.#runWithRetries(task, abort.signal, yieldTurn)
      }
      const done = this.#inBackground(task, work, abort.signal).finally(() => {
        if (task.running?.abort === abort) task.running = undefined
        yieldTurn()
      })
      task.running = { abort, done }
    })
  }

  /** Only an urgent job is retried here. Any other waits for a later round. */
  async #runWithRetries(task: Task, signal: AbortSignal, yieldTurn: () => void): Promise<void> {
    for (;;) {
      signal.throwIfAborted()
      // The replica that has the lock may stop before it is done, as in a rolling restart.
      let wait = LOCK_RETRY
      try {
        if ((await this.#run(task, signal, yieldTurn)) === 'done' || !task.job.restartsOn) return
      } catch (error) {
        if (!(task.job.restartsOn && error instanceof GitHubError && error.isTransient)) throw error
        wait = MINUTE
      }
      yieldTurn()
      await this.parts.clock.sleep(wait, signal)
    }
  }

  async #run(task: Task, signal: AbortSignal, yieldTurn: () => void): Promise<'done' | 'locked'> {
    const { store, clock, log } = this.parts
    const { job, repo } = task
    const now = clock.now()
    const host = await this.#hostFor(task, signal, yieldTurn)
    const loaded = await loadConfig(host.repository.reader)
    signal.throwIfAborted()
    task.restartsOn = restartsOn(job, loaded)
    const every = intervalOf(job, loaded)
    task.dueAt = every === false ? now + HOUR : 0
    if (every === false) {
      const problems = loaded.isValid ? undefined : loaded.problems.map(formatProblem)
      if (problems)
        log.warn({ job: job.name, repo: fullName(repo), problems }, 'a job was skipped: the config is invalid')
      return 'done'
    }

    let outcome: 'done' | 'locked' = 'locked'
    const { lock = job.name, lastRun = job.name } = job.storedAs ?? {}
    const key = `${lastRun} ${fullName(repo)}`
    await store.exclusively(`${lock} ${fullName(repo)}`, async () => {
      outcome = 'done'
      // Read under the lock, or a replica could repeat a run that another has just ended.
      const dueAt = job.restartsOn ? now : Number((await store.recall(key)) ?? -Infinity) + every
      task.dueAt = Math.min(now < dueAt ? dueAt : now + every, now + HOUR)
      if (now < dueAt) return
      const { isIncomplete } = await runJob(job, loaded, host)
      if (!isIncomplete && !job.restartsOn) await store.remember(key, String(now))
    })
    return outcome
  }

  async #hostFor({ repo, installation }: Task, signal: AbortSignal, yieldTurn: () => void): Promise<JobHost> {
    const { clientFor, gateway, store, self, revisit, writesPerMinute, clock, log } = this.parts
    const setAside = async (): Promise<number[]> =>
      (await store.listSetAside()).flatMap(({ orderingKey }) => {
        const [name, number] = orderingKey.toLowerCase().split('#')
        return name === keyOf(repo) && number ? [Number(number)] : []
      })
    return {
      repository: gateway.openInBulk(await clientFor(installation), repo, signal),
      self: await self(),
      tokenKind: 'app',
      inspect: this.parts.inspectorFor?.(repo.owner),
      clock,
      log,
      signal,
      queue: { writesPerMinute, setAside, yieldTurn },
      revisit: (what) => revisit(what, repo, installation),
    }
  }

  /** No repository's trouble may keep the others from their jobs, or bring the server down. */
  async #guarded(fields: object, work: () => Promise<void>, signal = this.signal): Promise<void> {
    try {
      if (!signal.aborted) await work()
    } catch (error) {
      if (!signal.aborted) this.parts.log.error({ ...fields, error: messageOf(error) }, 'a job failed')
    }
  }

  /** Work that only `idle` need wait for. */
  #inBackground({ job, repo }: Task, work: () => Promise<void>, signal?: AbortSignal): Promise<void> {
    const done = this.#guarded({ job: job.name, repo: fullName(repo) }, work, signal)
    this.#unfinished.add(done)
    return done.finally(() => this.#unfinished.delete(done))
  }
}

function restartsOn(job: Job, loaded: ConfigResult): readonly JobTrigger[] {
  return loaded.isValid ? (job.restartsOn?.(loaded.config) ?? []) : REPO_CHANGES
}

const keyOf = (repo: Repo): string => fullName(repo).toLowerCase()
