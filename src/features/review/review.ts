import type { Comment, Pull } from '../../core/item.js'
import type { PullReview } from '../../core/pull-state.js'
import type { CodeOwners } from './owners/code-owners.js'
import type { OwnersProblem } from './owners/fields.js'
import type { Owners, Ownership } from './owners/ownership.js'
import type { Approval, ReviewedRange, ReviewRecord } from './record.js'

/** Someone who may still approve whatever the OWNERS files give them. */
export interface Approver {
  readonly by: string
  readonly isWriter: boolean
}

/** What those who have taken part in a review may do today. It goes by no path, so a recheck can work it out too. */
export interface Rights {
  /** Whether whoever gave `lgtm` may give it outright, or only if an OWNERS file names them. */
  readonly lgtm: 'allowed' | 'if-named' | undefined
  readonly approvers: readonly Approver[]
  /** Those whose request for changes stands. */
  readonly changeRequesters: readonly Approver[]
  /** Whether each of the record's `departed` has access again. */
  readonly returned?: readonly boolean[]
}

/** A pull request under review. */
export interface Review {
  readonly pull: Pull
  /** What needs approval: each changed path, and both sides of a rename. */
  readonly paths: readonly string[]
  /** How many changed files GitHub did not list. */
  readonly unlisted: number
  readonly diff: string
  readonly range: ReviewedRange
  readonly reviews: readonly PullReview[]
  /** At the trunk's tip. */
  readonly ownership: Ownership
  /** Set if CODEOWNERS had a say in it. */
  readonly codeOwners?: CodeOwners
  /** Whether the Approve button counts. */
  readonly hasButton: boolean
  /** What is wrong with the OWNERS files as the pull request leaves them. */
  readonly ownersProblems: readonly OwnersProblem[]
  /** The status comment, if there is one yet. */
  readonly comment: Comment | undefined
  /** As much of the comment's record as is verified. */
  readonly record: ReviewRecord
  readonly rights: Rights
}

export function isApprover({ by, isWriter }: Pick<Approval, 'by' | 'isWriter'>, owners: Owners): boolean {
  if (owners.barred?.includes(by.toLowerCase())) return false
  if (owners.codeOwners && !isWriter) return false
  return owners.isWritersToApprove ? isWriter === true : owners.approvers.includes(by.toLowerCase())
}

/** CODEOWNERS is left aside, since it counts only for those whom write access already gives as much. */
export function isNamedInOwners(login: string, { paths, ownership }: Review): boolean {
  return paths.some((path) => {
    const { approvers, reviewers, codeOwners } = ownership.of(path)
    return [codeOwners ? [] : approvers, reviewers].some((names) => names.includes(login.toLowerCase()))
  })
}

export function goesByWriteAccess({ paths, ownership }: Review): boolean {
  return paths.map((path) => ownership.of(path)).some((owners) => owners.isWritersToApprove || owners.codeOwners)
}

export function ownersLabels({ paths, ownership }: Review): string[] {
  return [...new Set(paths.flatMap((path) => ownership.of(path).labels))]
}

export interface Coverage {
  readonly path: string
  readonly owners: Owners
  /** Those who approved the path, and still may. */
  readonly approvedBy: readonly string[]
}

export function coverage({ paths, ownership, record, rights }: Review): Coverage[] {
  const approvals = rights.approvers.map((approver) => ({
    ...approver,
    seen: new Set(record.approvals.find(({ by }) => by === approver.by)?.paths),
  }))
  return paths.map((path) => {
    const owners = ownership.of(path)
    const covering = approvals.filter((approval) => approval.seen.has(path) && isApprover(approval, owners))
    return { path, owners, approvedBy: covering.map(({ by }) => by) }
  })
}

export function isApproved(review: Review): boolean {
  return review.unlisted === 0 && coverage(review).every(({ approvedBy }) => approvedBy.length > 0)
}

/** Whoever gave the `lgtm` that stands. */
export function lgtmBy({ record, diff }: Review): string | undefined {
  return record.lgtm?.diff === diff ? record.lgtm.by : undefined
}

/** Those who could approve some of it, and have requested changes. */
export function changesRequestedBy({ rights, paths, ownership }: Review): string[] {
  return rights.changeRequesters
    .filter((who) => paths.some((path) => isApprover(who, ownership.of(path))))
    .map(({ by }) => by)
}
