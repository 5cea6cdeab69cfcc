import {
  type Json,
  type Label,
  type Login,
  type Milestone,
  type Post,
  sameName,
  type TimelineDetails,
  type TimelineEntry,
  timestamp,
} from './model.js'
import type { RepositoryBase } from './repository-base.js'
import { milestoneJson, postJson, userJson } from './shapes.js'

export interface NewItem {
  readonly title: string
  readonly body?: string
  readonly labels?: readonly string[]
  readonly milestone?: string
  readonly type?: string
}

function takeFrom(names: string[], name: string): string | undefined {
  const index = names.findIndex((each) => sameName(each, name))
  return index < 0 ? undefined : names.splice(index, 1)[0]
}

/** An issue. Each action, a person's or the bot's, changes it, joins its timeline and raises GitHub's webhook. */
export class Item {
  readonly id: number
  readonly isPull: boolean = false
  readonly labels: Label[] = []
  readonly assignees: Login[] = []
  /** Of a pull request: the logins, and teams as `ORG/SLUG`, that are asked for a review. */
  readonly reviewers: string[] = []
  readonly comments: Post[] = []
  readonly timeline: TimelineEntry[] = []
  title: string
  body: string | null
  edit: Post['edit']
  state: 'open' | 'closed' = 'open'
  stateReason: string | null = null
  milestone: Milestone | null = null
  locked = false
  type: string | null
  duplicateOf: Item | undefined
  readonly subIssues: Item[] = []
  readonly blockedBy: Item[] = []
  createdAt: number
  updatedAt: number

  constructor(
    readonly repo: RepositoryBase,
    readonly number: number,
    readonly author: Login,
    { title, body, type }: NewItem,
  ) {
    this.id = repo.world.nextId()
    this.title = title
    this.body = body ?? null
    this.type = type ?? null
    this.createdAt = repo.world.now()
    this.updatedAt = this.createdAt
  }

  get labelNames(): string[] {
    return this.labels.map((label) => label.name).sort()
  }

  /** As on GitHub, `opened` already shows the labels, and each then has its own event. */
  open(names: readonly string[]): void {
    this.labels.push(...names.map((name) => this.#labelCalled(this.author, name)))
    this.announce('opened', this.author)
    for (const label of this.labels) this.#changed(this.author, { event: 'labeled', label }, { label })
  }

  comment(by: Login, body: string): Post {
    const comment = this.newPost(by, body)
    this.comments.push(comment)
    this.record(by, { event: 'commented', comment })
    this.#announceComment(by, comment, { action: 'created' })
    return comment
  }

  editComment(by: Login, comment: Post, body: string): void {
    const changes = { body: { from: comment.body } }
    comment.body = body
    comment.edit = { by, at: this.repo.world.now() }
    this.updatedAt = this.repo.world.now()
    this.#announceComment(by, comment, { action: 'edited', changes })
  }

  deleteComment(by: Login, comment: Post): void {
    this.comments.splice(this.comments.indexOf(comment), 1)
    this.timeline.splice(
      this.timeline.findIndex((entry) => 'comment' in entry && entry.comment === comment),
      1,
    )
    this.#announceComment(by, comment, { action: 'deleted' })
  }

  addLabel(by: Login, name: string): void {
    const label = this.#labelCalled(by, name)
    if (this.labels.includes(label)) return
    this.labels.push(label)
    this.#changed(by, { event: 'labeled', label }, { label })
  }

  /** False if the label was not on. */
  removeLabel(by: Login, name: string): boolean {
    const label = this.labels.find((candidate) => sameName(candidate.name, name))
    if (!label) return false
    this.labels.splice(this.labels.indexOf(label), 1)
    this.#changed(by, { event: 'unlabeled', label }, { label })
    return true
  }

  setMilestone(by: Login, title: string | null): void {
    const previous = this.milestone
    const next = title === null ? null : this.repo.milestones.find((milestone) => milestone.title === title)
    if (next === undefined) throw new Error(`${this.repo.fullName} has no milestone "${title}"`)
    if (next === previous) return
    this.milestone = next
    if (previous)
      this.#changed(by, { event: 'demilestoned', milestone: { ...previous } }, { milestone: milestoneJson(previous) })
    if (next) this.#changed(by, { event: 'milestoned', milestone: { ...next } }, { milestone: milestoneJson(next) })
  }

  setType(by: Login, name: string | null): void {
    const type = { name: name ?? this.type }
    this.type = name
    this.announce(name ? 'typed' : 'untyped', by, { type })
  }

  assign(by: Login, assignee: Login): void {
    if (this.assignees.includes(assignee)) return
    this.assignees.push(assignee)
    this.#changed(by, { event: 'assigned', assignee }, { assignee: userJson(assignee) })
  }

  unassign(by: Login, login: Login): void {
    const assignee = takeFrom(this.assignees, login)
    if (assignee) this.#changed(by, { event: 'unassigned', assignee }, { assignee: userJson(assignee) })
  }

  requestReview(by: Login, reviewer: string): void {
    if (this.reviewers.includes(reviewer)) return
    this.reviewers.push(reviewer)
    this.#changed(by, { event: 'review_requested', reviewer })
  }

  withdrawRequest(by: Login, name: string): void {
    const reviewer = takeFrom(this.reviewers, name)
    if (reviewer) this.#changed(by, { event: 'review_request_removed', reviewer })
  }

  retitle(by: Login, title: string): void {
    if (title === this.title) return
    const from = this.title
    this.title = title
    this.record(by, { event: 'renamed', rename: { from, to: title } })
    this.announce('edited', by, { changes: { title: { from } } })
  }

  editBody(by: Login, body: string): void {
    const from = this.body ?? ''
    this.body = body
    this.edit = { by, at: this.repo.world.now() }
    this.updatedAt = this.repo.world.now()
    this.announce('edited', by, { changes: { body: { from } } })
  }

  close(by: Login, reason = 'completed'): void {
    if (this.state === 'closed') return
    this.state = 'closed'
    this.stateReason = this.isPull ? null : reason
    this.#changed(by, { event: 'closed' })
  }

  reopen(by: Login): void {
    if (this.state === 'open') return
    this.state = 'open'
    this.stateReason = this.isPull ? null : 'reopened'
    this.#changed(by, { event: 'reopened' })
  }

  /** Moves the item's whole history into the past. */
  age(ms: number): void {
    this.createdAt -= ms
    this.updatedAt -= ms
    for (const dated of [...this.timeline, ...this.comments]) dated.at -= ms
  }

  protected newPost(by: Login, body: string): Post {
    return { id: this.repo.world.nextId(), by, body, at: this.repo.world.now() }
  }

  protected record(by: Login, entry: TimelineDetails): void {
    this.updatedAt = this.repo.world.now()
    this.timeline.push({ ...entry, id: this.repo.world.nextId(), by, at: this.updatedAt })
  }

  protected announce(action: string, by: Login, details: Json = {}): void {
    this.send('issues', by, () => ({ action, ...details, issue: issueJson(this) }))
  }

  protected send(name: string, by: Login, details: () => Json): void {
    this.repo.announce(name, by, details, `${this.repo.fullName}#${this.number}`)
  }

  #changed(by: Login, entry: TimelineDetails, details?: Json): void {
    this.record(by, entry)
    this.announce(entry.event, by, details)
  }

  #announceComment(by: Login, comment: Post, details: Json): void {
    this.send('issue_comment', by, () => ({ ...details, comment: postJson(comment), issue: issueJson(this) }))
  }

  /** GitHub creates an unknown label rather than refuse it. */
  #labelCalled(by: Login, name: string): Label {
    return this.repo.label(name) ?? this.repo.createLabel(by, name)
  }
}

export function mergedAt(item: Item): string | null {
  return 'mergedAt' in item && typeof item.mergedAt === 'number' ? timestamp(item.mergedAt) : null
}

export function itemJson(item: Item): Json {
  return {
    id: item.id,
    number: item.number,
    title: item.title,
    body: item.body,
    user: userJson(item.author),
    state: item.state,
    locked: item.locked,
    labels: item.labels,
    assignees: item.assignees.map(userJson),
    milestone: item.milestone && milestoneJson(item.milestone),
    comments: item.comments.length,
    created_at: timestamp(item.createdAt),
    updated_at: timestamp(item.updatedAt),
  }
}

export function issueJson(item: Item): Json {
  return {
    ...itemJson(item),
    state_reason: item.stateReason,
    type: item.type && { name: item.type },
    ...(item.isPull && { pull_request: { merged_at: mergedAt(item) } }),
  }
}
