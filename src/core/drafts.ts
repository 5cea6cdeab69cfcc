/** What Plimsoll writes of a release. It never says whether that is a draft, so it can neither publish nor withdraw. */
export interface DraftFields {
  readonly tag: string
  /** A commit's id, where Plimsoll set it. */
  readonly target: string
  readonly name: string
  readonly body: string
  readonly isPrerelease: boolean
}

export interface HostedRelease extends DraftFields {
  readonly id: number
  readonly isDraft: boolean
  readonly author: string
  readonly url: string
}

export interface RecentMerge {
  readonly branch: string
  readonly pull: number
  readonly commit: string
}

/** A repository's releases on GitHub. Nothing here is cached, and only a token that can write sees drafts. */
export interface DraftReleases {
  /** `self` is the login that the token acts as. An empty repository has no default branch. */
  identify(): Promise<{ readonly self: string; readonly defaultBranch: string | undefined }>
  /** Among the hundred pull requests that changed last. */
  mergesSince(time: number): Promise<{ readonly defaultBranch: string | undefined; readonly merges: RecentMerge[] }>
  /** Newest first, published ones too. */
  list(enough?: number): Promise<HostedRelease[]>
  /** Undefined once it is deleted. */
  get(id: number): Promise<HostedRelease | undefined>
  create(fields: DraftFields): Promise<HostedRelease>
  update(id: number, fields: DraftFields): Promise<HostedRelease>
  delete(id: number): Promise<void>
}
