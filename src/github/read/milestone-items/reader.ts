import { z } from 'zod'
import { GitHubError } from '../../../core/errors.js'
import { fullName, type Item, type Repo } from '../../../core/item.js'
import type { ActiveItem, DescribedItem, MilestoneItems, TrackedItem } from '../../../core/milestone-items.js'
import type { OpenItem } from '../../../core/open-item.js'
import type { Connection, Params } from '../../client/connection.js'
import { queryItem } from '../../client/item-query.js'
import { Queries } from '../../client/queries.js'
import { GitHubBacklog } from '../backlog.js'
import { GitHubBackports } from './backports.js'
import {
  ACTIVE_ITEM,
  DESCRIBED_ITEM,
  type Depth,
  type ItemType,
  type Listed,
  movesField,
  movesPage,
  pageOf,
  TRACKED_ITEM,
} from './shapes.js'

const ACTS_WHEN_LISTING = 10
const MAX_ACTS = 100
const ITEMS_PER_REREAD = 50
const MILESTONES_PER_QUERY = 100

const LABELS = '$labels: [String!]'
const OPEN_LABELLED = 'states: OPEN, labels: $labels'

/** No write changes this order, so nothing shifts under the cursor. */
const OLDEST_FIRST = 'orderBy: { field: CREATED_AT, direction: ASC }'
const LATER_MOVES = movesField('first: 100, after: $after')
const MOVES_QUERY = `query Moves($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    item: issueOrPullRequest(number: $number) { ... on Issue { ${LATER_MOVES} } ... on PullRequest { ${LATER_MOVES} } }
  }
}`

interface Listing {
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

export class GitHubMilestoneItems implements MilestoneItems {
  constructor(
    private readonly connection: Connection,
    private readonly repo: Repo,
  ) {}

  get backports(): GitHubBackports {
    return new GitHubBackports(this.connection, this.repo)
  }

  async openIn(milestone: number): Promise<ActiveItem[]> {
    const listing = { milestone, filter: `states: OPEN, ${OLDEST_FIRST}` }
    return [
      ...(await this.#list({ ...listing, type: 'Issue' }, ACTIVE_ITEM)),
      ...(await this.#list({ ...listing, type: 'PullRequest' }, ACTIVE_ITEM)),
    ]
  }

  async closedIn(milestone: number): Promise<DescribedItem[]> {
    const list = (type: ItemType, states: string): Promise<DescribedItem[]> =>
      this.#list({ type, milestone, filter: `states: ${states}, ${OLDEST_FIRST}` }, DESCRIBED_ITEM)
    return [...(await list('Issue', 'CLOSED')), ...(await list('PullRequest', '[CLOSED, MERGED]'))]
  }

  async outside(labels: readonly string[], milestones: readonly number[]): Promise<ActiveItem[]> {
    if (labels.length === 0) return []
    const list = (type: ItemType, filter: string, milestone?: number): Promise<ActiveItem[]> =>
      this.#list(
        { type, milestone, filter: `${filter}, ${OLDEST_FIRST}`, variables: [LABELS], values: { labels } },
        ACTIVE_ITEM,
      )
    const items = [
      ...(await list('Issue', 'filterBy: { states: OPEN, labels: $labels, milestone: null }')),
      ...(await list('PullRequest', OPEN_LABELLED)),
    ]
    for (const milestone of await this.#withOpenIssues(labels, milestones)) {
      items.push(...(await list('Issue', OPEN_LABELLED, milestone)))
    }
    const latest = new Map(items.map((item) => [item.number, item]))
    return [...latest.values()].filter(({ milestone }) => milestone === undefined || milestones.includes(milestone))
  }

  /** Most old milestones have none, and one request says so for a hundred of them. */
  async #withOpenIssues(labels: readonly string[], milestones: readonly number[]): Promise<number[]> {
    const counts = z.record(z.string(), z.object({ issues: z.object({ totalCount: z.number() }) }).nullable())
    const found: number[] = []
    for (let from = 0; from < milestones.length; from += MILESTONES_PER_QUERY) {
      const some = milestones.slice(from, from + MILESTONES_PER_QUERY)
      const fields = some.map(
        (n) => `m${n}: milestone(number: ${n}) { issues(first: 1, ${OPEN_LABELLED}) { totalCount } }`,
      )
      const query = `query Leftovers($owner: String!, $name: String!, ${LABELS}) {
        repository(owner: $owner, name: $name) { ${fields.join(' ')} }
      }`
      const answer = await this.connection.query(query, { ...this.repo, labels }, z.object({ repository: counts }))
      found.push(...some.filter((n) => answer.repository[`m${n}`]?.issues.totalCount))
    }
    return found
  }

  async item({ number, isPull }: Pick<Item, 'number' | 'isPull'>): Promise<ActiveItem> {
    const type = isPull ? 'PullRequest' : 'Issue'
    const query = `query Blocker($owner: String!, $name: String!, $number: Int!, ${ACTIVE_ITEM.variables?.(type).join(', ')}) {
      repository(owner: $owner, name: $name) { item: issueOrPullRequest(number: $number) { ...item } }
    } ${ACTIVE_ITEM.fragments(type)}`
    const variables = { ...this.repo, number, acts: MAX_ACTS }
    return this.#withAllMoves(await queryItem(this.connection, query, variables, ACTIVE_ITEM.schema))
  }

  issuesUpdatedSince(time: number): Promise<TrackedItem[]> {
    const filter = `filterBy: { since: $since }, ${OLDEST_FIRST}`
    const values = { since: new Date(time).toISOString() }
    return this.#list({ type: 'Issue', filter, variables: ['$since: DateTime'], values }, TRACKED_ITEM)
  }

  /** Pull requests have no filter by time. */
  pullsUpdatedSince(updatedSince: number): Promise<DescribedItem[]> {
    const filter = 'orderBy: { field: UPDATED_AT, direction: DESC }'
    return this.#list({ type: 'PullRequest', filter, updatedSince }, DESCRIBED_ITEM)
  }

  async lookFurtherBack(numbers: readonly number[]): Promise<OpenItem[]> {
    const backlog = new GitHubBacklog(this.connection, this.repo)
    const items: OpenItem[] = []
    for (let from = 0; from < numbers.length; from += ITEMS_PER_REREAD) {
      items.push(...(await backlog.reread(numbers.slice(from, from + ITEMS_PER_REREAD))))
    }
    return items
  }

  async #list<Found extends TrackedItem>(listing: Listing, depth: Depth<Listed<Found>>): Promise<Found[]> {
    const { milestone, values, updatedSince = -Infinity } = listing
    const query = queryFor(listing, depth)
    const page = z.object({ page: pageOf(depth.schema) })
    const scope = milestone === undefined ? page : z.object({ scope: page.nullable() }).transform(({ scope }) => scope)
    const queries = new Queries(this.connection, this.repo)

    // GitHub can list an item once for each label that matches.
    const items = new Map<number, Found>()
    let after: string | null = null
    for (;;) {
      const variables: Params = { ...values, milestone, after, acts: ACTS_WHEN_LISTING }
      const found = await queries.ask((size) => ({ query, variables: { ...variables, size } }), scope.nullable())
      if (!found) throw new GitHubError(`${fullName(this.repo)} or its milestone is no longer there`, 404)
      const { nodes, next } = found.page
      const wanted = nodes.filter(({ updatedAt }) => updatedAt >= updatedSince)
      for (const item of wanted) items.set(item.number, await this.#withAllMoves(item))
      if (next === null || wanted.length < nodes.length) return [...items.values()]
      after = next
    }
  }

  async #withAllMoves<Found extends TrackedItem>(item: Listed<Found>): Promise<Found> {
    const moves = [...item.moves]
    let after = item.moreMoves
    while (after !== null) {
      const variables = { ...this.repo, number: item.number, after }
      const more = await queryItem(this.connection, MOVES_QUERY, variables, z.object({ moves: movesPage }))
      moves.push(...more.moves.nodes)
      after = more.moves.next
    }
    return { ...item, moves }
  }
}

function queryFor({ type, filter, variables = [], milestone }: Listing, depth: Depth<unknown>): string {
  const page = `page: ${type === 'Issue' ? 'issues' : 'pullRequests'}(first: $size, after: $after, ${filter}) {
    pageInfo { hasNextPage endCursor } nodes { ...item }
  }`
  const declared = [
    '$owner: String!, $name: String!, $size: Int!, $after: String',
    ...(milestone === undefined ? [] : ['$milestone: Int!']),
    ...variables,
    ...(depth.variables?.(type) ?? []),
  ]
  return `query MilestoneItems(${declared.join(', ')}) {
    repository(owner: $owner, name: $name) {
      ${milestone === undefined ? page : `scope: milestone(number: $milestone) { ${page} }`}
    }
  } ${depth.fragments(type)}`
}
