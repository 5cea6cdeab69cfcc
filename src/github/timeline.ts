import { z } from 'zod'
import { SECOND } from '../core/clock.js'
import type { Happening, Repo } from '../core/item.js'
import type { Connection } from './connection.js'
import { queryItem } from './item-query.js'
import { time, WHO, who } from './shapes.js'

const KINDS = {
  LabeledEvent: 'labeled',
  UnlabeledEvent: 'unlabeled',
  MilestonedEvent: 'milestone',
  DemilestonedEvent: 'milestone',
  ClosedEvent: 'closed',
  ReopenedEvent: 'reopened',
} as const

const EVENTS = Object.keys(KINDS)
const POST = `fullDatabaseId createdAt body author ${WHO}`
const TYPES = [...EVENTS, 'IssueComment'].map((type) => type.replace(/\B[A-Z]/g, '_$&').toUpperCase())
const TIMELINE = `timelineItems(since: $since, first: 100, after: $after, itemTypes: [${TYPES.join(', ')}]) {
  pageInfo { hasNextPage endCursor }
  nodes {
    __typename ... on IssueComment { ${POST} }
    ${EVENTS.map((type) => `... on ${type} { createdAt actor ${WHO} ${/abeled/.test(type) ? 'label { name }' : ''} }`).join(' ')}
  }
}`

/** Reviews come from their own list, because the timeline leaves out a lone reply in a thread. */
const QUERY = `query Timeline($owner: String!, $name: String!, $number: Int!, $since: DateTime!, $after: String) {
  repository(owner: $owner, name: $name) {
    item: issueOrPullRequest(number: $number) {
      ... on Issue { ${TIMELINE} }
      ... on PullRequest {
        ${TIMELINE}
        reviews(last: 50) { nodes { submittedAt ${POST} comments(last: 50) { nodes { ${POST} } } } }
      }
    }
  }
}`

const post = z.object({ fullDatabaseId: z.coerce.string(), createdAt: time, body: z.string(), author: who })

function toPost(kind: string, raw: z.output<typeof post>, at = raw.createdAt): Happening {
  return { kind: 'post', id: `${kind}-${raw.fullDatabaseId}`, body: raw.body, actor: raw.author, at }
}

const event = z
  .object({
    __typename: z.enum(EVENTS as (keyof typeof KINDS)[]),
    createdAt: time,
    actor: who,
    label: z.object({ name: z.string() }).nullish(),
  })
  .transform(({ __typename, createdAt: at, actor, label }): Happening => {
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

const page = z.object({
  timelineItems: z.object({
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
    nodes: z.array(z.union([event, post.transform((raw) => toPost('comment', raw))])),
  }),
  reviews: z.object({ nodes: z.array(review) }).optional(),
})

export async function fetchTimelineSince(
  connection: Connection,
  repo: Repo,
  number: number,
  at: number,
): Promise<Happening[]> {
  const since = new Date(at - SECOND).toISOString()
  const happenings: Happening[] = []
  let after: string | null = null
  for (;;) {
    const { timelineItems, reviews }: z.output<typeof page> = await queryItem(
      connection,
      QUERY,
      { ...repo, number, since, after },
      page,
    )
    happenings.push(...timelineItems.nodes)
    after = timelineItems.pageInfo.endCursor
    if (timelineItems.pageInfo.hasNextPage) continue
    const recent = (reviews?.nodes.flat() ?? []).filter((happening) => happening.at >= at)
    return [...happenings, ...recent].sort((a, b) => a.at - b.at)
  }
}
