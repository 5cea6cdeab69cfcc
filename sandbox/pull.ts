import type { FileChange, Files } from './git.js'
import { Item, type NewItem } from './item.js'
import { type CheckRun, type Json, type Login, type Post, timestamp } from './model.js'
import type { Repository } from './repository.js'
import { postJson, pullJson } from './shapes.js'

export class Pull extends Item {
  override readonly isPull = true
  readonly reviews: Post[] = []
  readonly threadReplies: Post[] = []
  baseRef: string
  baseSha: string
  headSha: string
  files: FileChange[] = []
  draft = false

  constructor(repo: Repository, number: number, author: Login, details: NewItem & { files: Files; base: string }) {
    super(repo, number, author, details)
    const baseSha = repo.git.resolve(details.base)
    if (!baseSha) throw new Error(`${repo.fullName} has no branch "${details.base}"`)
    this.baseRef = details.base
    this.baseSha = baseSha
    this.headSha = baseSha
    this.#commit(author, details.files)
  }

  /** The latest run of that name on the head commit. */
  check(name: string): CheckRun | undefined {
    return this.repo.checkRuns.findLast((run) => run.name === name && run.headSha === this.headSha)
  }

  push(by: Login, files: Files): void {
    const before = this.headSha
    this.#commit(by, files)
    this.announce('synchronize', by, { before, after: this.headSha })
  }

  /** Moves the branch to a commit that is already in the repository. */
  moveTo(by: Login, sha: string): void {
    const before = this.headSha
    const isForced = this.repo.git.mergeBase(before, sha) !== before
    this.headSha = sha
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
    const parent = git.resolve(this.baseRef)
    const ref = `refs/heads/gh-readonly-queue/${this.baseRef}/pr-${this.number}-${parent}`
    const files = Object.fromEntries(
      this.files.map(({ filename }) => [filename, git.read(this.headSha, filename) ?? null]),
    )
    const sha = git.commit({ ref, parent, files, by, at: world.now(), message: this.title })
    const group = { head_sha: sha, head_ref: ref, base_sha: parent, base_ref: `refs/heads/${this.baseRef}` }
    this.repo.announce('merge_group', by, () => ({ action: 'checks_requested', merge_group: group }))
    return sha
  }

  review(by: Login, body: string): void {
    const review = {
      ...postJson(this.#addReview(by, body)),
      state: 'commented',
      commit_id: this.headSha,
      submitted_at: timestamp(this.updatedAt),
    }
    this.record(by, { event: 'reviewed' })
    this.send('pull_request_review', by, () => ({ action: 'submitted', review, pull_request: pullJson(this) }))
  }

  /** A lone reply in a review thread is a review with no body, and GitHub leaves it out of the timeline. */
  replyInThread(by: Login, body: string): void {
    this.#addReview(by, '')
    const reply = this.newPost(by, body)
    this.threadReplies.push(reply)
    const comment = postJson(reply)
    this.send('pull_request_review_comment', by, () => ({ action: 'created', comment, pull_request: pullJson(this) }))
  }

  override age(ms: number): void {
    super.age(ms)
    for (const post of [...this.reviews, ...this.threadReplies]) post.at -= ms
  }

  protected override announce(action: string, by: Login, details: Json = {}): void {
    this.send('pull_request', by, () => ({ action, ...details, number: this.number, pull_request: pullJson(this) }))
  }

  #addReview(by: Login, body: string): Post {
    const review = this.newPost(by, body)
    this.reviews.push(review)
    this.updatedAt = review.at
    return review
  }

  #commit(by: Login, files: Files): void {
    const { git, world } = this.repo
    const ref = `refs/pull/${this.number}/head`
    this.headSha = git.commit({ ref, parent: this.headSha, files, by, at: world.now(), message: this.title })
    this.files = git.changes(this.baseSha, this.headSha)
    this.record(by, { event: 'committed', sha: this.headSha })
  }
}
