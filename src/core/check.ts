import { createHash } from 'node:crypto'

/** The name that branch protection requires. */
export const MERGE_GATE = 'plimsoll/merge-gate'
export const COMPATIBILITY_CHECK = 'plimsoll/compatibility'
export const COMPATIBILITY_STATUS = 'plimsoll/compatible'

/** One pull request's step in a merge queue. */
export interface MergeGroup {
  /** The commit before it: the base's tip, or the step of the pull request ahead in the queue. */
  readonly baseSha: string
  readonly baseRef: string
  /** Undefined if the queue's branch does not name it. */
  readonly pull: number | undefined
}

/** From best to worst. */
export const CONCLUSIONS = ['success', 'neutral', 'failure'] as const
export type Conclusion = (typeof CONCLUSIONS)[number]

/** What a check run is a verdict on. A commit alone does not say: GitHub names no pull request for a fork's. */
export type CheckSubject =
  | {
      readonly kind: 'pull'
      readonly pull: number
      /** A digest of what the verdict rests on besides the commit. When that changes, the verdict is out of date. */
      readonly inputsHash?: string
      /** The pull request's own verdict, where another with the same head made the run's conclusion worse. */
      readonly own?: Conclusion
    }
  | ({ readonly kind: 'merge-group' } & MergeGroup)

export interface Annotation {
  readonly path: string
  readonly line: number
  readonly level: 'notice' | 'warning' | 'failure'
  readonly title: string
  readonly message: string
}

export interface CheckRun {
  readonly name: string
  readonly headSha: string
  readonly subject: CheckSubject
  /** A time by which the commit was its pull request's head. It is how a later command knows what its writer saw. */
  readonly headSeenAt?: number
  readonly conclusion: Conclusion
  readonly title: string
  readonly summary: string
  readonly annotations: readonly Annotation[]
  /** Set when the verdict is meant to block a merge: the commit status that says the same where a check run cannot. */
  readonly statusName?: string
  /** What the command line would print as JSON. */
  readonly result?: object
}

export type Target = Pick<CheckRun, 'headSha' | 'subject' | 'headSeenAt'>

/** A check run that Plimsoll published earlier. */
export interface PastCheck extends Pick<CheckRun, 'subject' | 'conclusion' | 'summary'> {
  readonly headSeenAt: number
  /** The login that it was published under. */
  readonly publisher: string
}

/** The digest that a check run stores of its inputs. */
export function hashOf(inputs: unknown): string {
  return createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 12)
}
