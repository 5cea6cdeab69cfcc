import type { Author, MergedPull } from '../../../core/range.js'
import type { ChangeMessage } from '../../../core/source.js'
import type { Note } from '../note.js'
import type { Bump } from './title.js'

/** A merged pull request, or a commit that came by none. */
export interface ChangelogChange {
  readonly pull: number | null
  readonly commit: string
  readonly title: string
  readonly author?: Author | undefined
  readonly coAuthor?: Author | undefined
  readonly note: Note
  /** The words of each `!` or `BREAKING CHANGE` footer. */
  readonly breaks?: readonly string[]
  /** Those of a dependency's update, where its description has them. */
  readonly versions?: Omit<Bump, 'name'> | undefined
  /** Standard names, without `kind/`. */
  readonly kinds: readonly string[]
  /** What it is a cherry-pick of. */
  readonly origins: readonly Origin[]
  /** What its own text says that it undoes. */
  readonly reverts: readonly Reference[]
  /** The commits of a rebase, before the last. */
  readonly rebased?: readonly string[]
}

/** A pull request's number, or a commit's id. */
export type Origin = number | string

/** A commit's id, perhaps cut short, or a pull request, perhaps with its repository's full name. */
export type Reference = { readonly commit: string } | { readonly pull: number; readonly repo?: string | undefined }

export interface Landed {
  /** Whether the range has no commit at all. */
  readonly isEmpty: boolean
  /** Oldest first, less those that were reverted. */
  readonly changes: readonly ChangelogChange[]
  /** Those of the pull requests and commits that were not reverted. */
  readonly messages: readonly ChangeMessage[]
  /** Whether the range's end descends from its start. */
  readonly isDescendant: boolean
  /** A commit's first parent, for a commit of the range. */
  readonly parentOf: (commit: string) => string | undefined
  /** The merge that brought a commit in. */
  readonly mergeOf: (commit: string) => string | undefined
  /** What GitHub says of the pull requests. A clone has none. */
  readonly pulls?: ReadonlyMap<number, MergedPull>
  /** The commits of the range. */
  readonly commits: ReadonlySet<string>
  /** The change that each origin names, in the range or out of it, where that could be found. */
  readonly originals: ReadonlyMap<Origin, ChangelogChange>
}

export function noteTextOf(change: ChangelogChange | undefined): string | undefined {
  return change?.note.kind === 'note' ? change.note.text : undefined
}

export function originsOf(changes: readonly ChangelogChange[]): { pulls: number[]; commits: string[] } {
  const origins = [...new Set(changes.flatMap((change) => change.origins))]
  return {
    pulls: origins.filter((origin) => typeof origin === 'number'),
    commits: origins.filter((origin) => typeof origin === 'string'),
  }
}
