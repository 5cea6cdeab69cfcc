import type { ChangeSource, ReleaseHistory } from './source.js'

/** Commit ids. The range holds what `to` has and `from` lacks. */
export interface CommitRange {
  readonly from: string
  readonly to: string
}

/** With no `from`, as before a first release, it is all of `to`'s history. */
export interface OpenRange {
  readonly from: string | undefined
  readonly to: string
}

/** A clone knows a login only from an address that GitHub gave out. */
export interface Author {
  readonly login?: string | undefined
  readonly name?: string | undefined
  readonly email?: string | undefined
}

/** What a change did lies between `parent`, which a root commit lacks, and `commit`. */
export interface Landing {
  readonly pull: number | null
  readonly commit: string
  readonly parent: string | undefined
}

export interface LoggedCommit {
  readonly sha: string
  readonly parents: readonly string[]
  readonly message: string
  /** The name alone. Only a clone gives it. */
  readonly committer?: string
  readonly author?: Author | undefined
  /** The first that its trailers name. Only a clone gives it. */
  readonly coAuthor?: Author | undefined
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
  /** The types of the issues that it closes. */
  readonly issueTypes?: readonly string[]
  /** The merge, the squash, or the last commit of the rebase. */
  readonly mergeCommit: string
  readonly mergedAt?: string | undefined
  readonly author?: Author | undefined
  /** Whether its author owns the repository, or belongs to it or its organisation. */
  readonly isByMember?: boolean
}

interface RangeReader<Commit> {
  /** The commit that a branch, tag or id names. */
  resolve(revision: string): Promise<string | undefined>
  /** Branches and tags. */
  refNames(): Promise<string[]>
  tags(): Promise<string[]>
  commitsIn(ends: OpenRange): Promise<Commit[]>
  /** The paths that each touched, in the order asked. Unless `needsAll`, one that would cost much is left undefined. */
  pathsOf(landings: readonly Landing[], needsAll: boolean): Promise<(readonly string[] | undefined)[]>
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
  /** Who wrote each commit of these histories, oldest first. Co-authors follow the author. */
  authorship(tips: readonly string[]): Promise<{ readonly sha: string; readonly authors: readonly Author[] }[]>
}

export interface HostedRanges extends RangeReader<AssociatedCommit> {
  /** As `OWNER/REPO`. */
  readonly name: string
  /** Those of the numbers that are merged pull requests. */
  mergedPulls(numbers: readonly number[]): Promise<MergedPull[]>
  /** For each, the numbers of some pull requests of theirs that were merged by that time, if that is all of them. */
  pullsMergedBy(authors: readonly { readonly login: string; readonly until: string }[]): Promise<number[][]>
}

export type Ranges = CloneRanges | HostedRanges
