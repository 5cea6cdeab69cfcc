import { z } from 'zod'
import type {
  ActiveItem,
  DescribedItem,
  LinkedItem,
  MilestoneEvent,
  TrackedItem,
} from '../../../core/milestone-items.js'
import { ISSUE_TYPE, optional } from '../../client/optional-fields.js'
import { PAGE_INFO, pageOf } from '../../client/pages.js'
import { itemState, labelNodes, nodesOf, time, typeName, who } from '../../client/shapes.js'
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
    ${PAGE_INFO}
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
  const own = type === 'PullRequest' ? 'baseRefName repository { defaultBranchRef { name } }' : ISSUE_TYPE
  return `${TRACKED} ${LINK} ${AUTHOR} labels(first: 100) { nodes { name } } ${own}`
}

const OWNERS = 'owners: assignees(first: 10) { nodes { login } }'
const LINKED_PULLS = `repository { nameWithOwner }
  closedByPullRequestsReferences(first: 10, includeClosedPrs: true) { nodes { ${LINK} repository { nameWithOwner isPrivate } } }`
/** GitHub allows an issue no more. */
const BLOCKED_BY = optional(`blockedBy(first: 50) { nodes { ${LINK} repository { nameWithOwner isPrivate } } }`)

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
    (event): MilestoneEvent =>
      'milestoneTitle' in event
        ? {
            kind: event.__typename === 'MilestonedEvent' ? 'entered' : 'left',
            at: event.createdAt,
            title: event.milestoneTitle,
          }
        : { kind: event.__typename === 'ClosedEvent' ? 'closed' : 'reopened', at: event.createdAt },
  )

export const movesPage = pageOf(move)

/** As it is listed, when only its first moves are known. */
export type Listed<Found extends TrackedItem> = Found & {
  readonly updatedAt: number
  /** The cursor of the rest. */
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

export const link = z.object({ number: z.number(), title: z.string(), url: z.string(), state: itemState })

const description = link
  .extend({
    author: who,
    labels: labelNodes,
    issueType: typeName,
    baseRefName: z.string().optional(),
    repository: z.object({ defaultBranchRef: z.object({ name: z.string() }).nullish() }).optional(),
  })
  .transform(({ baseRefName: name, repository, issueType, ...rest }) => ({
    ...rest,
    type: issueType,
    isPull: name !== undefined,
    base: name === undefined ? undefined : { name, isDefault: name === repository?.defaultBranchRef?.name },
  }))

const linkedItem = link.extend({ repository: z.object({ nameWithOwner: z.string(), isPrivate: z.boolean() }) })

const involvement = z
  .object({
    owners: nodesOf(z.object({ login: z.string() })),
    repository: z.object({ nameWithOwner: z.string().optional() }),
    closedByPullRequestsReferences: nodesOf(linkedItem).nullish(),
    blockedBy: nodesOf(linkedItem).nullish(),
  })
  .transform(({ owners, repository: own, closedByPullRequestsReferences: pulls, blockedBy }) => {
    const shown = (items: z.output<typeof linkedItem>[], isPull: boolean): LinkedItem[] =>
      items
        // Our token may see a private repository that the report's readers cannot.
        .filter(({ repository }) => !repository.isPrivate || repository.nameWithOwner === own.nameWithOwner)
        .map(({ number, title, url, state }) => ({ number, isPull, title, url, state }))
    return {
      assignees: owners.map(({ login }) => login),
      linkedPulls: shown(pulls ?? [], true),
      blockedBy: shown(blockedBy ?? [], false).filter(({ state }) => state === 'open'),
    }
  })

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
      ? `fragment item on Issue { ${described(type)} ${OWNERS} ${LINKED_PULLS} ${BLOCKED_BY} ...issue } ${OPEN_ITEM_FRAGMENTS.issue}`
      : `fragment item on PullRequest { ${described(type)} ${OWNERS} ...pull } ${OPEN_ITEM_FRAGMENTS.pull}`,
  variables: (type) => (type === 'Issue' ? [HISTORY_VARIABLES] : [HISTORY_VARIABLES, REVIEW_VARIABLES]),
  schema: DESCRIBED_ITEM.schema.and(involvement).and(openItem.transform((recent) => ({ recent }))),
}
