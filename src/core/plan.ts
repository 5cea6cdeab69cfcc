import type { CheckRun } from './check.js'
import type { CherryPickEffect } from './cherry-pick.js'
import type { JobTrigger } from './event.js'
import type { Milestone } from './item.js'
import type { LabelsEffect } from './label-names.js'
import type { MergeEffect } from './merge.js'
import type { PeopleEffect } from './people.js'

export type CloseReason = 'completed' | 'not_planned' | 'duplicate'

/** Asks for a run on another pull request, as its Re-run button would. */
export interface Revisit {
  readonly number: number
  /** The name of the one check to bring up to date. Without it, the labels and all checks are. */
  readonly check?: string
  /** How long to wait first. A server handles the pull request's other events meanwhile, and forgets it if it stops. */
  readonly delay?: number
}

/** What a command may change by itself. For anything else it makes a request of a handler. */
export type CommandEffect =
  | LabelsEffect
  | PeopleEffect
  | { readonly kind: 'title'; readonly title: string }
  | { readonly kind: 'milestone'; readonly milestone: Milestone | null }
  /** `originalId` is the id, not the number, of the issue that this one duplicates. */
  | { readonly kind: 'close'; readonly reason: CloseReason; readonly originalId?: number }
  | { readonly kind: 'reopen' }

/** One GitHub operation on one item. It states what should be true, not what the payload says is missing. */
export type Effect =
  | CommandEffect
  | CherryPickEffect
  | MergeEffect
  /** Takes the pull request with that id out of the merge queue. */
  | { readonly kind: 'dequeue'; readonly id: string }
  | { readonly kind: 'comment'; readonly body: string }
  | { readonly kind: 'edit-comment'; readonly id: number; readonly body: string }
  | { readonly kind: 'check'; readonly run: CheckRun }
  /** Fails if the pull request has moved on, so that what follows it in a sequence cannot overwrite a newer verdict. */
  | { readonly kind: 'confirm-head'; readonly headSha: string; readonly baseRef: string }
  | ({ readonly kind: 'revisit' } & Revisit)
  /** Starts the repository's jobs that list this in `restartsOn`. */
  | { readonly kind: 'restart-jobs'; readonly changed: JobTrigger }
  /** Writes nothing to GitHub: tells the operator why something was left undone. */
  | { readonly kind: 'log'; readonly message: string; readonly fields: object }
  /** Stops at the first failure: warn, then close. */
  | { readonly kind: 'sequence'; readonly effects: readonly Effect[] }

/** Effects are applied in order, and one that fails does not stop the next. */
export type Plan = readonly Effect[]

/** About how many writes the plan takes, for bulk work that must reserve them first. */
export function writesIn(plan: Plan): number {
  return plan.reduce((sum, effect) => sum + writesOf(effect), 0)
}

function writesOf(effect: Effect): number {
  switch (effect.kind) {
    case 'sequence':
      return writesIn(effect.effects)
    case 'labels':
    case 'people':
      return Math.min(effect.add.length, 1) + effect.remove.length
    case 'title':
    case 'cherry-pick':
    case 'merge':
    case 'dequeue':
    case 'milestone':
    case 'close':
    case 'reopen':
    case 'comment':
    case 'edit-comment':
    case 'check':
      return 1
    case 'confirm-head':
    case 'revisit':
    case 'restart-jobs':
    case 'log':
      return 0
  }
}
