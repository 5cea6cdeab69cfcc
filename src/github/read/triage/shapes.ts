import { z } from 'zod'
import { isDashboard } from '../../../core/dashboard.js'
import type { Association, OpenThread, PostList, Thread } from '../../../core/triage.js'
import { ISSUE_TYPE } from '../../client/optional-fields.js'
import { PAGE_INFO, type Page, pageOf } from '../../client/pages.js'
import { body, labelNodes, nodesOf, time, typeName, WHO, who } from '../../client/shapes.js'
import { openItem } from '../backlog.js'

/** Enough for the first reply of nearly every item. The rest are read further. */
const FIRST_POSTS = 10
export const LATEST_EVENTS = 15

const WRITER = `author ${WHO} authorAssociation`
export const POSTS = {
  comments: `${PAGE_INFO} nodes { ${WRITER} at: createdAt body }`,
  reviews: `${PAGE_INFO} nodes { ${WRITER} at: submittedAt body }`,
}

const ISSUE = `number createdAt closedAt ${WRITER} labels(first: 100) { nodes { name } }
  firstComments: comments(first: ${FIRST_POSTS}) { ${POSTS.comments} }`
const PULL = `${ISSUE} isDraft firstReviews: reviews(first: ${FIRST_POSTS}) { ${POSTS.reviews} }
  ready: timelineItems(first: 1, itemTypes: [READY_FOR_REVIEW_EVENT]) { nodes { ... on ReadyForReviewEvent { createdAt } } }`
const OPEN = `url people: assignees(first: 10) { nodes { login } }
  lastComments: comments(last: ${LATEST_EVENTS}) { nodes { ${WRITER} } }`
const REVIEWS = `reviewRequests(first: 30) {
    nodes { requestedReviewer { ... on User { login } ... on Team { combinedSlug } } }
  }
  verdicts: reviews(last: 30, states: [APPROVED, CHANGES_REQUESTED]) { nodes { ${WRITER} submittedAt state } }`

export const FIELDS = {
  openIssues: `${ISSUE} ${OPEN} ...issue`,
  openPulls: `${PULL} ${OPEN} ${REVIEWS} ...pull`,
  closedIssues: `${ISSUE} updatedAt body ${ISSUE_TYPE}`,
  closedPulls: `${PULL} updatedAt`,
}

const writer = z.object({ author: who, authorAssociation: z.string() })
const post = writer.extend({ at: time.nullable(), body: z.string() })
export const postPage = pageOf(post)
const NO_POSTS = { nodes: [], next: null }

export function associationsOf(writers: readonly z.output<typeof writer>[]): Association[] {
  return writers
    .filter(({ authorAssociation }) => ['OWNER', 'MEMBER', 'COLLABORATOR'].includes(authorAssociation))
    .map(({ author, authorAssociation }) => ({ login: author.login, isMember: authorAssociation !== 'COLLABORATOR' }))
}

/** A review that is not submitted yet has no date, and only its writer can see it. */
export function toPostList(kind: PostList['kind'], { nodes, next }: Page<z.output<typeof post>>): PostList {
  const posts = nodes.flatMap(({ author, at, body }) => (at === null ? [] : [{ author, at, body }]))
  return { kind, posts, next, associations: associationsOf(nodes) }
}

const threadFields = writer.extend({
  number: z.number(),
  createdAt: time,
  updatedAt: time,
  closedAt: time.nullable(),
  body,
  labels: labelNodes,
  issueType: typeName,
  isDraft: z.boolean().default(false),
  firstComments: postPage,
  firstReviews: postPage.default(NO_POSTS),
  ready: nodesOf(z.object({ createdAt: time })).default([]),
})

function conversationOf(raw: z.output<typeof threadFields>): Pick<Thread, 'readyAt' | 'lists' | 'associations'> {
  return {
    readyAt: raw.ready[0]?.createdAt,
    lists: [toPostList('comments', raw.firstComments), toPostList('reviews', raw.firstReviews)],
    associations: associationsOf([raw]),
  }
}

export const closedThread = threadFields.transform((raw): Thread & { updatedAt: number } => {
  const { number, author, createdAt, updatedAt, closedAt, labels, issueType: type, isDraft } = raw
  const dates = { createdAt, updatedAt, closedAt: closedAt ?? updatedAt }
  return { number, author, labels, type, isDraft, isDashboard: isDashboard(raw), ...dates, ...conversationOf(raw) }
})

const reviewer = z.object({ login: z.string().optional(), combinedSlug: z.string().optional() }).nullable()
const openFields = threadFields
  .extend({
    url: z.string(),
    people: nodesOf(z.object({ login: z.string() })),
    lastComments: nodesOf(writer),
    reviewRequests: nodesOf(z.object({ requestedReviewer: reviewer })).default([]),
    verdicts: nodesOf(writer.extend({ submittedAt: time, state: z.string() })).default([]),
  })
  .transform((raw) => ({
    ...conversationOf(raw),
    associations: associationsOf([raw, ...raw.lastComments, ...raw.verdicts]),
    closedAt: undefined,
    url: raw.url,
    assignees: raw.people.map(({ login }) => login),
    requested: raw.reviewRequests.flatMap(({ requestedReviewer: to }) => to?.login ?? to?.combinedSlug ?? []),
    verdicts: raw.verdicts.map(({ author, submittedAt: at, state }) => ({
      author,
      at,
      isApproval: state === 'APPROVED',
    })),
  }))

export const openThread: z.ZodType<OpenThread> = openItem.and(openFields)
