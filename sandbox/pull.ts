import type { FileChange } from './diff.js'
import { type Files, signatureOf } from './git.js'
import { Item, itemJson, mergedAt, type NewItem } from './item.js'
import { MERGES, type MergeMethod, rebased } from './merges.js'
import type { CheckRun, Json, Login, Post, Review } from './model.js'
import { type RepositoryBase, repositoryJson } from './repository-base.js'
import { postJson, reviewJson, userJson } from './shapes.js'

/** Of new `files`, or of a `head` commit that is already in the repository. */
export type NewPull = NewItem & { base?: string; draft?: boolean; branch?: string } & (
    | { files: Files }
    | { head: string }
  )

export class Pull extends Item {
  override readonly isPull = true
  readonly reviews: Review[] = []
  readonly threadReplies: Post[] = []
  readonly headRef: string
  baseRef: string
  baseSha: string
  headSha: string
  files: FileChange[] = []
  draft: boolean
  mergeSha: string | undefined
  mergedAt: number | undefined
  /** The commits that its merge added to the base. */
  landed: readonly string[] = []
  /** The pull requests of its stack, lowest first. */
  stack: readonly Pull[] | undefined
  queued: { base: string | undefined; head: string; by: Login; position: number } | undefined
  /** In place of `CLEAN` or `DIRTY`. */
  mergeStateStatus: 'UNKNOWN' | 'BLOCKED' | 'BEHIND' | undefined
  reviewDecision: 'APPROVED' | 'CHANGES_REQUESTED' | 'REVIEW_REQUIRED' | undefined

  constructor(repo: RepositoryBase, number: number, author: Login, details: NewPull & { base: string }) {
    super(repo, number, author, details)
    const baseSha = repo.git.resolve(details.base)
    if (!baseSha) throw new Error(`${repo.fullName} has no branch "${details.base}"`)
    this.baseRef = details.base
    this.baseSha = baseSha
    this.headRef = details.branch ?? `change-${number}`
    this.draft = details.draft ?? false
    this.headSha = 'head' in details ? details.head : baseSha
    if ('files' in details) this.#commit(author, details.files)
    else this.#adoptHead(author)
  }

  get trunk(): string {
    return this.stack?.[0]?.baseRef ?? this.baseRef
  }

  get hasConflict(): boolean {
    const tip = this.#baseTip()
    return tip !== this.baseSha && !this.repo.git.mergeTree(tip, this.headSha)
  }

  joinStack(by: Login, stack: readonly Pull[]): void {
    this.stack = stack
    this.announce('stacked', by)
  }

  /** The latest run of that name on the head commit. */
  check(name: string): CheckRun | undefined {
    return this.repo.checkRuns.findLast((run) => run.name === name && run.headSha === this.headSha)
  }

  push(by: Login, files: Files, message?: string): void {
    const before = this.headSha
    this.#commit(by, files, message)
    this.announce('synchronize', by, { before, after: this.headSha })
  }

  /** Moves the branch to a commit that is already in the repository. */
  moveTo(by: Login, sha: string): void {
    const before = this.headSha
    const isForced = this.repo.git.mergeBase(before, sha) !== before
    this.headSha = sha
    this.repo.git.setRef(`refs/pull/${this.number}/head`, sha)
    this.files = this.repo.git.changes(this.baseSha, sha)
    this.record(by, { event: isForced ? 'head_ref_force_pushed' : 'committed', sha })
    this.announce('synchronize', by, { before, after: sha })
  }

  retarget(by: Login, branch: string): void {
    const changes = { base: { ref: { from: this.baseRef }, sha: { from: this.baseSha } } }
    this.baseRef = branch
    this.baseSha = this.repo.git.resolve(branch) ?? this.baseSha
    this.files = this.repo.git.changes(this.baseSha, this.headSha)
    this.record(by, { event: 'base_ref_changed' })
    this.announce('edited', by, { changes })
  }

  /** Joins the merge queue, with its files laid over the base's tip. Returns the group's commit. */
  enqueue(by: Login): string {
    const { git, world } = this.repo
    const parent = git.resolve(this.trunk)
    const ref = `refs/heads/gh-readonly-queue/${this.trunk}/pr-${this.number}-${parent}`
    const files = Object.fromEntries(
      git.changes(this.trunk, this.headSha).map(({ filename }) => [filename, git.read(this.headSha, filename) ?? null]),
    )
    const sha = git.commit({ ref, parent, files, by, at: world.now(), message: this.title })
    this.queued = { base: parent, head: sha, by, position: world.nextId() }
    const group = { head_sha: sha, head_ref: ref, base_sha: parent, base_ref: `refs/heads/${this.trunk}` }
    this.repo.announce('merge_group', by, () => ({ action: 'checks_requested', merge_group: group }))
    return sha
  }

  dequeue(by: Login, reason: string): void {
    this.queued = undefined
    this.record(by, { event: 'removed_from_merge_queue', reason })
    this.announce('dequeued', by, { reason })
  }

  /** Replays its commits on the base's tip, and force-pushes. */
  rebase(by: Login): void {
    const tip = this.#baseTip()
    const sha = rebased(this, tip, signatureOf(by, this.repo.world.now()))
    this.baseSha = tip
    this.moveTo(by, sha)
  }

  /** Returns the base's new tip. */
  merge(by: Login, method: MergeMethod = 'merge'): string {
    if (this.state !== 'open') throw new Error(`#${this.number} is not open`)
    const now = this.repo.world.now()
    const tip = this.#baseTip()
    this.mergeSha = MERGES[method](this, tip, signatureOf(by, now))
    this.landed = this.repo.git.between(tip, this.mergeSha).map(({ sha }) => sha)
    this.mergedAt = now
    this.queued = undefined
    this.repo.advance(by, this.baseRef, this.mergeSha)
    this.record(by, { event: 'merged' })
    this.close(by)
    return this.mergeSha
  }

  setDraft(by: Login, isDraft: boolean): void {
    if (this.draft === isDraft) return
    this.draft = isDraft
    this.record(by, { event: isDraft ? 'convert_to_draft' : 'ready_for_review' })
    this.announce(isDraft ? 'converted_to_draft' : 'ready_for_review', by)
  }

  review(by: Login, body: string, state: Exclude<Review['state'], 'dismissed'> = 'commented'): Review {
    const review = this.#addReview(by, body, state)
    this.record(by, { event: 'reviewed' })
    this.#announceReview('submitted', by, review)
    return review
  }

  dismissReview(by: Login, review: Review): void {
    review.state = 'dismissed'
    this.record(by, { event: 'review_dismissed' })
    this.#announceReview('dismissed', by, review)
  }

  /** A lone reply in a review thread is a review with no body, and GitHub leaves it out of the timeline. */
  replyInThread(by: Login, body: string, thread: Json = {}): void {
    this.#addReview(by, '')
    const reply = this.newPost(by, body)
    this.threadReplies.push(reply)
    const comment = { ...postJson(reply), ...thread }
    this.send('pull_request_review_comment', by, () => ({ action: 'created', comment, pull_request: pullJson(this) }))
  }

  override age(ms: number): void {
    super.age(ms)
    if (this.mergedAt !== undefined) this.mergedAt -= ms
    for (const post of [...this.reviews, ...this.threadReplies]) post.at -= ms
  }

  protected override announce(action: string, by: Login, details: Json = {}): void {
    this.send('pull_request', by, () => ({ action, ...details, number: this.number, pull_request: pullJson(this) }))
    if (['opened', 'synchronize'].includes(action) || 'base' in Object(details.changes)) this.repo.world.nextSecond()
  }

  #announceReview(action: string, by: Login, review: Review): void {
    this.send('pull_request_review', by, () => ({ action, review: reviewJson(review), pull_request: pullJson(this) }))
  }

  #baseTip(): string {
    return this.repo.git.resolve(`refs/heads/${this.baseRef}`) ?? this.baseSha
  }

  #adoptHead(by: Login): void {
    this.repo.git.setRef(`refs/pull/${this.number}/head`, this.headSha)
    this.files = this.repo.git.changes(this.baseSha, this.headSha)
    this.record(by, { event: 'committed', sha: this.headSha })
  }

  #addReview(by: Login, body: string, state: Review['state'] = 'commented'): Review {
    const review = { ...this.newPost(by, body), state, commit: this.headSha }
    this.reviews.push(review)
    this.updatedAt = review.at
    return review
  }

  #commit(by: Login, files: Files, message = this.title): void {
    const { git, world } = this.repo
    const ref = `refs/pull/${this.number}/head`
    this.headSha = git.commit({ ref, parent: this.headSha, files, by, at: world.now(), message })
    this.files = git.changes(this.baseSha, this.headSha)
    this.record(by, { event: 'committed', sha: this.headSha })
  }
}

export function pullJson(pull: Pull): Json {
  const repo = repositoryJson(pull.repo)
  return {
    ...itemJson(pull),
    draft: pull.draft,
    requested_reviewers: pull.reviewers.filter((name) => !name.includes('/')).map(userJson),
    merged: pull.mergeSha !== undefined,
    merged_at: mergedAt(pull),
    merge_commit_sha: pull.mergeSha ?? null,
    head: { ref: pull.headRef, sha: pull.headSha, repo },
    base: { ref: pull.baseRef, sha: pull.baseSha, repo },
    stack: pull.stack && { base: { ref: pull.trunk } },
    changed_files: pull.files.length,
    additions: pull.files.reduce((sum, file) => sum + file.additions, 0),
    deletions: pull.files.reduce((sum, file) => sum + file.deletions, 0),
  }
}
