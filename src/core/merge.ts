import type { CheckSubject } from './check.js'
import type { Comment, Pull } from './item.js'

export const MERGE_METHODS = ['merge', 'squash', 'rebase'] as const

/** As a revisit's `check`, it asks only whether the pull request can merge now. No check run has this name. */
export const MERGING = 'merge'

/** One run of an Actions workflow. A re-run keeps its id. */
export interface WorkflowRun {
  readonly id: number
  readonly workflow: string
  readonly event: string
}

/** A check run or a commit status. */
export interface CheckResult {
  readonly name: string
  /** `neutral` and `skipped` pass, as they do in branch protection. */
  readonly state: 'running' | 'failed' | 'success' | 'neutral' | 'skipped'
  /** Undefined for a status, of which GitHub shows only the newest. */
  readonly run?: {
    /** Higher for a newer run. */
    readonly id: number
    readonly publisher: string | undefined
    readonly completedAt: number | undefined
    readonly workflowRun: WorkflowRun | undefined
    /** Set for one of Plimsoll's. */
    readonly subject: CheckSubject | undefined
  }
}

/** What GitHub holds for and against merging a pull request's head. */
export interface MergeState {
  readonly number: number
  /** The pull request's id in GraphQL. */
  readonly id: string
  readonly headSha: string
  readonly baseRef: string
  /** `blocked` and `behind` are branch protection's. `unknown` lasts until GitHub has tried the merge. */
  readonly mergeability: 'clean' | 'conflict' | 'blocked' | 'behind' | 'unknown'
  /** Whether branch protection wants a review that it lacks. */
  readonly lacksReview: boolean
  readonly isInStack: boolean
  readonly results: readonly CheckResult[]
  /** A workflow shows here before its jobs do. */
  readonly workflowRuns: readonly (WorkflowRun & Pick<CheckResult, 'state'>)[]
  /** By branch protection and rulesets. */
  readonly requiredChecks: readonly string[]
  readonly hasChecksOnBase: boolean
  /** When it was last reopened, made ready, forced or given another base, any of which can start CI on an old commit. */
  readonly renewedAt: number | undefined
  readonly hasQueue: boolean
  readonly queueEntry: { readonly position: number; readonly by: string } | undefined
  /** When it last left the merge queue. */
  readonly removal: { readonly at: number; readonly by: string; readonly reason: string } | undefined
}

export interface MergedPull {
  readonly number: number
  readonly mergedAt: number
  readonly mergedBy: string
  /** The first hundred. */
  readonly comments: readonly Comment[]
}

/** Nothing here is cached. */
export interface MergeReader {
  /** In any order, without those that have gone. */
  states(numbers: readonly number[]): Promise<MergeState[]>
  /** Oldest first. */
  openPulls(): Promise<Pull[]>
  /** The thirty that were last updated. */
  mergedPulls(): Promise<MergedPull[]>
}

/** Merges that head or nothing. Where the branch has a merge queue, it joins the queue instead. */
export interface MergeEffect extends Pick<MergeState, 'id' | 'headSha' | 'hasQueue' | 'isInStack'> {
  readonly kind: 'merge'
  readonly method: (typeof MERGE_METHODS)[number]
}

/** `unknown` is a request that has no answer yet, or whose answer was lost. */
export type MergeOutcome = 'merged' | 'queued' | 'unknown'

/** The Actions job that Plimsoll itself runs in. */
export interface OwnJob {
  readonly name: string
  readonly workflow: string | undefined
  readonly runId: number
}
