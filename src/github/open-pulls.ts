import { z } from 'zod'
import type { ListedPull } from '../core/backlog.js'
import type { Repo } from '../core/item.js'
import { subjectOf } from './check-subject.js'
import type { Connection } from './connection.js'
import { body, labelNames, milestoneTitle, time } from './shapes.js'

const QUERY = `query PullChecks($owner: String!, $name: String!, $after: String, $size: Int!, $withChecks: Boolean!, $order: IssueOrder!) {
  repository(owner: $owner, name: $name) {
    pullRequests(states: OPEN, first: $size, after: $after, orderBy: $order) {
      pageInfo { hasNextPage endCursor }
      nodes {
        number title body isDraft baseRefName updatedAt milestone { title } labels(first: 100) { nodes { name } }
        statusCheckRollup @include(if: $withChecks) { contexts(last: 100) { nodes { ... on CheckRun { name externalId conclusion } } } }
      }
    }
  }
}`

const context = z.object({
  name: z.string().default(''),
  externalId: z.string().nullish(),
  conclusion: z.string().nullish(),
})

const pull = z
  .object({
    number: z.number(),
    title: z.string(),
    body,
    isDraft: z.boolean(),
    labels: z.object({ nodes: labelNames }).transform(({ nodes }) => nodes),
    milestone: milestoneTitle,
    baseRefName: z.string(),
    updatedAt: time,
    statusCheckRollup: z.object({ contexts: z.object({ nodes: z.array(context) }) }).nullish(),
  })
  .transform(({ baseRefName, statusCheckRollup, ...rest }): ListedPull => {
    const checks = (statusCheckRollup?.contexts.nodes ?? []).flatMap(({ name, externalId, conclusion }) => {
      const subject = subjectOf(name, externalId ?? null)
      return subject ? [{ name, subject, isSuccess: conclusion === 'SUCCESS' }] : []
    })
    return { ...rest, baseRef: baseRefName, checks }
  })

const answer = z.object({
  repository: z.object({
    pullRequests: z.object({
      pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
      nodes: z.array(pull),
    }),
  }),
})

export async function* listOpenPulls(
  connection: Connection,
  repo: Repo,
  withChecks: boolean,
): AsyncIterable<ListedPull> {
  // Newest first skips one that is updated between two pages. A caller that sees the checks finds it the next time.
  const order = withChecks ? { field: 'UPDATED_AT', direction: 'DESC' } : { field: 'CREATED_AT', direction: 'ASC' }
  let after: string | null = null
  do {
    const page: z.output<typeof answer> = await connection.query(
      QUERY,
      { ...repo, after, withChecks, order, size: withChecks ? 25 : 100 },
      answer,
    )
    const { nodes, pageInfo }: typeof page.repository.pullRequests = page.repository.pullRequests
    yield* nodes
    after = pageInfo.hasNextPage ? pageInfo.endCursor : null
  } while (after !== null)
}
