import { z } from 'zod'
import type { Access, Backlog, OpenItem } from '../../core/backlog.js'
import { isDashboard } from '../../core/dashboard.js'
import { GitHubError } from '../../core/errors.js'
import type { Fix } from '../../core/open-item.js'
import { withoutRollovers } from '../../core/rollover-record.js'
import { isCutOff, type Params } from '../client/connection.js'
import { ISSUE_TYPE, optional } from '../client/optional-fields.js'
import { OLDEST_FIRST, PAGE_INFO, type Page, pageOf } from '../client/pages.js'
import { inRepository, type RepoConnection } from '../client/repo-connection.js'
import { body, labelNodes, nodesOf, time, typeName, who } from '../client/shapes.js'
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
import { fetchItemIfIn, listOpenItemsIn } from './milestones.js'
import { listOpenPulls } from './open-pulls.js'

/** GitHub cuts a query off after 10 s, so a page is kept well below what it allows. */
const ITEMS_PER_PAGE = 50
const EVENTS_WHEN_LISTING = 15
const MAX_EVENTS = 100
/** Past this many items that cannot be listed, the trouble is GitHub's and not theirs. */
const MAX_UNLISTED = 10

const FIELDS = `number title closed locked createdAt updatedAt ${AUTHOR}
  milestone { state description } assignees(first: 1) { totalCount } labels(first: 100) { nodes { name } }`
const STRUCTURE = `${ISSUE_TYPE} ${optional('subIssuesSummary { total completed }')}
  ${optional('issueDependenciesSummary { blockedBy }')}`
const ISSUE = `fragment issue on Issue { ${FIELDS} body ${STRUCTURE} ${ISSUE_HISTORY} }`
const PULL = `fragment pull on PullRequest { ${FIELDS} isDraft headRefOid ${PULL_HISTORY} }`
const FIXES = `fragment fixes on Issue {
  fixes: closedByPullRequestsReferences(first: 100, includeClosedPrs: true) {
    nodes { number createdAt closedAt repository { nameWithOwner } }
  }
}`

function listOf(field: string, selection: string): string {
  return `page: ${field}(states: OPEN, first: $size, after: $after, ${OLDEST_FIRST}) { ${PAGE_INFO} nodes { ${selection} } }`
}

const PAGING = `$size: Int!, $after: String, ${HISTORY_VARIABLES}`
const LISTS = {
  issues: `${inRepository('OpenIssues', PAGING, listOf('issues', '...issue ...fixes'))} ${ISSUE} ${FIXES}`,
  pullRequests: `${inRepository('OpenPulls', `${PAGING}, ${REVIEW_VARIABLES}`, listOf('pullRequests', '...pull'))} ${PULL}`,
}
type List = keyof typeof LISTS
const ACCESS = inRepository(
  'Access',
  '',
  `isArchived viewerPermission hasIssuesEnabled
  issues(states: OPEN, first: 1) { totalCount } pullRequests(states: OPEN, first: 1) { totalCount }`,
)

function itemsQuery(amount: number): string {
  const names = Array.from({ length: amount }, (_, index) => `n${index}`)
  const variables = [...names.map((name) => `$${name}: Int!`), HISTORY_VARIABLES, REVIEW_VARIABLES]
  const fields = names.map((name) => `${name}: issueOrPullRequest(number: $${name}) { ...issue ...fixes ...pull }`)
  return `${inRepository('Items', variables.join(', '), fields.join(' '))} ${ISSUE} ${FIXES} ${PULL}`
}

const fix = z
  .object({
    number: z.number(),
    createdAt: time,
    closedAt: time.nullable(),
    repository: z.object({ nameWithOwner: z.string() }),
  })
  .transform(
    ({ number, createdAt, closedAt, repository }): Fix => ({
      name: `${repository.nameWithOwner}#${number}`,
      openedAt: createdAt,
      closedAt: closedAt ?? undefined,
    }),
  )

const node = z.object({
  number: z.number(),
  title: z.string(),
  body,
  closed: z.boolean(),
  locked: z.boolean(),
  createdAt: time,
  author: who,
  milestone: z.object({ state: z.string(), description: body }).nullable(),
  fixes: nodesOf(fix).nullish(),
  issueType: typeName,
  subIssuesSummary: z.object({ total: z.number(), completed: z.number() }).nullish(),
  issueDependenciesSummary: z.object({ blockedBy: z.number() }).nullish(),
  assignees: z.object({ totalCount: z.number() }),
  labels: labelNodes,
  isDraft: z.boolean().default(false),
  headRefOid: z.string().optional(),
  ...historyFields,
})
type ItemNode = z.output<typeof node>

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
const listing = z.object({ page: pageOf(node) })
const bareListing = z.object({ page: pageOf(z.object({ number: z.number() })) })

interface ItemPage extends Page<ItemNode> {
  /** Why an item was left out. */
  readonly failure?: GitHubError
}

export function githubBacklog(connection: RepoConnection): Backlog {
  let pageSize = ITEMS_PER_PAGE

  /** A page that GitHub cuts off is halved, and the size that worked is kept. */
  async function fetchPage(list: List, after: string | null): Promise<ItemPage> {
    const size = pageSize
    try {
      const variables = { size, after, events: EVENTS_WHEN_LISTING }
      return (await connection.queryRepository(LISTS[list], variables, listing, { canShrink: size > 1 })).page
    } catch (error) {
      if (!isCutOff(error)) throw error
      pageSize = size === 1 ? ITEMS_PER_PAGE : Math.ceil(size / 2)
      return size === 1 ? stepOver(list, after) : fetchPage(list, after)
    }
  }

  /** One item that GitHub always cuts off would hide all that come after it. */
  async function stepOver(list: List, after: string | null): Promise<ItemPage> {
    const query = inRepository('NextItem', '$size: Int!, $after: String', listOf(list, 'number'))
    const { page } = await connection.queryRepository(query, { size: 1, after }, bareListing, { canShrink: true })
    const [item] = page.nodes
    return { nodes: [], next: page.next, failure: item && new GitHubError(`GitHub cut off #${item.number}`, 502) }
  }

  async function reread(numbers: readonly number[]): Promise<OpenItem[]> {
    try {
      return (await fetchNodes(numbers)).map(toOpenItem)
    } catch (error) {
      if (numbers.length === 1 || !isCutOff(error)) throw error
      const half = Math.ceil(numbers.length / 2)
      return [...(await reread(numbers.slice(0, half))), ...(await reread(numbers.slice(half)))]
    }
  }

  async function fetchNodes(numbers: readonly number[], cursors: Params = {}): Promise<ItemNode[]> {
    const aliases = Object.fromEntries(numbers.map((number, index) => [`n${index}`, number]))
    const variables = { ...aliases, ...cursors, events: MAX_EVENTS }
    const canShrink = numbers.length > 1
    const found = await connection.queryRepository(itemsQuery(numbers.length), variables, nodesByAlias, {
      canShrink,
    })
    return Object.values(found).filter(isOpen)
  }

  return {
    access: () => connection.queryRepository(ACCESS, {}, access),

    /** Yields all that GitHub will list, and only then rejects for what it would not. */
    async *openItems({ hasIssues }) {
      const failures: GitHubError[] = []
      const lists: List[] = hasIssues ? ['issues', 'pullRequests'] : ['pullRequests']
      for (const list of lists) {
        let after: string | null = null
        do {
          const page: ItemPage = await fetchPage(list, after).catch((error: unknown) => {
            if (error instanceof GitHubError) return { nodes: [], next: null, failure: error }
            throw error
          })
          if (page.failure) failures.push(page.failure)
          yield* page.nodes.filter(isOpen).map(toOpenItem)
          after = page.next
        } while (after !== null && failures.length < MAX_UNLISTED)
      }
      const [first] = failures
      if (first) throw new GitHubError([...new Set(failures.map(({ message }) => message))].join('; '), first.status)
    },

    openPulls: ({ withPosts }) => listOpenPulls(connection, withPosts),
    reread,

    async withWholeHistory(number) {
      let [known] = await fetchNodes([number])
      while (known && !(known.timelineItems.isWhole && known.reviews.isWhole)) {
        const { timelineItems, reviews } = known
        const [earlier] = await fetchNodes([number], {
          eventsBefore: timelineItems.cursor,
          reviewsBefore: reviews.cursor,
        })
        known = earlier && {
          ...known,
          timelineItems: extended(timelineItems, earlier.timelineItems),
          reviews: extended(reviews, earlier.reviews),
        }
      }
      return known && toOpenItem(known)
    },

    openItemsIn: (milestone) => listOpenItemsIn(connection, milestone),
    itemIfIn: (number, milestone) => fetchItemIfIn(connection, number, milestone),
  }
}

function isOpen(found: ItemNode | null): found is ItemNode {
  return found?.closed === false
}

function toOpenItem(found: ItemNode): OpenItem {
  const { history, isHistoryWhole } = historyOf(found.timelineItems, found.reviews, found.updatedAt)
  const subIssues = found.subIssuesSummary
  return {
    number: found.number,
    isPull: found.headRefOid !== undefined,
    title: found.title,
    author: found.author,
    createdAt: found.createdAt,
    updatedAt: found.updatedAt,
    labels: found.labels,
    isLocked: found.locked,
    isDraft: found.isDraft,
    isDashboard: isDashboard(found),
    isAssigned: found.assignees.totalCount > 0,
    milestone: found.milestone ? (found.milestone.state === 'OPEN' ? 'open' : 'closed') : undefined,
    head: found.headRefOid,
    fixes: found.fixes ?? [],
    type: found.issueType,
    openSubIssues: subIssues ? subIssues.total - subIssues.completed : undefined,
    openDependencies: found.issueDependenciesSummary?.blockedBy,
    history: withoutRollovers(history, found.number, found.milestone?.description ?? ''),
    isHistoryWhole,
  }
}
