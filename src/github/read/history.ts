import { z } from 'zod'
import { actorOf } from '../../core/actor.js'
import type { HistoryEvent, OpenItem } from '../../core/backlog.js'
import { GHOST, time, WHO, who } from '../client/shapes.js'

const DONE = `createdAt actor ${WHO}`
const SIGNATURE = '{ name user { login } }'
const EARLIER = 'pageInfo { hasPreviousPage startCursor }'

const ISSUE_EVENTS = {
  IssueComment: `createdAt author ${WHO} body`,
  LabeledEvent: `${DONE} label { name }`,
  UnlabeledEvent: `${DONE} label { name }`,
  AssignedEvent: DONE,
  UnassignedEvent: DONE,
  MilestonedEvent: `${DONE} milestoneTitle`,
  DemilestonedEvent: `${DONE} milestoneTitle`,
  RenamedTitleEvent: DONE,
  ReopenedEvent: DONE,
}

const PULL_EVENTS = {
  ...ISSUE_EVENTS,
  HeadRefForcePushedEvent: DONE,
  ReadyForReviewEvent: DONE,
  ConvertToDraftEvent: DONE,
  ReviewRequestedEvent: DONE,
  PullRequestCommit: `commit { committedDate author ${SIGNATURE} committer ${SIGNATURE} }`,
}

function timelineField(events: Readonly<Record<string, string>>): string {
  const types = Object.keys(events).map((type) => type.replace(/\B[A-Z]/g, '_$&').toUpperCase())
  const fields = Object.entries(events).map(([type, selection]) => `... on ${type} { ${selection} }`)
  return `timelineItems(last: $events, before: $eventsBefore, itemTypes: [${types.join(', ')}]) {
    ${EARLIER} nodes { __typename ${fields.join(' ')} }
  }`
}

/** A query that uses the fields below declares these. */
export const HISTORY_VARIABLES = '$events: Int!, $eventsBefore: String'
export const REVIEW_VARIABLES = '$reviewsBefore: String'
export const ISSUE_HISTORY = timelineField(ISSUE_EVENTS)
/** Reviews are read from their own list, because the timeline leaves out a lone reply in a review thread. */
export const PULL_HISTORY = `${timelineField(PULL_EVENTS)}
  reviews(last: $events, before: $reviewsBefore) { ${EARLIER} nodes { submittedAt author ${WHO} body } }`
export const AUTHOR = `author ${WHO}`

const signature = z
  .object({ name: z.string().nullable(), user: z.object({ login: z.string() }).nullable() })
  .nullable()
  .transform((signed) => actorOf(signed?.user?.login ?? signed?.name ?? GHOST.login))

/** GitHub itself commits whatever is done through its site or its API. */
const WEB_COMMITTERS = ['web-flow', 'GitHub']

const PLAIN_KINDS = {
  AssignedEvent: 'assignee',
  UnassignedEvent: 'assignee',
  RenamedTitleEvent: 'renamed',
  ReopenedEvent: 'reopened',
  HeadRefForcePushedEvent: 'force-push',
  ReadyForReviewEvent: 'ready',
  ConvertToDraftEvent: 'draft',
  ReviewRequestedEvent: 'review-request',
} as const
const PLAIN_TYPES = Object.keys(PLAIN_KINDS) as (keyof typeof PLAIN_KINDS)[]

const historyEvent = z
  .discriminatedUnion('__typename', [
    z.object({ __typename: z.literal('IssueComment'), createdAt: time, author: who, body: z.string() }),
    z.object({
      __typename: z.literal(['LabeledEvent', 'UnlabeledEvent']),
      createdAt: time,
      actor: who,
      label: z.object({ name: z.string() }),
    }),
    z.object({
      __typename: z.literal('PullRequestCommit'),
      commit: z.object({ committedDate: time, author: signature, committer: signature }),
    }),
    z.object({
      __typename: z.literal(['MilestonedEvent', 'DemilestonedEvent']),
      createdAt: time,
      actor: who,
      milestoneTitle: z.string(),
    }),
    z.object({ __typename: z.literal(PLAIN_TYPES), createdAt: time, actor: who }),
  ])
  .transform((node): HistoryEvent => {
    switch (node.__typename) {
      case 'IssueComment':
        return { kind: 'comment', actor: node.author, at: node.createdAt, body: node.body }
      case 'LabeledEvent':
      case 'UnlabeledEvent': {
        const kind = node.__typename === 'LabeledEvent' ? 'labeled' : 'unlabeled'
        return { kind, actor: node.actor, at: node.createdAt, label: node.label.name }
      }
      case 'MilestonedEvent':
        return { kind: 'milestone', actor: node.actor, at: node.createdAt, joined: node.milestoneTitle }
      case 'DemilestonedEvent':
        return { kind: 'milestone', actor: node.actor, at: node.createdAt, left: node.milestoneTitle }
      case 'PullRequestCommit': {
        const { author, committer, committedDate } = node.commit
        return {
          kind: 'commit',
          actor: WEB_COMMITTERS.includes(committer.login) ? author : committer,
          at: committedDate,
        }
      }
      default:
        return { kind: PLAIN_KINDS[node.__typename], actor: node.actor, at: node.createdAt }
    }
  })

/** A review that is not submitted yet has no date, and only its writer can see it. */
const reviewEvent = z
  .object({ submittedAt: time.nullable(), author: who, body: z.string() })
  .transform(({ submittedAt: at, author, body }): HistoryEvent | null =>
    at === null ? null : { kind: 'review', actor: author, at, body },
  )

/** The latest part of a timeline or of a list of reviews. */
export interface TimelinePage {
  readonly events: readonly HistoryEvent[]
  /** Where it starts, for asking what came before. */
  readonly cursor: string | null
  readonly isWhole: boolean
}

function timelinePageOf(event: z.ZodType<HistoryEvent | null>): z.ZodType<TimelinePage> {
  return z
    .object({
      pageInfo: z.object({ hasPreviousPage: z.boolean(), startCursor: z.string().nullable() }),
      nodes: z.array(event.nullable()),
    })
    .transform(({ pageInfo, nodes }) => ({
      events: nodes.filter((node) => node !== null),
      cursor: pageInfo.startCursor,
      isWhole: !pageInfo.hasPreviousPage,
    }))
}

export const historyFields = {
  updatedAt: time,
  timelineItems: timelinePageOf(historyEvent),
  reviews: timelinePageOf(reviewEvent).default({ events: [], cursor: null, isWhole: true }),
}

export function extended(page: TimelinePage, earlier: TimelinePage): TimelinePage {
  return page.isWhole ? page : { ...earlier, events: [...earlier.events, ...page.events] }
}

/** Merges the two lists, back to where one of them gives out. */
export function historyOf(
  timeline: TimelinePage,
  reviews: TimelinePage,
  updatedAt: number,
): Pick<OpenItem, 'history' | 'isHistoryWhole'> {
  let previous = -Infinity
  const dated = timeline.events.map((event) => {
    if (event.kind !== 'commit') previous = event.at
    // A commit carries any date that its author likes. Its push came after the event before it, and updated the item.
    return event.kind === 'commit' ? { ...event, at: Math.max(Math.min(event.at, updatedAt), previous) } : event
  })
  const horizon = Math.max(reach(timeline), reach(reviews))
  return {
    history: [...dated, ...reviews.events].filter(({ at }) => at > horizon).sort((a, b) => a.at - b.at),
    isHistoryWhole: timeline.isWhole && reviews.isWhole,
  }
}

/** The time after which the page lacks nothing. */
function reach({ events, isWhole }: TimelinePage): number {
  return isWhole ? -Infinity : (events.find(({ kind }) => kind !== 'commit')?.at ?? Infinity)
}
