import type { ChangeSource, ReleaseHistory } from './source.js'

/** Commit ids. The range holds what `to` has and `from` lacks. */
export interface CommitRange {
  readonly from: string
  readonly to: string
}

export interface LoggedCommit {
  readonly sha: string
  readonly parents: readonly string[]
  readonly message: string
  /** The name alone. Only a clone gives it. */
  readonly committer?: string
}

export interface AssociatedCommit extends LoggedCommit {
  /** The merged pull requests that GitHub ties to it. One may merely contain it. */
  readonly pulls: readonly Pick<MergedPull, 'number' | 'mergeCommit'>[]
}

export interface MergedPull {
  readonly number: number
  readonly title: string
  readonly body: string
  readonly labels: readonly string[]
  /** The merge, the squash, or the last commit of the rebase. */
  readonly mergeCommit: string
}

interface RangeReader<Commit> {
  /** The commit that a branch, tag or id names. */
  resolve(revision: string): Promise<string | undefined>
  /** Branches and tags. */
  refNames(): Promise<string[]>
  commitsIn(ends: CommitRange): Promise<Commit[]>
  /** Those of them that the repository has. */
  commits(shas: readonly string[]): Promise<Commit[]>
  /** From one end's files to the other's, and not from their merge base's: users upgrade from a release. */
  changes(ends: CommitRange): Promise<ChangeSource>
  /** It costs nothing until it is used. */
  history(ends: CommitRange): ReleaseHistory
}

export interface CloneRanges extends RangeReader<LoggedCommit> {
  isShallow(): Promise<boolean>
  /** Of every branch and tag, oldest first, with only the subject for a message. */
  subjects(): Promise<LoggedCommit[]>
}

export interface HostedRanges extends RangeReader<AssociatedCommit> {
  /** As `OWNER/REPO`. */
  readonly name: string
  tags(): Promise<string[]>
  /** Those of the numbers that are merged pull requests. */
  mergedPulls(numbers: readonly number[]): Promise<MergedPull[]>
}
