import type { Actor, TokenKind } from '../core/actor.js'
import type { Clock } from '../core/clock.js'
import type { OwnJob } from '../core/merge.js'
import type { Repository } from '../core/repository.js'
import type { Inspector } from '../policy/report.js'
import type { ExecutorOptions } from './executor.js'

/** What the server or the Action gives the engine for one event or job, and so what it can do. */
export interface Host extends ExecutorOptions {
  readonly repository: Repository
  /** The login that Plimsoll runs under. */
  readonly self: string
  readonly tokenKind: TokenKind
  readonly clock: Clock
  readonly revisit: NonNullable<ExecutorOptions['revisit']>
  /** Runs the compatibility rules. Without it they run on this thread. */
  readonly inspect?: Inspector
  /** Set in the Action, whose own job shows among a pull request's checks. */
  readonly ownJob?: OwnJob
  /** Whether the event may have run before, or have been overtaken. */
  readonly isLate?: boolean
  /** Told of a change to the config that a run has come upon. */
  readonly onConfigChange?: () => Promise<void>
  /** Counts a reply to the actor, and says whether it is within their allowance. */
  readonly mayReplyTo?: (actor: Actor) => boolean
}
