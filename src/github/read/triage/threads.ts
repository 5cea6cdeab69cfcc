import { z } from 'zod'
import type { PostList, ThreadPage, TriageReader } from '../../../core/triage.js'
import { Batches } from '../../client/batches.js'
import type { Params } from '../../client/connection.js'
import { OLDEST_FIRST, PAGE_INFO, pageOf } from '../../client/pages.js'
import { inRepository, type RepoConnection } from '../../client/repo-connection.js'
import { OPEN_ITEM_FRAGMENTS } from '../backlog.js'
import { HISTORY_VARIABLES, REVIEW_VARIABLES } from '../history.js'
import { closedThread, FIELDS, LATEST_EVENTS, openThread, POSTS, postPage, toPostList } from './shapes.js'

/** Pull requests cannot be filtered by date, so the closed ones are read newest first, until they are too old. */
const LISTS = {
  openIssues: `issues(states: OPEN, ${OLDEST_FIRST}`,
  openPulls: `pullRequests(states: OPEN, ${OLDEST_FIRST}`,
  closedIssues: `issues(states: CLOSED, filterBy: { since: $since }, ${OLDEST_FIRST}`,
  closedPulls: 'pullRequests(states: [CLOSED, MERGED], orderBy: { field: UPDATED_AT, direction: DESC }',
}
type List = keyof typeof LISTS
const NAMES = Object.keys(LISTS) as List[]

/** All four lists share a request, so that a small repository costs one. */
const THREADS = `${inRepository(
  'Threads',
  [
    `$size: Int!, $since: DateTime!, ${HISTORY_VARIABLES}, ${REVIEW_VARIABLES}`,
    ...NAMES.map((name) => `$${name}: Boolean!, $${name}After: String`),
  ].join(', '),
  `hasIssuesEnabled issues(states: OPEN, first: 1) { totalCount } pullRequests(states: OPEN, first: 1) { totalCount }
  ${NAMES.map(
    (name) =>
      `${name}: ${LISTS[name]}, first: $size, after: $${name}After) @include(if: $${name}) { ${PAGE_INFO} nodes { ${FIELDS[name]} } }`,
  ).join('\n')}`,
)} ${OPEN_ITEM_FRAGMENTS.issue} ${OPEN_ITEM_FRAGMENTS.pull}`

const END = { nodes: [], next: null }
const total = z.object({ totalCount: z.number() }).transform(({ totalCount }) => totalCount)
const threads = z
  .object({
    hasIssuesEnabled: z.boolean(),
    issues: total,
    pullRequests: total,
    openIssues: pageOf(openThread).default(END),
    openPulls: pageOf(openThread).default(END),
    closedIssues: pageOf(closedThread).default(END),
    closedPulls: pageOf(closedThread).default(END),
  })
  .transform(({ hasIssuesEnabled, ...lists }) =>
    hasIssuesEnabled ? lists : { ...lists, issues: 0, openIssues: END, closedIssues: END },
  )
const postsByAlias = z.record(z.string(), z.object({ page: postPage }).nullable())

export function threadsReader(connection: RepoConnection): Pick<TriageReader, 'threads' | 'laterPosts'> {
  const batches = new Batches(connection)
  return {
    async *threads(since): AsyncGenerator<ThreadPage> {
      let cursors = new Map<List, string | null>(NAMES.map((name) => [name, null]))
      while (cursors.size > 0) {
        const lists = NAMES.flatMap((name): [string, unknown][] => [
          [name, cursors.has(name)],
          [`${name}After`, cursors.get(name)],
        ])
        const variables = { ...Object.fromEntries(lists), since: new Date(since).toISOString(), events: LATEST_EVENTS }
        const page = await batches.query((size) => [THREADS, { ...variables, size: Math.ceil(size / 2) }], threads)
        cursors = new Map(NAMES.flatMap((name) => (page[name].next === null ? [] : [[name, page[name].next]])))
        if (page.closedPulls.nodes.some(({ updatedAt }) => updatedAt < since)) cursors.delete('closedPulls')
        yield {
          open: [...page.openIssues.nodes, ...page.openPulls.nodes],
          closed: [...page.closedIssues.nodes, ...page.closedPulls.nodes],
          total: page.issues + page.pullRequests,
          isLast: cursors.size === 0,
        }
      }
    },

    async laterPosts(lists) {
      const found: PostList[] = []
      while (found.length < lists.length) {
        let asked = lists
        const pages = await batches.query((size) => {
          asked = lists.slice(found.length, found.length + Math.ceil(size / 2))
          return laterPostsQuery(asked)
        }, postsByAlias)
        found.push(...asked.map(({ kind }, at) => toPostList(kind, pages[`n${at}`]?.page ?? END)))
      }
      return found
    },
  }
}

function laterPostsQuery(lists: Parameters<TriageReader['laterPosts']>[0]): [string, Params] {
  const fields = lists.map(({ kind }, at) => {
    const page = `{ page: ${kind}(first: 100, after: $after${at}) { ${POSTS[kind]} } }`
    const ofIssue = kind === 'comments' ? `... on Issue ${page}` : ''
    return `n${at}: issueOrPullRequest(number: $n${at}) { ${ofIssue} ... on PullRequest ${page} }`
  })
  const declared = lists.map((_, at) => `$n${at}: Int!, $after${at}: String`)
  const variables = lists.flatMap(({ number, next }, at): [string, unknown][] => [
    [`n${at}`, number],
    [`after${at}`, next],
  ])
  return [inRepository('LaterPosts', declared.join(', '), fields.join('\n')), Object.fromEntries(variables)]
}
