/** One path that differs between the merge base and the head. */
export interface ChangedFile {
  /** The path at the head; for a removed file, the one that it had. */
  readonly path: string
  readonly status: 'added' | 'modified' | 'removed' | 'renamed'
  /** The path at the base, for a renamed file. */
  readonly previousPath?: string
}

export interface FileRequest {
  readonly side: 'base' | 'head'
  readonly path: string
}

/** A file's text, the reason why it cannot be had, or null when there is no such file. */
export type FileContent = string | { readonly unreadable: string } | null

/** A file larger than this is listed as skipped. A source should refuse it without loading it. */
export const MAX_FILE_BYTES = 5 * 1024 * 1024
export const IS_LINK = 'it is a symbolic link'
export const TOO_LARGE = 'the file is over the limit of 5 MB'

/** A pull request's title and description, or a commit's subject and the rest of its message. */
export interface ChangeMessage {
  readonly title: string
  readonly body?: string
  /** The commit's id, if it is a commit's. */
  readonly commit?: string
  /** The pull request's number, where the change holds several. */
  readonly pull?: number
}

/** Where a tag stands beside a change. */
export interface TagPosition {
  readonly commit: string
  /** How many of the head's commits it lacks. */
  readonly lacks: number
  /** Whether its history holds the base. */
  readonly hasBase: boolean
  /** By how many milliseconds its commit is older than the base. */
  readonly age: number
}

/** A repository's releases, as seen from one change. */
export interface ReleaseHistory {
  /** Names, without `refs/tags/`. Those whose history holds the head may be left out. */
  tags(): Promise<string[]>
  /** The tags of the base itself, where that costs less than comparing. A release among them ends the search. */
  tagsOfBase?(): Promise<string[]>
  /** Answers in the order asked, with undefined for a tag that cannot be compared. */
  compare(tags: readonly string[]): Promise<(TagPosition | undefined)[]>
  /** From that commit's files to the head's. */
  changesSince(commit: string): Promise<ChangeSource>
}

/** Where the policy gets a change from. The policy does no I/O of its own. */
export interface ChangeSource {
  readonly files: readonly ChangedFile[]
  /** How many changed files are missing from `files`, where a listing was cut short. */
  readonly unlisted?: number
  /** Answers in the order asked. Requests come in a few large batches. A rejection rejects the whole check. */
  read(requests: readonly FileRequest[]): Promise<FileContent[]>
  /** The paths of the head's files, changed or not. Asked for at most once, and only when something seems removed. */
  list?(): Promise<string[]>
  /** What its authors wrote, for the `announced` rule. */
  readonly messages?: readonly ChangeMessage[]
  /** With it, a break of what was never released is a notice. It is used only when there is a breaking finding. */
  readonly history?: ReleaseHistory
}
