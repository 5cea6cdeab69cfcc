import { z } from 'zod'
import type { Actor } from '../../core/actor.js'
import { SECOND } from '../../core/clock.js'
import type { Edit, TimelineEvent } from '../../core/item.js'
import { PAGE_INFO, pageOf } from '../client/pages.js'
import { onItem, type RepoConnection } from '../client/repo-connection.js'
import { time, WHO, who } from '../client/shapes.js'

const KINDS = {
  LabeledEvent: 'labeled',
  UnlabeledEvent: 'unlabeled',
  MilestonedEvent: 'milestone',
  DemilestonedEvent: 'milestone',
  RenamedTitleEvent: 'title',
  ClosedEvent: 'closed',
  ReopenedEvent: 'reopened',
} as const

const EVENTS = Object.keys(KINDS)
const TEXT = `createdAt body author ${WHO} lastEditedAt editor ${WHO}`
const POST = `fullDatabaseId ${TEXT}`
const TYPES = [...EVENTS, 'IssueComment'].map((type) => type.replace(/\B[A-Z]/g, '_$&').toUpperCase())
const TIMELINE = `timelineItems(since: $since, first: 100, after: $after, itemTypes: [${TYPES.join(', ')}]) {
  ${PAGE_INFO}
  nodes {
    __typename ... on IssueComment { ${POST} }
    ${EVENTS.map((type) => `... on ${type} { createdAt actor ${WHO} ${/abeled/.test(type) ? 'label { name }' : ''} }`).join(' ')}
  }
}`

/** Reviews come from their own list, because the timeline leaves out a lone reply in a thread. */
const REVIEWS = `reviews(last: 50, before: $before) {
  pageInfo { hasPreviousPage startCursor }
  nodes { submittedAt ${POST} comments(last: 100) { nodes { ${POST} } } }
}`
const QUERY = onItem('Timeline', '$since: DateTime!, $after: String, $before: String', `${TEXT} ${TIMELINE}`, REVIEWS)

const text = z.object({ createdAt: time, body: z.string(), author: who, lastEditedAt: time.nullable(), editor: who })
const post = text.extend({ fullDatabaseId: z.coerce.string() })

function toText(raw: z.output<typeof text>): { body: string; actor: Actor; edit?: Edit } {
  const { body, author: actor, lastEditedAt, editor } = raw
  return { body, actor, ...(lastEditedAt !== null && { edit: { actor: editor, at: lastEditedAt } }) }
}

function toPost(kind: string, raw: z.output<typeof post>, at = raw.createdAt): TimelineEvent {
  return { kind: 'post', id: `${kind}-${raw.fullDatabaseId}`, ...toText(raw), at }
}

const event = z
  .object({
    __typename: z.enum(EVENTS as (keyof typeof KINDS)[]),
    createdAt: time,
    actor: who,
    label: z.object({ name: z.string() }).nullish(),
  })
  .transform(({ __typename, createdAt: at, actor, label }): TimelineEvent => {
    const kind = KINDS[__typename]
    return kind === 'labeled' || kind === 'unlabeled'
      ? { kind, label: label?.name ?? '', actor, at }
      : { kind, actor, at }
  })

const review = post
  .extend({ submittedAt: time.nullable(), comments: z.object({ nodes: z.array(post) }) })
  .transform(({ submittedAt: at, comments, ...raw }) =>
    at === null ? [] : [toPost('review', raw, at), ...comments.nodes.map((each) => toPost('review-comment', each, at))],
  )

const page = text.extend({
  timelineItems: pageOf(z.union([event, post.transform((raw) => toPost('comment', raw))])),
  reviews: z
    .object({
      pageInfo: z.object({ hasPreviousPage: z.boolean(), startCursor: z.string().nullable() }),
      nodes: z.array(review),
    })
    .optional(),
})

export async function fetchTimelineSince(
  connection: RepoConnection,
  number: number,
  at: number,
): Promise<TimelineEvent[]> {
  const since = new Date(at - SECOND).toISOString()
  const read = (after: string | null, before: string | null): Promise<z.output<typeof page>> =>
    connection.queryItem(QUERY, { number, since, after, before }, page)

  let current = await read(null, null)
  const opened: TimelineEvent = { kind: 'opened', ...toText(current), at: current.createdAt }
  const entries = [...current.timelineItems.nodes]
  let after: string | null = null
  while (current.timelineItems.next !== null) {
    after = current.timelineItems.next
    current = await read(after, null)
    entries.push(...current.timelineItems.nodes)
  }

  const isRecent = (entry: TimelineEvent): boolean => entry.at >= at
  let { reviews } = current
  const reviewed = reviews?.nodes.flat() ?? []
  while (reviews?.pageInfo.hasPreviousPage && reviewed.every(isRecent)) {
    reviews = (await read(after, reviews.pageInfo.startCursor)).reviews
    reviewed.unshift(...(reviews?.nodes.flat() ?? []))
  }
  return [...[opened].filter(isRecent), ...entries, ...reviewed.filter(isRecent)].sort((a, b) => a.at - b.at)
}
