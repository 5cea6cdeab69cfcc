import { z } from 'zod'
import type { Access, Backlog, ListedPull, OpenItem } from '../core/backlog.js'
import { GitHubError } from '../core/errors.js'
import { fullName, type Item, type Milestone, type Repo } from '../core/item.js'
import { type Connection, isCutOff, type Params, type QueryOptions } from './connection.js'
import {
  AUTHOR,
  extended,
  HISTORY_VARIABLES,
  historyFields,
  historyOf,
  ISSUE_HISTORY,
  PULL_HISTORY,
  REVIEW_VARIABLES,
} from './history.js'
import { fetchItemIfIn, listOpenItemsIn } from './milestone-backlog.js'
import { listOpenPulls } from './open-pulls.js'
import { labelNames, time, who } from './shapes.js'

/** GitHub cuts a query off after 10 s, so a page is kept well below what it allows. */
const ITEMS_PER_PAGE = 50
const ACTS_WHEN_LISTING = 15
const MOST_ACTS = 100

const FIELDS = `number title closed locked createdAt updatedAt ${AUTHOR}
  milestone { state } assignees(first: 1) { totalCount } labels(first: 100) { nodes { name } }`
const ISSUE = `fragment issue on Issue { ${FIELDS} ${ISSUE_HISTORY} }`
const PULL = `fragment pull on PullRequest { ${FIELDS} isDraft headRefOid ${PULL_HISTORY} }`

function inRepository(name: string, variables: readonly string[], selection: string): string {
  return `query ${name}(${['$owner: String!, $name: String!', ...variables].join(', ')}) {
    repository(owner: $owner, name: $name) { ${selection} }
  }`
}

/** In order of creation, which no write changes: any other order would shift under the cursor. */
function listOf(field: string, fragment: string): string {
  return `page: ${field}(states: OPEN, first: $size, after: $after, orderBy: { field: CREATED_AT, direction: ASC }) {
    pageInfo { hasNextPage endCursor } nodes { ...${fragment} }
  }`
}

const PAGING = ['$size: Int!, $after: String', HISTORY_VARIABLES]
const OPEN_ISSUES = `${inRepository('OpenIssues', PAGING, listOf('issues', 'issue'))} ${ISSUE}`
const OPEN_PULLS = `${inRepository('OpenPulls', [...PAGING, REVIEW_VARIABLES], listOf('pullRequests', 'pull'))} ${PULL}`
const ACCESS = inRepository(
  'Access',
  [],
  `isArchived viewerPermission hasIssuesEnabled
  issues(states: OPEN, first: 1) { totalCount } pullRequests(states: OPEN, first: 1) { totalCount }`,
)

function itemsQuery(amount: number): string {
  const names = Array.from({ length: amount }, (_, index) => `n${index}`)
  const variables = [...names.map((name) => `$${name}: Int!`), HISTORY_VARIABLES, REVIEW_VARIABLES]
  const fields = names.map((name) => `${name}: issueOrPullRequest(number: $${name}) { ...issue ...pull }`)
  return `${inRepository('Items', variables, fields.join(' '))} ${ISSUE} ${PULL}`
}

const node = z.object({
  number: z.number(),
  title: z.string(),
  closed: z.boolean(),
  locked: z.boolean(),
  createdAt: time,
  author: who,
  milestone: z.object({ state: z.string() }).nullable(),
  assignees: z.object({ totalCount: z.number() }),
  labels: z.object({ nodes: labelNames }),
  isDraft: z.boolean().default(false),
  headRefOid: z.string().optional(),
  ...historyFields,
})
type Node = z.output<typeof node>

/** For other queries that list open items. The fragments are called `issue` and `pull`. */
export const OPEN_ITEM_FRAGMENTS = { issue: ISSUE, pull: PULL }
export const openItem = node.transform(toOpenItem)

const total = z.object({ totalCount: z.number() })
const access = z
  .object({
    isArchived: z.boolean(),
    viewerPermission: z.string().nullable(),
    hasIssuesEnabled: z.boolean(),
    issues: total,
    pullRequests: total,
  })
  .transform(
    ({ isArchived, viewerPermission, hasIssuesEnabled, issues, pullRequests }): Access => ({
      isArchived,
      isBelowTriage: viewerPermission === 'READ',
      hasIssues: hasIssuesEnabled,
      openItems: (hasIssuesEnabled ? issues.totalCount : 0) + pullRequests.totalCount,
    }),
  )
const nodesByAlias = z.record(z.string(), node.nullable())
const listing = z.object({
  page: z.object({
    pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
    nodes: z.array(node.nullable()),
  }),
})

export class GitHubBacklog implements Backlog {
  #pageSize = ITEMS_PER_PAGE

  constructor(
    private readonly connection: Connection,
    private readonly repo: Repo,
  ) {}

  access(): Promise<Access> {
    return this.#ask(ACCESS, {}, access)
  }

  async *openItems({ hasIssues }: Pick<Access, 'hasIssues'>): AsyncIterable<OpenItem> {
    for (const query of hasIssues ? [OPEN_ISSUES, OPEN_PULLS] : [OPEN_PULLS]) {
      let after: string | null = null
      do {
        const page = await this.#page(query, after)
        yield* page.nodes.filter(isOpen).map(toOpenItem)
        after = page.pageInfo.hasNextPage ? page.pageInfo.endCursor : null
      } while (after !== null)
    }
  }

  openPulls({ withChecks }: { withChecks: boolean }): AsyncIterable<ListedPull> {
    return listOpenPulls(this.connection, this.repo, withChecks)
  }

  /** A page that GitHub cuts off is halved, and the size that worked is kept. */
  async #page(query: string, after: string | null): Promise<z.output<typeof listing>['page']> {
    const size = this.#pageSize
    try {
      return (await this.#ask(query, { size, after, acts: ACTS_WHEN_LISTING }, listing, { canShrink: size > 1 })).page
    } catch (error) {
      if (size === 1 || !isCutOff(error)) throw error
      this.#pageSize = Math.ceil(size / 2)
      return this.#page(query, after)
    }
  }

  async reread(numbers: readonly number[]): Promise<OpenItem[]> {
    try {
      return (await this.#nodes(numbers)).map(toOpenItem)
    } catch (error) {
      if (numbers.length === 1 || !isCutOff(error)) throw error
      const half = Math.ceil(numbers.length / 2)
      return [...(await this.reread(numbers.slice(0, half))), ...(await this.reread(numbers.slice(half)))]
    }
  }

  async withWholeHistory(number: number): Promise<OpenItem | undefined> {
    let [known] = await this.#nodes([number])
    while (known && !(known.timelineItems.isWhole && known.reviews.isWhole)) {
      const { timelineItems, reviews } = known
      const [earlier] = await this.#nodes([number], { actsBefore: timelineItems.cursor, reviewsBefore: reviews.cursor })
      known = earlier && {
        ...known,
        timelineItems: extended(timelineItems, earlier.timelineItems),
        reviews: extended(reviews, earlier.reviews),
      }
    }
    return known && toOpenItem(known)
  }

  openItemsIn(milestone: Milestone): Promise<Item[]> {
    return listOpenItemsIn(this.connection, milestone)
  }

  itemIfIn(number: number, milestone: Milestone): Promise<Item | undefined> {
    return fetchItemIfIn(this.connection, number, milestone)
  }

  async #nodes(numbers: readonly number[], cursors: Params = {}): Promise<Node[]> {
    const aliases = Object.fromEntries(numbers.map((number, index) => [`n${index}`, number]))
    const found = await this.#ask(
      itemsQuery(numbers.length),
      { ...aliases, ...cursors, acts: MOST_ACTS },
      nodesByAlias,
      { canShrink: numbers.length > 1 },
    )
    return Object.values(found).filter(isOpen)
  }

  async #ask<Answer>(
    query: string,
    variables: Params,
    schema: z.ZodType<Answer>,
    options?: QueryOptions,
  ): Promise<Answer> {
    const { owner, name } = this.repo
    const answer = z.object({ repository: schema.nullable() })
    const { repository } = await this.connection.query(query, { owner, name, ...variables }, answer, options)
    if (repository !== null) return repository
    throw new GitHubError(`there is no repository ${fullName(this.repo)}, or this token cannot see it`, 404)
  }
}

function isOpen(found: Node | null): found is Node {
  return found?.closed === false
}

function toOpenItem(found: Node): OpenItem {
  return {
    number: found.number,
    isPull: found.headRefOid !== undefined,
    title: found.title,
    author: found.author,
    createdAt: found.createdAt,
    labels: found.labels.nodes,
    isLocked: found.locked,
    isDraft: found.isDraft,
    isAssigned: found.assignees.totalCount > 0,
    milestone: found.milestone ? (found.milestone.state === 'OPEN' ? 'open' : 'closed') : undefined,
    head: found.headRefOid,
    ...historyOf(found.timelineItems, found.reviews, found.updatedAt),
  }
}
