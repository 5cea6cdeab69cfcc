/** People and bots are their logins; a bot's ends in `[bot]`. Times are milliseconds since the epoch. */
export type Login = string
export type Role = 'read' | 'triage' | 'write' | 'maintain' | 'admin'
export type Json = Record<string, unknown>

export const APP = { id: 1876, slug: 'plimsoll', name: 'Plimsoll' }
export const BOT: Login = `${APP.slug}[bot]`

/** An organisation, with the App installed on all of its repositories. */
export interface Owner {
  readonly login: Login
  readonly installation: number
  readonly members: Login[]
  readonly teams: Record<string, Login[]>
}

export interface Label {
  readonly id: number
  readonly name: string
  readonly color: string
  readonly description: string | null
}

export interface Milestone {
  readonly number: number
  /** Can be renamed, and timelines then keep the old title. */
  title: string
  readonly url: string
  description?: string
  state: 'open' | 'closed'
  createdAt: number
  closedAt?: number
  dueOn?: number
}

export interface Post {
  readonly id: number
  readonly by: Login
  body: string
  at: number
  edit?: { readonly by: Login; readonly at: number }
}

export interface Review extends Post {
  state: 'commented' | 'approved' | 'changes_requested' | 'dismissed'
  /** The head when it was given. */
  readonly commit: string
}

/** What happened to an item, in the words of GitHub's timeline. */
export type TimelineDetails =
  | { readonly event: 'commented'; readonly comment: Post }
  | { readonly event: 'labeled' | 'unlabeled'; readonly label: Label }
  | { readonly event: 'milestoned' | 'demilestoned'; readonly milestone: Milestone }
  | { readonly event: 'assigned' | 'unassigned'; readonly assignee: Login }
  | { readonly event: 'review_requested' | 'review_request_removed'; readonly reviewer: string }
  | { readonly event: 'removed_from_merge_queue'; readonly reason: string }
  | { readonly event: 'renamed'; readonly rename: { from: string; to: string } }
  | { readonly event: 'committed' | 'head_ref_force_pushed'; readonly sha: string }
  | { readonly event: 'base_ref_changed' | 'closed' | 'reopened' | 'reviewed' }
  | { readonly event: 'convert_to_draft' | 'ready_for_review' | 'review_dismissed' | 'merged' }

export type TimelineEntry = TimelineDetails & { readonly id: number; readonly by: Login; at: number }

export interface Annotation {
  readonly path: string
  readonly start_line: number
  readonly annotation_level: string
  readonly title?: string
  readonly message: string
}

/** A run of an Actions workflow, which has a suite of its own. */
export interface WorkflowRun {
  readonly id: number
  readonly workflow: string
  readonly event: string
  readonly headSha: string
  conclusion?: string
}

export interface CheckRun {
  readonly id: number
  readonly name: string
  readonly headSha: string
  readonly by: Login
  readonly externalId: string
  readonly startedAt: string
  readonly completedAt: string
  readonly workflowRun?: WorkflowRun
  conclusion?: string
  title?: string
  summary?: string
  readonly annotations: Annotation[]
}

/** What is required on the default branch. Other branches have no protection. */
export interface Protection {
  /** `hidden`: protected, with no word of how. */
  classic?: { readonly contexts: readonly string[]; readonly enforcement_level: string } | 'hidden'
  /** The checks of each active ruleset. `unavailable`: as on a server from before rulesets. */
  rulesets?: readonly (readonly string[])[] | 'unavailable'
}

/** What repositories and items need from the sandbox around them. */
export interface World {
  now(): number
  nextId(): number
  /** Moves on to the next whole second: nobody reviews a push within its own. */
  nextSecond(): void
  /** Webhooks with the same ordering key are sent in order. The payload is built at once, and only if someone listens. */
  announce(name: string, orderingKey: string, payload: () => Json): void
}

export function isBot(login: Login): boolean {
  return login.endsWith('[bot]')
}

export function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase()
}

/** GitHub's timestamps have whole seconds. */
export function timestamp(at: number): string {
  return new Date(at).toISOString().replace(/\.\d+Z$/, 'Z')
}

export interface Release {
  readonly id: number
  readonly by: Login
  tag: string
  target: string
  name: string
  body: string
  draft: boolean
  prerelease: boolean
  makeLatest?: string
  publishedAt?: number
}
