import { z } from 'zod'
import { GitHubError } from '../../../core/errors.js'
import { fullName, uniqueByNumber } from '../../../core/item.js'
import type { ActiveItem, DescribedItem, MilestoneItems, TrackedItem } from '../../../core/milestone-items.js'
import type { OpenItem } from '../../../core/open-item.js'
import { Batches } from '../../client/batches.js'
import type { Params } from '../../client/connection.js'
import { allNodes, eachPage, OLDEST_FIRST, PAGE_INFO, pageOf } from '../../client/pages.js'
import { inRepository, onItem, type RepoConnection } from '../../client/repo-connection.js'
import { githubBacklog } from '../backlog.js'
import { backportReader } from './backports.js'
import {
  ACTIVE_ITEM,
  DESCRIBED_ITEM,
  type Depth,
  type ItemType,
  type Listed,
  movesField,
  movesPage,
  TRACKED_ITEM,
} from './shapes.js'

const EVENTS_WHEN_LISTING = 10
const MAX_EVENTS = 100
const ITEMS_PER_REREAD = 50
const MILESTONES_PER_QUERY = 100

const LABELS = '$labels: [String!]'
const OPEN_LABELLED = 'states: OPEN, labels: $labels'

const ONE_ITEM = 'item: issueOrPullRequest(number: $number) { ...item }'
const MOVES_QUERY = onItem('Moves', '$after: String', movesField('first: 100, after: $after'))
const laterMoves = z.object({ moves: movesPage })

interface ItemSearch {
  readonly type: ItemType
  /** The connection's arguments, other than its paging. */
  readonly filter: string
  /** Those that `filter` uses, by their declarations. */
  readonly variables?: readonly string[]
  readonly values?: Params
  /** Without one, the whole repository is listed. */
  readonly milestone?: number
  /** For a list with the latest first: where to stop. */
  readonly updatedSince?: number
}

export function milestoneItems(connection: RepoConnection): MilestoneItems {
  /** Most old milestones have none, and one request says so for a hundred of them. */
  async function withOpenIssues(labels: readonly string[], milestones: readonly number[]): Promise<number[]> {
    const counts = z.record(z.string(), z.object({ issues: z.object({ totalCount: z.number() }) }).nullable())
    const found: number[] = []
    for (let from = 0; from < milestones.length; from += MILESTONES_PER_QUERY) {
      const some = milestones.slice(from, from + MILESTONES_PER_QUERY)
      const fields = some.map(
        (n) => `m${n}: milestone(number: ${n}) { issues(first: 1, ${OPEN_LABELLED}) { totalCount } }`,
      )
      const query = inRepository('Leftovers', LABELS, fields.join(' '))
      const answer = await connection.queryRepository(query, { labels }, counts)
      found.push(...some.filter((n) => answer[`m${n}`]?.issues.totalCount))
    }
    return found
  }

  async function listItems<Found extends TrackedItem>(
    search: ItemSearch,
    depth: Depth<Listed<Found>>,
  ): Promise<Found[]> {
    const { milestone, values, updatedSince = -Infinity } = search
    const query = queryFor(search, depth)
    const page = z.object({ page: pageOf(depth.schema) })
    const scope = milestone === undefined ? page : z.object({ scope: page.nullable() }).transform(({ scope }) => scope)
    const batches = new Batches(connection)
    const pages = eachPage(async (after) => {
      const found = await batches.page(query, { ...values, milestone, after, events: EVENTS_WHEN_LISTING }, scope)
      if (!found) throw new GitHubError(`${fullName(connection.repo)} or its milestone is no longer there`, 404)
      return found.page
    })

    const items: Found[] = []
    for await (const nodes of pages) {
      const wanted = nodes.filter(({ updatedAt }) => updatedAt >= updatedSince)
      for (const item of wanted) items.push(await withAllMoves(item))
      if (wanted.length < nodes.length) break
    }
    // GitHub can list an item once for each label that matches.
    return uniqueByNumber(items)
  }

  async function withAllMoves<Found extends TrackedItem>(item: Listed<Found>): Promise<Found> {
    const { number, moves, moreMoves } = item
    const all = await allNodes(
      async (after) => (await connection.queryItem(MOVES_QUERY, { number, after }, laterMoves)).moves,
      { nodes: [...moves], next: moreMoves },
    )
    return { ...item, moves: all }
  }

  return {
    backports: backportReader(connection),

    async openIn(milestone) {
      const search = { milestone, filter: `states: OPEN, ${OLDEST_FIRST}` }
      return [
        ...(await listItems({ ...search, type: 'Issue' }, ACTIVE_ITEM)),
        ...(await listItems({ ...search, type: 'PullRequest' }, ACTIVE_ITEM)),
      ]
    },

    async closedIn(milestone) {
      const list = (type: ItemType, states: string): Promise<DescribedItem[]> =>
        listItems({ type, milestone, filter: `states: ${states}, ${OLDEST_FIRST}` }, DESCRIBED_ITEM)
      return [...(await list('Issue', 'CLOSED')), ...(await list('PullRequest', '[CLOSED, MERGED]'))]
    },

    async outside(labels, milestones) {
      if (labels.length === 0) return []
      const list = (type: ItemType, filter: string, milestone?: number): Promise<ActiveItem[]> =>
        listItems(
          { type, milestone, filter: `${filter}, ${OLDEST_FIRST}`, variables: [LABELS], values: { labels } },
          ACTIVE_ITEM,
        )
      const items = [
        ...(await list('Issue', 'filterBy: { states: OPEN, labels: $labels, milestone: null }')),
        ...(await list('PullRequest', OPEN_LABELLED)),
      ]
      for (const milestone of await withOpenIssues(labels, milestones)) {
        items.push(...(await list('Issue', OPEN_LABELLED, milestone)))
      }
      return uniqueByNumber(items).filter(({ milestone }) => milestone === undefined || milestones.includes(milestone))
    },

    async item({ number, isPull }) {
      const type = isPull ? 'PullRequest' : 'Issue'
      const declared = ACTIVE_ITEM.variables?.(type).join(', ') ?? ''
      const query = `${inRepository('Blocker', `$number: Int!, ${declared}`, ONE_ITEM)} ${ACTIVE_ITEM.fragments(type)}`
      const variables = { number, events: MAX_EVENTS }
      return withAllMoves(await connection.queryItem(query, variables, ACTIVE_ITEM.schema))
    },

    issuesUpdatedSince(time) {
      const filter = `filterBy: { since: $since }, ${OLDEST_FIRST}`
      const values = { since: new Date(time).toISOString() }
      return listItems({ type: 'Issue', filter, variables: ['$since: DateTime'], values }, TRACKED_ITEM)
    },

    /** Pull requests have no filter by time. */
    pullsUpdatedSince(updatedSince) {
      const filter = 'orderBy: { field: UPDATED_AT, direction: DESC }'
      return listItems({ type: 'PullRequest', filter, updatedSince }, DESCRIBED_ITEM)
    },

    async lookFurtherBack(numbers) {
      const backlog = githubBacklog(connection)
      const items: OpenItem[] = []
      for (let from = 0; from < numbers.length; from += ITEMS_PER_REREAD) {
        items.push(...(await backlog.reread(numbers.slice(from, from + ITEMS_PER_REREAD))))
      }
      return items
    },
  }
}

function queryFor({ type, filter, variables = [], milestone }: ItemSearch, depth: Depth<unknown>): string {
  const page = `page: ${type === 'Issue' ? 'issues' : 'pullRequests'}(first: $size, after: $after, ${filter}) {
    ${PAGE_INFO} nodes { ...item }
  }`
  const declared = [
    '$size: Int!, $after: String',
    ...(milestone === undefined ? [] : ['$milestone: Int!']),
    ...variables,
    ...(depth.variables?.(type) ?? []),
  ]
  const selection = milestone === undefined ? page : `scope: milestone(number: $milestone) { ${page} }`
  return `${inRepository('MilestoneItems', declared.join(', '), selection)} ${depth.fragments(type)}`
}
