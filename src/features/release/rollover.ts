import type { ConfigResult } from '../../config/parse.js'
import type { ConfigProblem } from '../../config/problems.js'
import type { Config } from '../../config/schema.js'
import type { BulkRepository } from '../../core/backlog.js'
import { MERGE_GATE } from '../../core/check.js'
import { GitHubError, ifRefused, OutdatedError, UsageError } from '../../core/errors.js'
import { fullName, type Item, type Milestone } from '../../core/item.js'
import type { MilestoneDescriptions } from '../../core/rollover-record.js'
import { rolloversIn, withRollovers } from '../../core/rollover-record.js'
import { Executor, type ExecutorOptions } from '../../framework/executor.js'
import { mayPass } from '../gate/requirements.js'
import { isPerson } from '../lifecycle/ageing.js'
import { decideRollover, hasFreeze, noticeOfMove } from './rollover-decisions.js'

/** How often to start over with an item whose write keeps being held up. */
const TRIES = 4

export interface RolloverOptions extends ExecutorOptions {
  readonly from: Milestone
  readonly to: Milestone
  readonly descriptions: MilestoneDescriptions
  readonly includeBlockers: boolean
  readonly apply: boolean
  /** Asked again as the work goes on. */
  readonly loadConfig: () => Promise<ConfigResult>
  readonly onProgress?: (progress: { readonly done: number; readonly total: number }) => void
}

export type RolloverItem = Pick<Item, 'number' | 'title'>

export interface RolloverReport {
  readonly applied: boolean
  readonly from: string
  readonly to: string
  /** Or, in a preview, to be moved. */
  readonly moved: RolloverItem[]
  /** Those that stay where they are. */
  readonly blockers: RolloverItem[]
  /** Closed, or taken out of the milestone, while they waited their turn. */
  readonly skipped: (RolloverItem & { readonly reason: 'closed' | 'left' })[]
  readonly failed: (RolloverItem & { readonly error: string })[]
  /** The items that an early stop put off. */
  deferred: number
  stoppedBy?: 'rate-limit' | { readonly problems: readonly ConfigProblem[] }
}

/** Lists first and writes afterwards, since each move shifts the list. A new run finds what is left. */
export function rollover(repository: BulkRepository, options: RolloverOptions): Promise<RolloverReport> {
  return new Rollover(repository, options).run()
}

class Rollover {
  readonly #report: RolloverReport
  /** The items whose move would pass for a person's activity, as nothing records it. */
  #unrecorded = new Set<number>()

  constructor(
    private readonly repository: BulkRepository,
    private readonly options: RolloverOptions,
  ) {
    const heading = { applied: options.apply, from: options.from.title, to: options.to.title }
    this.#report = { ...heading, moved: [], blockers: [], skipped: [], failed: [], deferred: 0 }
  }

  async run(): Promise<RolloverReport> {
    const { from, apply, onProgress } = this.options
    const config = await this.#config()
    if (!config) return this.#report
    if (apply) await this.#checkAccess()

    const items = await this.repository.backlog.openItemsIn(from)
    const queue = items.filter((item) => this.#isToMove(item, item, config))
    if (!apply) return { ...this.#report, moved: queue.map(entryOf) }

    if (this.options.revisit && hasFreeze(config)) await this.#mendGates(config)
    if (queue.length > 0) await this.#record(queue, config)
    for (const [done, item] of queue.entries()) {
      onProgress?.({ done, total: queue.length })
      await this.#move(item).catch((error: unknown) => {
        if (!(error instanceof GitHubError)) throw error
        this.#report.failed.push({ ...entryOf(item), error: error.message })
      })
      if (this.#report.stoppedBy) return { ...this.#report, deferred: queue.length - done }
    }
    return this.#report
  }

  async #checkAccess(): Promise<void> {
    const { isArchived, isBelowTriage } = await this.repository.backlog.access()
    const name = fullName(this.repository.repo)
    if (isArchived) throw new UsageError(`${name} is archived, so nothing in it can be moved`)
    if (isBelowTriage) throw new UsageError(`this token may not set milestones in ${name}: a rollover needs triage`)
  }

  /** Before the first move, whose webhook would otherwise revive a stale item. */
  async #record(queue: readonly Item[], config: Config): Promise<void> {
    const { from, to, descriptions } = this.options
    const found = await descriptions.read(from, to)
    const items = new Set(queue.map(({ number }) => number))
    // A sweep sees only the milestone that an item is in now, so its earlier rollovers go along with it.
    const earlier = rolloversIn(found.from).map((old) => ({ ...old, items: old.items.filter((n) => items.has(n)) }))
    const own = isPerson(found.viewer, config) ? [{ from: from.title, to: to.title, items: [...items] }] : []
    const description = withRollovers(found.to, [...earlier, ...own])
    if (description === found.to) return
    const isWritten = await descriptions.write(to, description).then(() => true, ifRefused(false))
    if (!isWritten && own.length > 0) this.#unrecorded = items
  }

  /** Asked again before every move: a paced run can take hours, in which a label may come to block. */
  async #config(): Promise<Config | undefined> {
    const result = await this.options.loadConfig()
    if (result.isValid) return result.config
    this.#report.stoppedBy = { problems: result.problems }
    return undefined
  }

  /** Records why, if it is not. */
  #isToMove(listed: Item, current: Item | undefined, config: Config): boolean {
    const decision = decideRollover(current, config, this.options.includeBlockers)
    if (decision === 'blocker') this.#report.blockers.push(entryOf(listed))
    else if (decision !== 'move') this.#report.skipped.push({ ...entryOf(listed), reason: decision })
    return decision === 'move'
  }

  /** Waits for the pacer, then reads, then writes: in that order, so that no write rests on an old read. */
  async #move(item: Item, tries = 1): Promise<void> {
    const { repository, options } = this
    if (!(await this.#mayGoOn())) return
    await repository.reserveWrites(1)
    const config = await this.#config()
    const current = config && (await repository.backlog.itemIfIn(item.number, options.from))
    if (!config || !this.#isToMove(item, current, config)) return

    const executor = new Executor(repository, item, config.labelNames, options)
    const { from, to } = options
    const notice = this.#unrecorded.has(item.number) ? noticeOfMove(current ?? item, from.title, to.title, config) : []
    // An item that takes no comment, such as a locked one, still moves.
    if ((await executor.apply(notice)).length === 0) this.#unrecorded.delete(item.number)
    const [refused] = await executor.apply([{ kind: 'milestone', milestone: to }])
    if (refused?.error instanceof OutdatedError && tries < TRIES) return this.#move(item, tries + 1)
    if (refused) throw refused.error
    this.#report.moved.push(entryOf(item))

    if (item.isPull && hasFreeze(config)) await this.#updateGate(item, config)
  }

  /** An earlier run may have been cut off between a move and its gate. */
  async #mendGates(config: Config): Promise<void> {
    const outdated: RolloverItem[] = []
    for await (const { pull, checks } of this.repository.backlog.openPulls({ withPosts: false })) {
      const passes = checks.findLast(({ name }) => name === MERGE_GATE)?.conclusion === 'success'
      if (pull.milestone === this.options.to.title && passes !== mayPass(pull, config)) outdated.push(entryOf(pull))
    }
    for (const pull of outdated) {
      if (await this.#mayGoOn()) await this.#updateGate(pull, config)
    }
  }

  async #updateGate(pull: RolloverItem, { labelNames }: Config): Promise<void> {
    const { number } = pull
    const executor = new Executor(this.repository, { number, isPull: true }, labelNames, this.options)
    const [refused] = await executor.apply([{ kind: 'revisit', number, check: MERGE_GATE }])
    if (!refused) return
    const error = `it was moved, but its merge gate was not updated: ${refused.error.message}`
    this.#report.failed.push({ ...entryOf(pull), error })
  }

  async #mayGoOn(): Promise<boolean> {
    if (!(await this.repository.hasRateLimitToSpare())) this.#report.stoppedBy = 'rate-limit'
    return !this.#report.stoppedBy
  }
}

function entryOf({ number, title }: RolloverItem): RolloverItem {
  return { number, title }
}
