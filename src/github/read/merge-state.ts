import { z } from 'zod'
import type { CheckResult, MergeReader, MergeState, WorkflowRun } from '../../core/merge.js'
import { subjectOf } from '../check-subject.js'
import { Batches } from '../client/batches.js'
import { allNodes, OLDEST_FIRST, PAGE_INFO, pageOf } from '../client/pages.js'
import { inRepository, type RepoConnection } from '../client/repo-connection.js'
import { body, nodesOf, time, WHO, who } from '../client/shapes.js'
import { COMMENT_FIELDS, postFields } from './comments.js'
import { PULL_FIELDS, pullNode, type SchemaSupport, toPull, withStacks } from './pull-snapshot.js'

const WORKFLOW_RUN = 'workflowRun { databaseId event workflow { name } }'
const CONTEXTS = `${PAGE_INFO} nodes {
  ... on StatusContext { context state }
  ... on CheckRun { databaseId name conclusion completedAt externalId checkSuite { app { slug } ${WORKFLOW_RUN} } }
}`
const RENEWALS = {
  REOPENED_EVENT: 'ReopenedEvent',
  READY_FOR_REVIEW_EVENT: 'ReadyForReviewEvent',
  HEAD_REF_FORCE_PUSHED_EVENT: 'HeadRefForcePushedEvent',
  BASE_REF_CHANGED_EVENT: 'BaseRefChangedEvent',
  AUTOMATIC_BASE_CHANGE_SUCCEEDED_EVENT: 'AutomaticBaseChangeSucceededEvent',
}
const RENEWAL = Object.values(RENEWALS).map((type) => `... on ${type} { createdAt }`)
const stackIf = (hasStacks: boolean): string => (hasStacks ? 'stack { baseRefName }' : '')

const stateFields = (hasStacks: boolean): string => `
  number id headRefOid baseRefName mergeable mergeStateStatus reviewDecision ${stackIf(hasStacks)}
  isMergeQueueEnabled mergeQueueEntry { position enqueuer ${WHO} }
  removals: timelineItems(last: 1, itemTypes: [REMOVED_FROM_MERGE_QUEUE_EVENT]) {
    nodes { ... on RemovedFromMergeQueueEvent { createdAt reason actor ${WHO} } }
  }
  renewals: timelineItems(last: 1, itemTypes: [${Object.keys(RENEWALS).join(', ')}]) { nodes { ${RENEWAL.join(' ')} } }
  baseRef {
    target { ... on Commit { statusCheckRollup { state } } }
    refUpdateRule { requiredStatusCheckContexts }
    rules(first: 100) { nodes { parameters { ... on RequiredStatusChecksParameters { requiredStatusChecks { context } } } } }
  }
  commits(last: 1) { nodes { commit {
    oid
    statusCheckRollup { contexts(first: 100) { ${CONTEXTS} } }
    checkSuites(last: 100) { nodes { conclusion ${WORKFLOW_RUN} } }
  } } }`

const MORE_CONTEXTS = inRepository(
  'MoreChecks',
  '$oid: GitObjectID!, $after: String',
  `object(oid: $oid) { ... on Commit { statusCheckRollup { contexts(first: 100, after: $after) { ${CONTEXTS} } } } }`,
)

const STATES: Readonly<Record<string, CheckResult['state']>> = {
  SUCCESS: 'success',
  NEUTRAL: 'neutral',
  SKIPPED: 'skipped',
  PENDING: 'running',
  EXPECTED: 'running',
}
/** A conclusion that is not known here has failed. */
const checkState = z
  .string()
  .nullable()
  .transform((state) => (state === null ? 'running' : (STATES[state] ?? 'failed')))

const workflowRun = z
  .object({ databaseId: z.number(), event: z.string(), workflow: z.object({ name: z.string() }) })
  .nullable()
  .transform((run): WorkflowRun | undefined =>
    run ? { id: run.databaseId, event: run.event, workflow: run.workflow.name } : undefined,
  )

const status = z
  .object({ context: z.string(), state: checkState })
  .transform(({ context, state }): CheckResult => ({ name: context, state }))
const checkRun = z
  .object({
    databaseId: z.number(),
    name: z.string(),
    conclusion: checkState,
    completedAt: time.nullable(),
    externalId: z.string().nullable(),
    checkSuite: z.object({ app: z.object({ slug: z.string() }).nullable(), workflowRun }),
  })
  .transform(
    ({ databaseId, name, conclusion, completedAt, externalId, checkSuite }): CheckResult => ({
      name,
      state: conclusion,
      run: {
        id: databaseId,
        publisher: checkSuite.app ? `${checkSuite.app.slug}[bot]` : undefined,
        completedAt: completedAt ?? undefined,
        workflowRun: checkSuite.workflowRun,
        subject: subjectOf(name, externalId),
      },
    }),
  )
const rollup = z.object({ contexts: pageOf(z.union([status, checkRun])) }).transform(({ contexts }) => contexts)
const moreContexts = z
  .object({ object: z.object({ statusCheckRollup: rollup }) })
  .transform(({ object }) => object.statusCheckRollup)

const rule = z.object({
  parameters: z.object({ requiredStatusChecks: z.array(z.object({ context: z.string() })).optional() }).nullable(),
})
const commit = z.object({
  oid: z.string(),
  statusCheckRollup: rollup.nullable(),
  checkSuites: nodesOf(z.object({ conclusion: checkState, workflowRun })),
})
const stateNode = z.object({
  number: z.number(),
  id: z.string(),
  headRefOid: z.string(),
  baseRefName: z.string(),
  mergeable: z.string(),
  mergeStateStatus: z.string(),
  reviewDecision: z.string().nullable(),
  stack: z.unknown().optional(),
  isMergeQueueEnabled: z.boolean(),
  mergeQueueEntry: z.object({ position: z.number(), enqueuer: who }).nullable(),
  removals: nodesOf(z.object({ createdAt: time, reason: body, actor: who })),
  renewals: nodesOf(z.object({ createdAt: time })),
  baseRef: z
    .object({
      target: z.object({ statusCheckRollup: z.object({}).nullable() }),
      refUpdateRule: z.object({ requiredStatusCheckContexts: z.array(z.string()).nullable() }).nullable(),
      rules: nodesOf(rule).nullable(),
    })
    .nullable(),
  commits: nodesOf(z.object({ commit })),
})
type StateNode = z.output<typeof stateNode>

function mergeabilityOf({ mergeable, mergeStateStatus }: StateNode): MergeState['mergeability'] {
  if (mergeable === 'CONFLICTING' || mergeStateStatus === 'DIRTY') return 'conflict'
  if (mergeable !== 'MERGEABLE' || mergeStateStatus === 'UNKNOWN') return 'unknown'
  if (mergeStateStatus === 'BEHIND') return 'behind'
  // `UNSTABLE` speaks of checks that are not required, which are judged one by one.
  return ['CLEAN', 'HAS_HOOKS', 'UNSTABLE'].includes(mergeStateStatus) ? 'clean' : 'blocked'
}

async function toState(connection: RepoConnection, node: StateNode): Promise<MergeState> {
  const { number, id, headRefOid: oid, baseRef, mergeQueueEntry: entry, removals, commits } = node
  // The list of commits can lag behind the head, and another commit's checks say nothing of it.
  const head = commits.find(({ commit }) => commit.oid === oid)?.commit
  const fetchPage = (after: string | null): Promise<z.output<typeof rollup>> =>
    connection.queryRepository(MORE_CONTEXTS, { oid, after }, moreContexts)
  const ruled = (baseRef?.rules ?? []).flatMap(({ parameters }) => parameters?.requiredStatusChecks ?? [])
  return {
    number,
    id,
    headSha: oid,
    baseRef: node.baseRefName,
    mergeability: head ? mergeabilityOf(node) : 'unknown',
    lacksReview: node.reviewDecision !== null && node.reviewDecision !== 'APPROVED',
    isInStack: Boolean(node.stack),
    results: head?.statusCheckRollup ? await allNodes(fetchPage, head.statusCheckRollup) : [],
    // GitHub opens a suite for every App that could check the commit, and most of those never start.
    workflowRuns: (head?.checkSuites ?? []).flatMap(({ workflowRun: run, conclusion }) =>
      run ? [{ ...run, state: conclusion }] : [],
    ),
    requiredChecks: [
      ...(baseRef?.refUpdateRule?.requiredStatusCheckContexts ?? []),
      ...ruled.map(({ context }) => context),
    ],
    hasChecksOnBase: Boolean(baseRef?.target.statusCheckRollup),
    renewedAt: node.renewals.at(-1)?.createdAt,
    hasQueue: node.isMergeQueueEnabled,
    queueEntry: entry ? { position: entry.position, by: entry.enqueuer.login } : undefined,
    removal: removals.map(({ createdAt, actor, reason }) => ({ at: createdAt, by: actor.login, reason })).at(-1),
  }
}

const openQuery = (hasStacks: boolean): string =>
  inRepository(
    'OpenPulls',
    '$after: String, $size: Int!',
    `pullRequests(states: OPEN, first: $size, after: $after, ${OLDEST_FIRST}) {
      ${PAGE_INFO} nodes { ${PULL_FIELDS} ${stackIf(hasStacks)} }
    }`,
  )
const openPage = z.object({ pullRequests: pageOf(pullNode) }).transform(({ pullRequests }) => pullRequests)

const MERGED = inRepository(
  'MergedPulls',
  '',
  `pullRequests(states: MERGED, first: 30, orderBy: { field: UPDATED_AT, direction: DESC }) {
    nodes { number mergedAt mergedBy ${WHO} ${COMMENT_FIELDS} }
  }`,
)
const merged = z.object({
  pullRequests: nodesOf(
    postFields.pick({ comments: true }).extend({ number: z.number(), mergedAt: time, mergedBy: who }),
  ),
})

export function mergeReader(connection: RepoConnection, schema: SchemaSupport): MergeReader {
  return {
    async states(numbers) {
      const nodes = await withStacks(schema, (hasStacks) => {
        const fragment = `fragment pull on PullRequest { ${stateFields(hasStacks)} }`
        const lookup = { name: 'MergeStates', type: 'Int!', field: 'pullRequest(number: $key) { ...pull }', fragment }
        return new Batches(connection).each(numbers, lookup, stateNode)
      })
      const states: MergeState[] = []
      for (const node of nodes) states.push(await toState(connection, node))
      return states
    },

    async openPulls() {
      const batches = new Batches(connection)
      const nodes = await allNodes((after) =>
        withStacks(schema, (hasStacks) => batches.page(openQuery(hasStacks), { after }, openPage)),
      )
      return nodes.map(toPull)
    },

    async mergedPulls() {
      const { pullRequests } = await connection.queryRepository(MERGED, {}, merged)
      return pullRequests.map((pull) => ({ ...pull, mergedBy: pull.mergedBy.login, comments: pull.comments.nodes }))
    },
  }
}
