import { createHash } from 'node:crypto'
import { z } from 'zod'
import type { EventAction, ItemEvent, Post } from '../../core/event.js'
import { markerOf } from '../../core/marker.js'
import * as shapes from '../client/shapes.js'
import { originOf, type Translator, type WebhookPayload } from './envelope.js'

const written = z.object({
  id: z.number(),
  user: shapes.actor,
  body: shapes.body,
  updated_at: shapes.time.nullish(),
  /** A review has these instead. Its commit is the one that its writer had open, which may be past. */
  submitted_at: shapes.time.nullish(),
  commit_id: z.string().nullish(),
  state: z.string().nullish(),
  /** The commit that a thread was started on. In a pending review, that can be long before it is sent. */
  original_commit_id: z.string().nullish(),
  in_reply_to_id: z.number().nullish(),
})
type Written = z.output<typeof written>

const branch = z.object({ ref: z.string() })
const head = z
  .object({
    head: z.object({ sha: z.string() }),
    base: branch,
    stack: z.object({ base: branch }).nullish(),
    updated_at: shapes.time,
  })
  .transform((pull) => ({
    sha: pull.head.sha,
    baseRef: pull.base.ref,
    trunk: (pull.stack ?? pull).base.ref,
    at: pull.updated_at,
  }))
  .optional()

const edits = z
  .object({
    body: z.object({ from: shapes.body }).optional(),
    title: z.object({ from: z.string().optional() }).optional(),
    base: z.object({}).optional(),
    old_issue: z.unknown().optional(),
  })
  .nullish()

const VERDICT = /^(approved|changes_requested)$/i

const ITEM_ACTIONS = new Map<string, EventAction>([
  ['opened', 'opened'],
  ['reopened', 'reopened'],
  ['closed', 'closed'],
  ['synchronize', 'pushed'],
  ['stacked', 'retargeted'],
  ['converted_to_draft', 'drafted'],
  ['ready_for_review', 'drafted'],
  ['review_requested', 'review-requested'],
  ['labeled', 'labeled'],
  ['unlabeled', 'unlabeled'],
  ['assigned', 'assigned'],
  ['unassigned', 'assigned'],
  ['milestoned', 'milestoned'],
  ['demilestoned', 'milestoned'],
  ['typed', 'typed'],
  ['untyped', 'typed'],
  ['dequeued', 'dequeued'],
])

function itemEvent(payload: WebhookPayload, itemKey: string, changes: readonly EventAction[]): ItemEvent {
  const item = shapes.item.parse(payload[itemKey])
  const at = written.parse(payload[itemKey]).updated_at ?? 0
  return { kind: 'item', ...originOf(payload), item, changes, at, head: head.parse(payload.pull_request) }
}

export function fromItem(itemKey: string): Translator {
  return (payload, action) => {
    const edited = edits.parse(payload.changes)
    if (action === 'edited') {
      const changes: EventAction[] = []
      if (edited?.body) changes.push('edited')
      if (edited?.title) changes.push('retitled')
      if (edited?.base) changes.push('retargeted')
      const post = edited?.body && toPost('body', written.parse(payload[itemKey]), payload, edited.body.from)
      return changes.length > 0
        ? { ...itemEvent(payload, itemKey, changes), post, previousTitle: edited?.title?.from }
        : undefined
    }

    const change = ITEM_ACTIONS.get(action)
    if (!change) return undefined
    const event = itemEvent(payload, itemKey, [change])
    // A transferred issue is "opened" by whoever moved it, who did not write its commands.
    const isNewText = change === 'opened' && !edited?.old_issue && event.actor.login === event.item.author.login
    if (isNewText) return { ...event, post: toPost('body', written.parse(payload[itemKey]), payload) }
    if (change === 'pushed') return { ...event, previousHead: z.string().optional().parse(payload.before) }
    return { ...event, label: z.object({ name: z.string() }).nullish().parse(payload.label)?.name }
  }
}

/** The commands, and the comments of ours, that a check can rest on. */
const GRANT = /^[^\S\n\r]*\/(lgtm|approve|skew-accept)\b/im
const isRecord = (body: string): boolean => ['review', 'compatibility'].includes(markerOf(body)?.kind ?? '')

export function fromPost(itemKey: string, postKey: string, kind: string): Translator {
  return (payload, action) => {
    if (action === 'created' || action === 'submitted') {
      const text = written.parse(payload[postKey])
      const changes: EventAction[] = VERDICT.test(text.state ?? '') ? ['commented', 'reviewed'] : ['commented']
      return { ...itemEvent(payload, itemKey, changes), actor: text.user, post: toPost(kind, text, payload) }
    }
    // Any check may rest on a command in the review, or in one of its inline comments.
    if (action === 'dismissed') return itemEvent(payload, itemKey, ['reviewed', 'rerun'])
    if (action === 'deleted') {
      const { body } = written.parse(payload[postKey])
      const event = itemEvent(payload, itemKey, ['rerun'])
      return event.item.isPull && (isRecord(body) || GRANT.test(body)) ? event : undefined
    }
    const previous = action === 'edited' ? edits.parse(payload.changes)?.body : undefined
    if (!previous) return undefined
    return {
      ...itemEvent(payload, itemKey, isRecord(previous.from) ? ['edited', 'rerun'] : ['edited']),
      post: toPost(kind, written.parse(payload[postKey]), payload, previous.from),
    }
  }
}

function toPost(kind: string, text: Written, payload: WebhookPayload, previousBody?: string): Post {
  const pull = head.parse(payload.pull_request)
  const isNew = previousBody === undefined
  const writtenAt = text.updated_at ?? (isNew ? text.submitted_at : pull?.at) ?? 0
  const startedOn = text.in_reply_to_id ? undefined : text.original_commit_id
  const reviewed = isNew ? (kind === 'review' ? text.commit_id : startedOn) : undefined
  const seen = pull && { headSha: reviewed ?? pull.sha, baseRef: pull.baseRef }
  const post = { id: `${kind}-${text.id}`, body: text.body, writtenAt, seen }
  if (isNew) return post
  const version = createHash('sha256').update(JSON.stringify([writtenAt, previousBody, text.body]))
  return { ...post, id: `${post.id}-${version.digest('hex').slice(0, 8)}`, previousBody }
}
