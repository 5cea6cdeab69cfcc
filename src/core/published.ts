import type { Comment, Item } from './item.js'

export interface PublishedRelease {
  readonly tag: string
  readonly url: string
  readonly isPrerelease: boolean
  readonly publishedAt: number
}

/** A pull request or an issue that a release may concern. */
export interface ReleasedItem extends Pick<Item, 'number' | 'isPull'> {
  /** Merged, or for an issue closed. */
  readonly isDone: boolean
  readonly isLocked: boolean
  /** The issues of this repository that a pull request is linked to as their fix. */
  readonly closes: readonly number[]
  /** They include every one since the time asked for. */
  readonly comments: readonly Pick<Comment, 'author' | 'body'>[]
}

/** Nothing here is cached. */
export interface PublishedReader {
  /** Oldest first. An archived repository has none. */
  releasesSince(time: number): Promise<PublishedRelease[]>
  /** The text that a config file, named as in a `ConfigText`, had at that time. */
  configAt(name: string, time: number): Promise<string | undefined>
  /** Those that are still here. */
  items(numbers: readonly number[], since: number): Promise<ReleasedItem[]>
}
