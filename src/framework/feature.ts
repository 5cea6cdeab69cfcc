import type { ConfigResult } from '../config/parse.js'
import type { Config } from '../config/schema.js'
import type { PastCheck, Target } from '../core/check.js'
import type { GitHubError } from '../core/errors.js'
import type { ItemEvent, MergeGroupEvent } from '../core/event.js'
import type { Comment, Pull } from '../core/item.js'
import type { Plan } from '../core/plan.js'
import type { PullState } from '../core/pull-state.js'
import type { PullChanges, Reader } from '../core/repository.js'
import type { Inspector } from '../policy/check.js'

export const REVIEW_COMMANDS = ['lgtm', 'unlgtm', 'approve', 'unapprove'] as const

/** What a command asks of a feature that runs later in the same run. */
export type FeatureRequest =
  | { readonly kind: 'waive-note' }
  | { readonly kind: 'recheck' }
  | { readonly kind: 'burndown'; readonly milestone: string }
  | { readonly kind: 'cherry-pick'; readonly targets: readonly string[] }
  | { readonly kind: (typeof REVIEW_COMMANDS)[number]; readonly isWriter?: boolean }
  | { readonly kind: 'accept'; readonly reason: string }

/** What a feature may look at while it gathers. Reads made through it are shared by all features of a run. */
export interface RunContext {
  /** Its `changes` take in what the run has done so far, since our own writes raise no event that we act on. */
  readonly event: ItemEvent
  readonly config: Config
  readonly reader: Reader
  readonly inspect: Inspector
  /** The login that Plimsoll runs under. */
  readonly self: string
  readonly now: Date
  /** Whether the event may have run before, and been cut off anywhere. */
  readonly isLate: boolean
  /** The labels that the run has added or removed so far. */
  readonly touchedLabels: readonly string[]
  readonly requests: readonly FeatureRequest[]
  /** The item's labels now, after whatever the run has written. */
  labels(): Promise<readonly string[]>
  /** The pull request as it is now, which may be past the event. */
  pull(): Promise<Pull>
  /** As it was before this run wrote anything to it. */
  pullState(): Promise<PullState>
  changes(): Promise<PullChanges>
  /** The runs of one check on the head, or of all, as they were when this run first asked. */
  pastChecks(name?: string): Promise<PastCheck[]>
  /** As they were before this run wrote any. */
  comments(): Promise<Comment[]>
  /** Calls `gather` at most once a run, so that a command and a feature can share what it finds. */
  once<Facts>(gather: (context: RunContext) => Promise<Facts>): Promise<Facts>
}

/** What there is to go on for a merge group. */
export interface MergeGroupContext extends Pick<RunContext, 'reader' | 'inspect' | 'self'> {
  readonly event: MergeGroupEvent
  readonly target: Target
  /** The pull request that this step of the queue merges, if GitHub names it, then those below it in its stack. */
  readonly pulls: readonly PullState[] | GitHubError
  readonly loaded: ConfigResult
}

export interface Handler {
  readonly name: string
  /** The orders that it carries out. If it fails, whoever gave one is told. */
  readonly serves?: readonly FeatureRequest['kind'][]
  /** Whether anyone whose comment called for it is told that it failed. */
  readonly repliesOnFailure?: boolean
  plan(context: RunContext): Promise<Plan>
}

export function defineHandler<Facts>(definition: {
  readonly name: string
  readonly serves?: Handler['serves']
  /** Resolves with undefined, and with no request, when the event is of no concern. */
  readonly gather: (context: RunContext) => Promise<Facts | undefined>
  readonly decide: (facts: Facts, config: Config, now: Date) => Plan
}): Handler {
  return {
    name: definition.name,
    serves: definition.serves,
    async plan(context) {
      const facts = await definition.gather(context)
      return facts === undefined ? [] : definition.decide(facts, context.config, context.now)
    },
  }
}
