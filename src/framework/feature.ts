import type { Config } from '../config/schema.js'
import type { EventAction, ItemEvent } from '../core/event.js'
import type { Plan, Revisit } from '../core/plan.js'
import type { ItemRef } from '../core/repository.js'
import type { Command, FeatureRequest, MergeGroupContext, RepoContext, RunContext } from './context.js'
import type { Executor } from './executor.js'
import type { Job } from './job.js'

/** All that the rest of the program knows of a feature. Its folder's `index.ts` exports one, and the registry lists it. */
export interface Feature {
  readonly commands?: readonly Command[]
  /** The commands that a repository's config adds. */
  readonly commandsFor?: (config: Config) => readonly Command[]
  readonly handlers?: readonly Handler[]
  readonly jobs?: readonly Job[]
  /** A check that branch protection may require must answer a merge queue too, or the queue waits for ever. */
  readonly mergeGroup?: (context: MergeGroupContext) => Promise<Plan>
  /** The pull requests to run now that a check has finished on that commit. */
  readonly checksFinished?: (headSha: string, context: RepoContext) => Promise<readonly Revisit[]>
}

/** Our own writes raise no event, so within a run each stage must see what the one before it wrote. */
export const HANDLER_STAGES = ['labels', 'checks', 'last', 'merge'] as const

interface Subscription {
  /** As in "The NAME update did not go through". */
  readonly name: string
  /** The events that it wants. The server stores no other, and the Action ends at once. */
  readonly on: readonly EventAction[]
  /** Narrows `on`. It sees only the payload, since the config has not been read yet. */
  readonly when?: (event: ItemEvent) => boolean
  /** Whether it is also called in any other run, to follow what the commands and earlier handlers did. */
  readonly followsWrites?: boolean
  /** `last` unless set, which only the merge comes after. Within a stage, handlers run in the registry's order. */
  readonly stage?: (typeof HANDLER_STAGES)[number]
  /** The commands' requests that it carries out. If it fails, whoever gave the command is told. */
  readonly serves?: readonly FeatureRequest['kind'][]
  /** Whether a commenter is told of its failure though they made no such request. */
  readonly repliesOnFailure?: boolean
  /** A check that rests on its work. A recheck of that check alone calls no other handler. */
  readonly feeds?: string
  /** Whether it is called in a recheck of one check that it does not feed. */
  readonly followsRechecks?: boolean
  /** Whether it is called while the config is invalid. */
  readonly runsWithoutConfig?: boolean
}

export interface Writes {
  /** For the event's own item. */
  readonly executor: Executor
  executorFor(item: ItemRef): Executor
}

export interface Handled {
  readonly plan?: Plan
  readonly replyLines?: readonly string[]
  /** The run then goes on as if someone else had merged the pull request. */
  readonly hasMerged?: boolean
}

export interface Handler extends Subscription {
  /** `plan` is applied afterwards. One whose reply depends on how its effects came out applies them through `writes`. */
  handle(context: RunContext, writes: Writes): Promise<Handled>
}

interface Steps<Facts> {
  /** Resolves with undefined, and with no request, when there is nothing to do. */
  readonly gather: (context: RunContext) => Promise<Facts | undefined>
  readonly decide: (facts: Facts, config: Config, now: Date) => Plan
}

export function defineHandler<Facts>({ gather, decide, ...subscription }: Subscription & Steps<Facts>): Handler {
  return {
    ...subscription,
    async handle(context) {
      const facts = await gather(context)
      return { plan: facts === undefined ? [] : decide(facts, context.config, context.now) }
    },
  }
}

export function isSubscribed({ on, when }: Handler, event: ItemEvent): boolean {
  return event.changes.some((action) => on.includes(action)) && (when?.(event) ?? true)
}

export const isOnPull = ({ item }: ItemEvent): boolean => item.isPull
