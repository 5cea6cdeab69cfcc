import { createHash } from 'node:crypto'
import { z } from 'zod'
import { isConfigPath } from '../config/paths.js'
import type { Change, Event, ItemEvent, Post, RepoEvent } from '../core/event.js'
import * as shapes from './shapes.js'

const envelope = z.object({
  repository: z
    .object({ name: z.string(), owner: z.object({ login: z.string() }) })
    .transform(({ name, owner }) => ({ owner: owner.login, name })),
  sender: shapes.actor,
})

const written = z.object({ id: z.number(), user: shapes.actor, body: shapes.body, updated_at: z.string().nullish() })
type Written = z.output<typeof written>

const edits = z
  .object({
    body: z.object({ from: shapes.body }).optional(),
    title: z.object({}).optional(),
    base: z.object({}).optional(),
    old_issue: z.unknown().optional(),
  })
  .nullish()

const push = z.object({
  ref: z.string(),
  forced: z.boolean().optional(),
  repository: z.object({ default_branch: z.string() }),
  commits: z.array(
    z.object({
      added: z.array(z.string()).default([]),
      modified: z.array(z.string()).default([]),
      removed: z.array(z.string()).default([]),
    }),
  ),
})

type Payload = Readonly<Record<string, unknown>>
type Translator = (payload: Payload, action: string) => Event | undefined

const ITEM_ACTIONS = new Map<string, Change>([
  ['opened', 'opened'],
  ['reopened', 'reopened'],
  ['synchronize', 'pushed'],
  ['labeled', 'labeled'],
  ['unlabeled', 'unlabeled'],
  ['assigned', 'assigned'],
  ['unassigned', 'assigned'],
  ['milestoned', 'milestoned'],
  ['demilestoned', 'milestoned'],
])

const TRANSLATORS = {
  issues: fromItem('issue'),
  pull_request: fromItem('pull_request'),
  issue_comment: fromPost('issue', 'comment', 'comment'),
  pull_request_review: fromPost('pull_request', 'review', 'review'),
  pull_request_review_comment: fromPost('pull_request', 'comment', 'review-comment'),
  push: (payload) => (mayChangeConfig(push.parse(payload)) ? repoEvent(payload, 'config') : undefined),
  label: (payload) => repoEvent(payload, 'labels'),
  milestone: (payload) => repoEvent(payload, 'milestones'),
} satisfies Record<string, Translator>

export type WebhookName = keyof typeof TRANSLATORS

function isWebhookName(name: string): name is WebhookName {
  return Object.hasOwn(TRANSLATORS, name)
}

export const WEBHOOK_NAMES: readonly WebhookName[] = Object.keys(TRANSLATORS).filter(isWebhookName)

export class PayloadError extends Error {
  override readonly name = 'PayloadError'
}

/** Undefined for a webhook that Plimsoll has no use for. One that is not as GitHub documents it throws. */
export function toEvent(name: string, payload: unknown): Event | undefined {
  if (!isWebhookName(name)) return undefined
  try {
    const fields = z.looseObject({ action: z.string().default('') }).parse(payload)
    return TRANSLATORS[name](fields, fields.action)
  } catch (error) {
    throw error instanceof z.ZodError ? new PayloadError(z.prettifyError(error)) : error
  }
}

function repoEvent(payload: Payload, changed: RepoEvent['changed']): RepoEvent {
  const { repository, sender } = envelope.parse(payload)
  return { kind: 'repo', repo: repository, actor: sender, changed }
}

function itemEvent(payload: Payload, itemKey: string, changes: readonly Change[]): ItemEvent {
  const { repository, sender } = envelope.parse(payload)
  return { kind: 'item', repo: repository, actor: sender, item: shapes.item.parse(payload[itemKey]), changes }
}

function fromItem(itemKey: string): Translator {
  return (payload, action) => {
    const edited = edits.parse(payload.changes)
    if (action === 'edited') {
      const changes: Change[] = []
      if (edited?.body) changes.push('edited')
      if (edited?.title) changes.push('retitled')
      if (edited?.base) changes.push('retargeted')
      const post = edited?.body && toPost('body', written.parse(payload[itemKey]), edited.body.from)
      return changes.length > 0 ? { ...itemEvent(payload, itemKey, changes), post } : undefined
    }

    const change = ITEM_ACTIONS.get(action)
    if (!change) return undefined
    const event = itemEvent(payload, itemKey, [change])
    // A transferred issue is "opened" by whoever moved it, who did not write its commands.
    const isNewText = change === 'opened' && !edited?.old_issue && event.actor.login === event.item.author.login
    if (isNewText) return { ...event, post: toPost('body', written.parse(payload[itemKey])) }
    return { ...event, label: z.object({ name: z.string() }).nullish().parse(payload.label)?.name }
  }
}

function fromPost(itemKey: string, postKey: string, kind: string): Translator {
  return (payload, action) => {
    if (action === 'created' || action === 'submitted') {
      const text = written.parse(payload[postKey])
      return { ...itemEvent(payload, itemKey, ['commented']), actor: text.user, post: toPost(kind, text) }
    }
    const previous = action === 'edited' ? edits.parse(payload.changes)?.body : undefined
    if (!previous) return undefined
    return {
      ...itemEvent(payload, itemKey, ['edited']),
      post: toPost(kind, written.parse(payload[postKey]), previous.from),
    }
  }
}

function toPost(kind: string, { id, body, updated_at }: Written, previousBody?: string): Post {
  if (previousBody === undefined) return { id: `${kind}-${id}`, body }
  const version = createHash('sha256')
    .update(JSON.stringify([updated_at, previousBody, body]))
    .digest('hex')
  return { id: `${kind}-${id}-${version.slice(0, 8)}`, body, previousBody }
}

/** GitHub lists no more commits than this in a push. */
const LISTED_COMMITS = 2048

function mayChangeConfig({ ref, forced, repository, commits }: z.output<typeof push>): boolean {
  if (ref !== `refs/heads/${repository.default_branch}`) return false
  if (forced || commits.length >= LISTED_COMMITS) return true
  return commits.some(({ added, modified, removed }) =>
    [added, modified, removed].some((paths) => paths.some(isConfigPath)),
  )
}
