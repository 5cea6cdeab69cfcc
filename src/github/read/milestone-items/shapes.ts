import { z } from 'zod'
import type { ActiveItem, DescribedItem, LinkedItem, Move, TrackedItem } from '../../../core/milestone-items.js'
import { labelNames, time, who } from '../../client/shapes.js'
import { OPEN_ITEM_FRAGMENTS, openItem } from '../backlog.js'
import { AUTHOR, HISTORY_VARIABLES, REVIEW_VARIABLES } from '../history.js'

export type ItemType = 'Issue' | 'PullRequest'

/** How much of each item a query asks for, and what that is parsed into. */
export interface Depth<Found> {
  /** Defines the fragment `item`. */
  readonly fragments: (type: ItemType) => string
  readonly variables?: (type: ItemType) => readonly string[]
  readonly schema: z.ZodType<Found>
}

const MOVES_WHEN_LISTING = 25

export function movesField(paging: string): string {
  return `moves: timelineItems(${paging}, itemTypes: [MILESTONED_EVENT, DEMILESTONED_EVENT, CLOSED_EVENT, REOPENED_EVENT]) {
    pageInfo { hasNextPage endCursor }
    nodes {
      __typename
      ... on MilestonedEvent { createdAt milestoneTitle } ... on DemilestonedEvent { createdAt milestoneTitle }
      ... on ClosedEvent { createdAt } ... on ReopenedEvent { createdAt }
    }
  }`
}

const TRACKED = `number createdAt updatedAt closed closedAt milestone { number } ${movesField(`first: ${MOVES_WHEN_LISTING}`)}`
export const LINK = 'number title url state'

function described(type: ItemType): string {
  const base = type === 'PullRequest' ? 'baseRefName repository { defaultBranchRef { name } }' : ''
  return `${TRACKED} ${LINK} ${AUTHOR} labels(first: 100) { nodes { name } } ${base}`
}

const OWNERS = 'owners: assignees(first: 10) { nodes { login } }'
const LINKED_PULLS = `repository { nameWithOwner }
  closedByPullRequestsReferences(first: 10, includeClosedPrs: true) { nodes { ${LINK} repository { nameWithOwner isPrivate } } }`

const move = z
  .discriminatedUnion('__typename', [
    z.object({
      __typename: z.literal(['MilestonedEvent', 'DemilestonedEvent']),
      createdAt: time,
      milestoneTitle: z.string(),
    }),
    z.object({ __typename: z.literal(['ClosedEvent', 'ReopenedEvent']), createdAt: time }),
  ])
  .transform(
    (event): Move =>
      'milestoneTitle' in event
        ? {
            kind: event.__typename === 'MilestonedEvent' ? 'entered' : 'left',
            at: event.createdAt,
            title: event.milestoneTitle,
          }
        : { kind: event.__typename === 'ClosedEvent' ? 'closed' : 'reopened', at: event.createdAt },
  )

/** A page of a connection. GitHub leaves a null where the token may not see. */
export function pageOf<Found>(node: z.ZodType<Found>): z.ZodType<{ nodes: Found[]; next: string | null }> {
  return z
    .object({
      pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
      nodes: z.array(node.nullable()),
    })
    .transform(({ pageInfo, nodes }) => ({
      nodes: nodes.filter((found) => found !== null),
      next: pageInfo.hasNextPage ? pageInfo.endCursor : null,
    }))
}

export const movesPage = pageOf(move)

/** As it is listed, when only its first moves are known. */
export type Listed<Found extends TrackedItem> = Found & {
  readonly updatedAt: number
  readonly moreMoves: string | null
}

const tracked = z
  .object({
    number: z.number(),
    createdAt: time,
    updatedAt: time,
    closed: z.boolean(),
    closedAt: time.nullable(),
    milestone: z.object({ number: z.number() }).nullable(),
    moves: movesPage,
  })
  .transform(
    ({ number, createdAt, updatedAt, closed, closedAt, milestone, moves }): Listed<TrackedItem> => ({
      number,
      createdAt,
      updatedAt,
      closedAt: closed ? (closedAt ?? updatedAt) : undefined,
      milestone: milestone?.number,
      moves: moves.nodes,
      moreMoves: moves.next,
    }),
  )

const STATES = { OPEN: 'open', CLOSED: 'closed', MERGED: 'merged' } as const
export const link = z.object({
  number: z.number(),
  title: z.string(),
  url: z.string(),
  state: z.enum(['OPEN', 'CLOSED', 'MERGED']).transform((state) => STATES[state]),
})

const description = link
  .extend({
    author: who,
    labels: z.object({ nodes: labelNames }),
    baseRefName: z.string().optional(),
    repository: z.object({ defaultBranchRef: z.object({ name: z.string() }).nullish() }).optional(),
  })
  .transform(({ labels, baseRefName: name, repository, ...rest }) => ({
    ...rest,
    isPull: name !== undefined,
    labels: labels.nodes,
    base: name === undefined ? undefined : { name, isDefault: name === repository?.defaultBranchRef?.name },
  }))

const linkedPull = link.extend({ repository: z.object({ nameWithOwner: z.string(), isPrivate: z.boolean() }) })

const involvement = z
  .object({
    owners: z.object({ nodes: z.array(z.object({ login: z.string() }).nullable()) }),
    repository: z.object({ nameWithOwner: z.string().optional() }),
    closedByPullRequestsReferences: z.object({ nodes: z.array(linkedPull.nullable()) }).nullish(),
  })
  .transform(({ owners, repository: own, closedByPullRequestsReferences: linked }) => ({
    assignees: owners.nodes.flatMap((owner) => owner?.login ?? []),
    linkedPulls: (linked?.nodes ?? [])
      .filter((pull) => pull !== null)
      // Our token may see a private repository that the report's readers cannot.
      .filter(({ repository }) => !repository.isPrivate || repository.nameWithOwner === own.nameWithOwner)
      .map(({ number, title, url, state }): LinkedItem => ({ number, isPull: true, title, url, state })),
  }))

export const TRACKED_ITEM: Depth<Listed<TrackedItem>> = {
  fragments: (type) => `fragment item on ${type} { ${TRACKED} }`,
  schema: tracked,
}

export const DESCRIBED_ITEM: Depth<Listed<DescribedItem>> = {
  fragments: (type) => `fragment item on ${type} { ${described(type)} }`,
  schema: tracked.and(description),
}

export const ACTIVE_ITEM: Depth<Listed<ActiveItem>> = {
  fragments: (type) =>
    type === 'Issue'
      ? `fragment item on Issue { ${described(type)} ${OWNERS} ${LINKED_PULLS} ...issue } ${OPEN_ITEM_FRAGMENTS.issue}`
      : `fragment item on PullRequest { ${described(type)} ${OWNERS} ...pull } ${OPEN_ITEM_FRAGMENTS.pull}`,
  variables: (type) => (type === 'Issue' ? [HISTORY_VARIABLES] : [HISTORY_VARIABLES, REVIEW_VARIABLES]),
  schema: DESCRIBED_ITEM.schema.and(involvement).and(openItem.transform((recent) => ({ recent }))),
}
