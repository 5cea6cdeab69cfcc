import { lifecycleFor } from '../../config/lifecycle.js'
import type { ConfigResult } from '../../config/parse.js'
import type { ConfigProblem } from '../../config/problems.js'
import type { Config } from '../../config/schema.js'
import type { Access, BulkRepository, OpenItem } from '../../core/backlog.js'
import type { Clock } from '../../core/clock.js'
import { GitHubError, OutdatedError, UsageError } from '../../core/errors.js'
import { fullName } from '../../core/item.js'
import type { Log } from '../../core/log.js'
import { type Effect, type Plan, writesIn } from '../../core/plan.js'
import { Executor, type ExecutorOptions } from '../../framework/executor.js'
import { type Due, decide, type SweepAction } from './decide.js'
import { gather } from './gather.js'

/** How many items are read again together before they are warned or revived. A close has a read of its own. */
const BATCH = 10
/** How often to start over with an item whose writes keep being held up. */
const MAX_ATTEMPTS = 4

export interface SweepOptions {
  readonly apply: boolean
  /** Asked again as the work goes on. */
  readonly loadConfig: () => Promise<ConfigResult>
  /** In place of the config's. 0 lifts it. */
  readonly limit?: number
  /** A scheduled sweep goes on only while `enabled` is set, and leaves out a kind of item for which it is not. */
  readonly isScheduled?: boolean
  /** Once it is aborted, the sweep rejects before it turns to another item. */
  readonly signal?: AbortSignal
  /** Judges the items as they would stand then. For a preview only. */
  readonly asOf?: Date
  readonly onProgress?: (progress: Progress) => void
  readonly onEffect?: ExecutorOptions['onEffect']
  readonly clock: Clock
  readonly log: Log
}

export interface Progress {
  readonly phase: 'reading' | 'writing'
  readonly done: number
  readonly total: number
}

export interface SweptItem {
  readonly number: number
  readonly title: string
  readonly action: SweepAction
  readonly reason: string
}

export interface SweepReport {
  readonly applied: boolean
  scanned: number
  /** The items that were due, and that the limit or an early stop put off. */
  deferred: number
  /** What was done, or in a preview what would be. */
  readonly actions: SweptItem[]
  readonly failures: { readonly number: number; readonly message: string }[]
  /** Why some open items were not listed. The rest were swept. */
  listingError?: GitHubError
  /** Set when the sweep did not start, or did not finish. */
  stoppedBy?: 'archived' | 'disabled' | 'rate-limit' | { readonly problems: readonly ConfigProblem[] }
}

/** All that is kept of a due item while the rest are listed. */
interface Candidate extends SweptItem {
  readonly dueAt: number
  readonly writes: number
  tries: number
}

/** Lists first and writes afterwards, so that the limit goes to the items that have waited longest. */
export function sweep(repository: BulkRepository, options: SweepOptions): Promise<SweepReport> {
  return new Sweep(repository, options).run()
}

class Sweep {
  readonly #report: SweepReport
  /** The items that count against the limit. One that failed does only if something may have been written. */
  #aged = 0
  #toWrite = 0

  constructor(
    private readonly repository: BulkRepository,
    private readonly options: SweepOptions,
  ) {
    this.#report = { applied: options.apply, scanned: 0, deferred: 0, actions: [], failures: [] }
  }

  async run(): Promise<SweepReport> {
    const config = await this.#config()
    if (!config) return this.#report
    const access = await this.repository.backlog.access()
    if (access.isArchived) return { ...this.#report, stoppedBy: 'archived' }
    if (access.isBelowTriage && this.options.apply) {
      throw new UsageError(`this token may not label items in ${fullName(this.repository.repo)}: a sweep needs triage`)
    }

    const due = await this.#findDue(config, access)
    const revivals = due.filter(({ action }) => action === 'revive')
    const queue = due.filter(({ action }) => action !== 'revive')
    const limit = (this.options.limit ?? config.lifecycle.limit) || Infinity
    if (this.#report.stoppedBy) return this.#report
    this.#toWrite = revivals.length + Math.min(queue.length, limit)
    await this.#carryOut(revivals)
    // An item that turns out to have changed leaves its place to the next in line.
    while (queue.length > 0 && this.#aged < limit && !this.#report.stoppedBy) {
      await this.#carryOut(queue.splice(0, limit - this.#aged))
    }
    return { ...this.#report, deferred: this.#report.deferred + queue.length }
  }

  /** Asked again before every batch: a paced sweep can take hours, and a change of mind must not wait for its end. */
  async #config(): Promise<Config | undefined> {
    const result = await this.options.loadConfig()
    if (!result.isValid) this.#report.stoppedBy = { problems: result.problems }
    else if (this.options.isScheduled && !result.config.lifecycle.enabled) this.#report.stoppedBy = 'disabled'
    else return result.config
    return undefined
  }

  async #findDue(config: Config, access: Access): Promise<Candidate[]> {
    const candidates: Candidate[] = []
    for await (const item of this.#openItems(access)) {
      if (!(await this.#mayGoOn())) break
      this.#report.scanned++
      this.options.onProgress?.({ phase: 'reading', done: this.#report.scanned, total: access.openItems })
      const due = await this.#judge(item, config)
      if (!due) continue
      const { plan, ...step } = due
      candidates.push({ ...step, number: item.number, title: item.title, writes: writesIn(plan), tries: 0 })
    }
    return candidates.sort((a, b) => a.dueAt - b.dueAt || a.number - b.number)
  }

  async *#openItems(access: Access): AsyncIterable<OpenItem> {
    try {
      yield* this.repository.backlog.openItems(access)
    } catch (error) {
      if (!(error instanceof GitHubError) || this.#report.scanned === 0) throw error
      this.#report.listingError = error
    }
  }

  async #judge(item: OpenItem, config: Config): Promise<Due | undefined> {
    this.options.signal?.throwIfAborted()
    if (this.options.isScheduled && !lifecycleFor(config, item.isPull).enabled) return undefined
    const now = this.options.asOf ?? new Date(this.options.clock.now())
    const facts = await gather(item, config, this.repository, now).catch((error: unknown) => this.#fail([item], error))
    const decision = facts ? decide(facts, config, now) : undefined
    return decision?.action ? decision : undefined
  }

  async #carryOut(candidates: readonly Candidate[]): Promise<void> {
    if (!this.options.apply) {
      for (const candidate of candidates) this.#record(candidate, candidate)
      return
    }
    const closes = candidates.filter(({ action }) => action === 'close')
    const others = candidates.filter(({ action }) => action !== 'close')
    await this.#inBatches(others, BATCH)
    await this.#inBatches(closes, 1)
  }

  /** Waits for the pacer, then reads, then writes: in that order, so that no write rests on an old read. */
  async #inBatches(queue: Candidate[], size: number): Promise<void> {
    while (queue.length > 0 && (await this.#mayGoOn())) {
      this.options.signal?.throwIfAborted()
      let room = await this.repository.reserveWrites(queue.slice(0, size).reduce((sum, { writes }) => sum + writes, 0))
      const config = await this.#config()
      if (!config) break
      const fitting = queue.slice(0, size).filter(({ writes }) => (room -= writes) >= 0)
      const batch = queue.splice(0, Math.max(fitting.length, 1))
      queue.unshift(...(await this.#write(batch, config)))
      const { actions, failures } = this.#report
      this.options.onProgress?.({ phase: 'writing', done: actions.length + failures.length, total: this.#toWrite })
    }
    this.#report.deferred += queue.filter(({ action }) => action !== 'revive').length
  }

  async #mayGoOn(): Promise<boolean> {
    if (!this.#report.stoppedBy && !(await this.repository.hasRateLimitToSpare())) this.#report.stoppedBy = 'rate-limit'
    return !this.#report.stoppedBy
  }

  /** Resolves with the items to start over with. */
  async #write(batch: readonly Candidate[], config: Config): Promise<readonly Candidate[]> {
    const numbers = batch.map(({ number }) => number)
    const items = await this.repository.backlog.reread(numbers).catch((error: unknown) => this.#fail(batch, error))
    for (const [index, candidate] of batch.entries()) {
      const item = items?.find(({ number }) => number === candidate.number)
      const due = item && (await this.#judge(item, config))
      if (!item || !due || (due.action !== candidate.action && due.action !== 'revive')) continue

      const executor = new Executor(this.repository, item, config.labelNames, this.options)
      const failure = await applyInTurn(executor, due.plan)
      if (failure?.error instanceof OutdatedError && ++candidate.tries < MAX_ATTEMPTS) return batch.slice(index)
      if (failure) {
        this.#fail([item], failure.error)
        // Items that GitHub always refuses stay first in line, and would hold the limit for ever.
        if (due.action !== 'revive' && failure.mayHaveWritten) this.#aged++
      } else {
        this.#record(item, due.action === candidate.action && candidate.tries > 0 ? candidate : due)
      }
    }
    return []
  }

  #record({ number, title }: OpenItem | Candidate, { action, reason }: Due | Candidate): void {
    this.#report.actions.push({ number, title, action, reason })
    if (action !== 'revive') this.#aged++
  }

  #fail(items: readonly { readonly number: number }[], error: unknown): undefined {
    if (!(error instanceof GitHubError)) throw error
    this.#report.failures.push(...items.map(({ number }) => ({ number, message: error.message })))
    return undefined
  }
}

/** Stops at the first effect that fails. */
async function applyInTurn(
  executor: Executor,
  plan: Plan,
): Promise<{ readonly error: GitHubError; readonly mayHaveWritten: boolean } | undefined> {
  for (const [index, effect] of flatten(plan).entries()) {
    const [failure] = await executor.apply([effect])
    if (failure) return { error: failure.error, mayHaveWritten: index > 0 || failure.error.isTransient }
  }
  return undefined
}

function flatten(plan: Plan): Effect[] {
  return plan.flatMap((effect) => (effect.kind === 'sequence' ? flatten(effect.effects) : [effect]))
}
