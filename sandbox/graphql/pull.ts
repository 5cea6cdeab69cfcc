import type { Item } from '../item.js'
import { type CheckRun, type Json, type Review } from '../model.js'
import { Pull } from '../pull.js'
import type { Repository } from '../repository.js'
import { mergeFields } from './commits.js'
import { connection, listConnection, type Paging } from './connection.js'
import { pullsThatClose } from './item-lists.js'
import { baseRefNode, mergingFields, rollupNode, workflowSuites } from './merging.js'
import { actorNode, postNode, timelineNode } from './timeline.js'

type Filtered = Paging & { filterBy?: { checkName: string } }

export function pullFields(repo: Repository, pull: Pull, itemNode: (item: Item) => Json): Json {
  const { stack } = pull
  const commitNode = (entry: Pull['timeline'][number]): Json => {
    const commit = timelineNode(entry).commit as Json
    return {
      ...commit,
      authors: (paging: Paging) => listConnection([commit.author], paging, (author) => author as Json),
      associatedPullRequests: (paging: Paging) =>
        connection(
          repo.items.filter((other) => other instanceof Pull && other.headSha === pull.headSha),
          paging,
          itemNode,
        ),
      statusCheckRollup: () => rollupNode(repo, pull.headSha),
      checkSuites: ({ filterBy, ...paging }: Filtered) => {
        if (!filterBy) return workflowSuites(repo, pull.headSha, paging)
        const runs = repo.checkRuns.filter(
          ({ headSha, name }) => headSha === pull.headSha && name === filterBy.checkName,
        )
        return listConnection([...new Map(runs.map((run) => [run.by, run])).values()], paging, suiteNode)
      },
    }
  }
  return {
    ...mergeFields(pull),
    ...mergingFields(repo, pull),
    isDraft: pull.draft,
    headRefName: pull.headRef,
    headRefOid: pull.headSha,
    baseRefName: pull.baseRef,
    baseRefOid: pull.baseSha,
    authorAssociation: () => (['none', 'read'].includes(repo.roleOf(pull.author)) ? 'CONTRIBUTOR' : 'COLLABORATOR'),
    files: (paging: Paging) =>
      listConnection(pull.files, paging, ({ filename, status }) => ({
        path: filename,
        changeType: status === 'removed' ? 'DELETED' : status.toUpperCase(),
      })),
    closingIssuesReferences: (paging: Paging) =>
      connection(
        repo.items.filter((item) => !item.isPull && pullsThatClose(repo, item).includes(pull)),
        paging,
        itemNode,
      ),
    baseRef: () => baseRefNode(repo, pull.baseRef),
    changedFiles: pull.files.length,
    additions: pull.files.reduce((sum, file) => sum + file.additions, 0),
    deletions: pull.files.reduce((sum, file) => sum + file.deletions, 0),
    stack: stack && {
      baseRefName: pull.trunk,
      entries: (paging: Paging) =>
        listConnection(stack, paging, (each) => ({ position: stack.indexOf(each) + 1, pullRequest: itemNode(each) })),
    },
    commits: (paging: Paging) =>
      connection(
        pull.timeline.filter((entry) => 'sha' in entry),
        paging,
        (entry) => ({ commit: commitNode(entry) }),
      ),
    reviewRequests: (paging: Paging) =>
      listConnection(pull.reviewers, paging, (name) => ({
        requestedReviewer: name.includes('/') ? { __typename: 'Team', combinedSlug: name } : actorNode(name),
      })),
    reviews: ({ states, ...paging }: Paging & { states?: string[] }) =>
      connection(
        pull.reviews.filter(({ state }) => states?.includes(state.toUpperCase()) ?? true),
        paging,
        (review) => reviewNode(pull, review),
      ),
  }
}

/** An App's suite, which shows its latest run of a name. */
function suiteNode({ by, name, externalId, conclusion, completedAt }: CheckRun): Json {
  const run = { name, externalId, conclusion: conclusion?.toUpperCase(), completedAt }
  return { app: { slug: by.replace('[bot]', '') }, checkRuns: () => ({ nodes: [run] }) }
}

function reviewNode(pull: Pull, review: Review): Json {
  return {
    ...postNode(review),
    authorAssociation: pull.repo.associationOf(review.by),
    state: review.state.toUpperCase(),
    commit: { oid: review.commit },
    comments: (paging: Paging) =>
      connection(
        pull.threadReplies.filter(({ id }) => id === review.id + 1),
        paging,
        postNode,
      ),
  }
}
