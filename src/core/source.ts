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

/** Where the policy gets a change from. The policy does no I/O of its own. */
export interface ChangeSource {
  readonly files: readonly ChangedFile[]
  /** How many changed files are missing from `files`, where a listing was cut short. */
  readonly unlisted?: number
  /** Answers in the order asked. Requests come in a few large batches. A rejection rejects the whole check. */
  read(requests: readonly FileRequest[]): Promise<FileContent[]>
  /** The paths of the head's files, changed or not. Asked for at most once, and only when something seems removed. */
  list?(): Promise<string[]>
}
