import type { ConfigResult } from '../config/parse.js'
import type { Config } from '../config/schema.js'
import type { BulkRepository } from '../core/backlog.js'
import type { JobTrigger } from '../core/event.js'
import type { Plan } from '../core/plan.js'
import type { ItemRef } from '../core/repository.js'
import type { Failure } from './executor.js'
import type { Host } from './host.js'

/**
 * Timed work on one repository. The server runs it on one replica at a time, whenever its last complete run is older
 * than `every`. The Action stores nothing, and runs it on the workflow's daily schedule.
 */
export interface Job {
  readonly name: string
  /** The time between runs, or false if the config turns the job off. */
  readonly every: (config: Config) => number | false
  /**
   * Makes it urgent. These changes restart it at once, as does the server's own start. It is retried through an outage,
   * and the Action runs it on every schedule and push.
   */
  readonly restartsOn?: (config: Config) => readonly JobTrigger[]
  /** Keeps the Action from running it on a push, whose runs no concurrency group keeps apart. */
  readonly skipsPushes?: boolean
  /** Whether it runs while the config is invalid. */
  readonly runsWithoutConfig?: boolean
  /** Whether the Action runs it though it is turned off, for a preview in the step's summary. */
  readonly hasPreview?: boolean
  /** What the store calls its lock and the time of its last run, where that is not `name`. */
  readonly storedAs?: { readonly lock?: string; readonly lastRun?: string }
  run(context: JobContext): Promise<JobReport>
}

export interface JobHost extends Host {
  /** Its writes give way to commands. */
  readonly repository: BulkRepository
  /** Aborted when the server stops, or restarts the job. */
  readonly signal?: AbortSignal
  /** Set where revisits are queued and waiting costs nothing. The Action has none, and pays for its time. */
  readonly queue?: RevisitQueue
}

export interface JobContext extends JobHost {
  /** As the job started. The defaults, if it is invalid. */
  readonly config: Config
  /** The config as it is now, for a job that takes long or must know what is wrong with it. */
  readonly loadConfig: () => Promise<ConfigResult>
  readonly apply: (item: ItemRef, plan: Plan) => Promise<Failure[]>
}

export interface RevisitQueue {
  /** How fast its workers may write. 0 for no limit. */
  readonly writesPerMinute: number
  /** The numbers of the items with an event that was set aside. */
  setAside(): Promise<number[]>
  /** Lets the job start on the installation's next repository, once all that is left here is slow. */
  yieldTurn(): void
}

export interface JobReport {
  /** The server tries again within the hour. */
  readonly isIncomplete?: boolean
  /** For the Action's `result`. */
  readonly result?: object
  /** Markdown, for the step's summary. */
  readonly summary?: string
  /** Plain text, a line each. Any of them fails the step. */
  readonly problems?: readonly string[]
}
