import { HttpError } from '../exchange.js'
import type { Hub } from '../hub.js'
import { type CheckRun, type Json, type Login, type WorkflowRun } from '../model.js'
import { Pull } from '../pull.js'
import type { Repository } from '../repository.js'
import { listConnection, type Paging } from './connection.js'
import { actorNode } from './timeline.js'

function workflowRunNode(run: WorkflowRun | undefined): Json | null {
  return run ? { databaseId: run.id, event: run.event, workflow: { name: run.workflow } } : null
}

function checkRunNode({ id, name, by, externalId, conclusion, completedAt, workflowRun }: CheckRun): Json {
  return {
    __typename: 'CheckRun',
    databaseId: id,
    name,
    externalId,
    conclusion: conclusion?.toUpperCase() ?? null,
    completedAt: conclusion ? completedAt : null,
    checkSuite: { app: { slug: by.replace('[bot]', '') }, workflowRun: workflowRunNode(workflowRun) },
  }
}

/** It holds runs that have been superseded, and the newest first: GitHub promises no order. */
export function rollupNode(repo: Repository, sha: string | undefined): Json | null {
  const statuses = new Map(repo.statuses.filter((each) => each.sha === sha).map((each) => [each.context, each.state]))
  const contexts = [
    ...repo.checkRuns.filter(({ headSha }) => headSha === sha).map(checkRunNode),
    ...[...statuses].map(([context, state]) => ({
      __typename: 'StatusContext',
      context,
      state: String(state).toUpperCase(),
    })),
  ].reverse()
  if (contexts.length === 0) return null
  return { state: 'PENDING', contexts: (paging: Paging) => listConnection(contexts, paging, (node) => node) }
}

export function workflowSuites(repo: Repository, sha: string, paging: Paging): Json {
  return listConnection(
    repo.workflowRuns.filter(({ headSha }) => headSha === sha),
    paging,
    (run) => ({ conclusion: run.conclusion?.toUpperCase() ?? null, workflowRun: workflowRunNode(run) }),
  )
}

export function baseRefNode(repo: Repository, branch: string): Json {
  const oid = repo.git.resolve(`refs/heads/${branch}`)
  const { classic, rulesets = [] } = branch === repo.defaultBranch ? repo.protection : {}
  return {
    target: { __typename: 'Commit', oid, statusCheckRollup: () => rollupNode(repo, oid) },
    refUpdateRule: typeof classic === 'object' ? { requiredStatusCheckContexts: classic.contexts } : null,
    rules: (paging: Paging) =>
      listConnection(rulesets === 'unavailable' ? [] : rulesets, paging, (contexts) => ({
        parameters: {
          __typename: 'RequiredStatusChecksParameters',
          requiredStatusChecks: contexts.map((context) => ({ context })),
        },
      })),
  }
}

export function mergingFields(repo: Repository, pull: Pull): Json {
  const { queued } = pull
  const status = (): string => pull.mergeStateStatus ?? (pull.hasConflict ? 'DIRTY' : 'CLEAN')
  return {
    id: String(pull.id),
    mergeStateStatus: status,
    mergeable: () => ({ UNKNOWN: 'UNKNOWN', DIRTY: 'CONFLICTING' })[status()] ?? 'MERGEABLE',
    reviewDecision: pull.reviewDecision ?? null,
    mergedBy: () => pull.timeline.flatMap(({ event, by }) => (event === 'merged' ? actorNode(by) : []))[0] ?? null,
    isMergeQueueEnabled: repo.hasMergeQueue,
    isInMergeQueue: queued !== undefined,
    mergeQueueEntry: queued && {
      baseCommit: { oid: queued.base },
      headCommit: { oid: queued.head },
      position: queued.position,
      enqueuer: actorNode(queued.by),
    },
  }
}

export function mergeSettings({ mergeMethods, hasMergeQueue }: Repository): Json {
  return {
    mergeCommitAllowed: mergeMethods.includes('merge'),
    squashMergeAllowed: mergeMethods.includes('squash'),
    rebaseMergeAllowed: mergeMethods.includes('rebase'),
    mergeQueue: hasMergeQueue ? { id: 'queue' } : null,
  }
}

export function queueMutations(hub: Hub, viewer: Login): Json {
  function pullWith(id: string): Pull {
    const pull = hub.repositories.flatMap(({ items }) => items).find((item) => String(item.id) === id)
    if (!(pull instanceof Pull)) throw new HttpError(404, `Could not resolve to a node with the global id of '${id}'`)
    return pull
  }
  return {
    enqueuePullRequest({ input }: { input: { pullRequestId: string; expectedHeadOid: string } }) {
      const pull = pullWith(input.pullRequestId)
      if (pull.queued) throw new HttpError(422, 'Pull request is already in the queue')
      if (pull.headSha !== input.expectedHeadOid) throw new HttpError(422, 'Head branch was modified.')
      pull.enqueue(viewer)
      return { clientMutationId: null }
    },
    dequeuePullRequest({ input }: { input: { id: string } }) {
      const pull = pullWith(input.id)
      if (!pull.queued) throw new HttpError(422, 'Pull request is not in the queue')
      pull.dequeue(viewer, 'manual')
      return { clientMutationId: null }
    },
  }
}
