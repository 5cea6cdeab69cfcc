// Each node is a plain object of the fields that Plimsoll asks for; a field with arguments is a function of them.
import { createHash } from 'node:crypto'
import { HttpError } from '../exchange.js'
import type { Hub } from '../hub.js'
import type { Item } from '../item.js'
import { isBot, type Json, type Login, timestamp } from '../model.js'
import { Pull } from '../pull.js'
import type { Repository } from '../repository.js'
import { historyFields, mergeTime, refNode, revisionNode } from './commits.js'
import { connection, listConnection, type Paging } from './connection.js'
import { itemLists, pullsThatClose, stateOf } from './item-lists.js'
import { mergeSettings, queueMutations, rollupNode } from './merging.js'
import { pullFields } from './pull.js'
import { actorNode, editNode, postNode, TIMELINE_TYPES, timelineNode } from './timeline.js'

const BLOB_TEXT_LIMIT = 512 * 1024

export function queryRoot(hub: Hub, viewer: Login): Json {
  return {
    ...queueMutations(hub, viewer),
    viewer: { login: viewer },
    repositoryOwner: ({ login }: { login: string }) => {
      const owner = hub.owner(login)
      const owned = hub.repositories.filter((repo) => repo.owner === owner)
      const repositories = (paging: Paging): Json => connection(owned, paging, (repo) => repositoryNode(repo, viewer))
      return owner ? { __typename: 'Organization', repositories } : null
    },
    search: ({ query, ...paging }: Paging & { query: string }) =>
      (query.includes(' is:issue ') ? searchBodies : searchMerged)(hub, query, paging),
    repository: ({ owner, name }: { owner: string; name: string }) => {
      const repo = hub.repository(owner, name)
      if (!repo) throw new HttpError(404, `Could not resolve to a Repository with the name '${owner}/${name}'.`)
      return repositoryNode(repo, viewer)
    },
  }
}

function searchBodies(hub: Hub, query: string, paging: Paging): Json {
  const [, owner = '', name = '', phrase = ''] =
    /^repo:(\S+)\/(\S+) is:issue in:body "([^"]+)" sort:created-asc$/.exec(query) ?? []
  const repo = hub.repository(owner, name)
  if (!repo) throw new Error(`no search for ${query}`)
  const hits = repo.items.filter((item) => !(item instanceof Pull) && item.body?.includes(phrase))
  return connection(hits, paging, (item) => itemNode(repo, item))
}

function searchMerged(hub: Hub, query: string, paging: Paging): Json {
  const [, owner = '', name = '', author, until = ''] =
    /^repo:(\S+)\/(\S+) is:pr is:merged author:(\S+) merged:<=(\S+)$/.exec(query) ?? []
  const repo = hub.repository(owner, name)
  if (!repo) throw new Error(`no search for ${query}`)
  const hits = repo.items.filter(
    (item) =>
      item instanceof Pull &&
      item.mergeSha &&
      item.author === author &&
      Date.parse(timestamp(mergeTime(item))) <= Date.parse(until),
  )
  return { ...connection(hits, paging, (item) => itemNode(repo, item)), issueCount: hits.length }
}

function repositoryNode(repo: Repository, viewer: Login): Json {
  const node = (item: Item): Json => itemNode(repo, item)
  const byNumber = ({ number }: { number: number }): Json => {
    const item = repo.item(number)
    if (!item) throw new HttpError(404, `Could not resolve to an issue or pull request with the number of ${number}.`)
    return node(item)
  }
  return {
    viewerPermission: isBot(viewer) ? null : repo.roleOf(viewer).toUpperCase(),
    defaultBranchRef: {
      name: repo.defaultBranch,
      target: () => commitNode(repo, repo.git.resolve(repo.defaultBranch) ?? ''),
    },
    name: repo.name,
    owner: { __typename: 'Organization', login: repo.owner.login },
    ...mergeSettings(repo),
    isArchived: repo.archived,
    visibility: repo.visibility,
    isFork: repo.fork,
    hasIssuesEnabled: repo.hasIssues,
    object: ({ expression = '', oid }: { expression?: string; oid?: string }) =>
      oid
        ? commitNode(repo, oid)
        : expression.includes(':')
          ? blobNode(repo, expression)
          : revisionNode(repo, expression),
    ref: ({ qualifiedName }: { qualifiedName: string }) => refNode(repo, qualifiedName),
    ...itemLists(() => repo.items, node),
    milestone: ({ number }: { number: number }) => ({
      description: repo.milestones[number - 1]?.description ?? null,
      ...itemLists(() => repo.items.filter(({ milestone }) => milestone?.number === number), node),
    }),
    labels: (paging: Paging) => connection(repo.labels, paging, ({ name }) => ({ name })),
    releases: (paging: Paging) =>
      listConnection(repo.releases.toReversed(), paging, ({ tag, draft, prerelease, publishedAt }) => ({
        tagName: tag,
        url: `${repo.url}/releases/tag/${tag}`,
        isDraft: draft,
        isPrerelease: prerelease,
        publishedAt: publishedAt === undefined ? null : timestamp(publishedAt),
      })),
    issueOrPullRequest: byNumber,
    pullRequest: byNumber,
  }
}

function commitNode(repo: Repository, oid: string): Json {
  return {
    ...historyFields(repo, oid),
    __typename: 'Commit',
    statusCheckRollup: () => rollupNode(repo, oid),
    file: ({ path }: { path: string }) => {
      const entry = repo.git.entry(oid, path)
      if (!entry) throw new HttpError(404, `Could not resolve file for path '${path}'.`)
      return { ...entry, object: () => blobNode(repo, `${oid}:${path}`) }
    },
  }
}

function blobNode(repo: Repository, expression: string): Json | null {
  const [revision = '', path = ''] = expression.split(/:(.*)/s)
  const bytes = repo.git.read(revision, path)
  if (!bytes) return null
  const isBinary = bytes.subarray(0, 8000).includes(0)
  return {
    __typename: 'Blob',
    oid: createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex'),
    byteSize: bytes.length,
    isBinary,
    isTruncated: !isBinary && bytes.length > BLOB_TEXT_LIMIT,
    text: isBinary ? null : bytes.subarray(0, BLOB_TEXT_LIMIT).toString(),
  }
}

function itemNode(repo: Repository, item: Item): Json {
  const node = (other: Item): Json => itemNode(repo, other)
  return {
    __typename: item.isPull ? 'PullRequest' : 'Issue',
    number: item.number,
    title: item.title,
    body: item.body ?? '',
    ...editNode(item),
    url: `${repo.url}/${item.isPull ? 'pull' : 'issues'}/${item.number}`,
    state: stateOf(item),
    repository: {
      nameWithOwner: repo.fullName,
      isPrivate: repo.visibility !== 'PUBLIC',
      defaultBranchRef: { name: repo.defaultBranch },
    },
    closedAt: () => {
      const closing = item.state === 'closed' && item.timeline.findLast(({ event }) => event === 'closed')
      return closing ? timestamp(closing.at) : null
    },
    closedByPullRequestsReferences: (paging: Paging) => connection(pullsThatClose(repo, item), paging, node),
    issueType: item.type && { name: item.type },
    subIssuesSummary: () => ({
      total: item.subIssues.length,
      completed: item.subIssues.filter(({ state }) => state === 'closed').length,
    }),
    issueDependenciesSummary: () => ({ blockedBy: item.blockedBy.filter(({ state }) => state === 'open').length }),
    blockedBy: (paging: Paging) =>
      listConnection(item.blockedBy, paging, (other) => itemNode(other.repo as Repository, other)),
    closed: item.state === 'closed',
    locked: item.locked,
    author: actorNode(item.author),
    authorAssociation: () => repo.associationOf(item.author),
    createdAt: timestamp(item.createdAt),
    updatedAt: timestamp(item.updatedAt),
    milestone: item.milestone && { description: null, ...item.milestone, state: item.milestone.state.toUpperCase() },
    labels: (paging: Paging) => listConnection(item.labels, paging, ({ name }) => ({ name })),
    assignees: (paging: Paging) => listConnection(item.assignees, paging, actorNode),
    comments: (paging: Paging) =>
      connection(item.comments, paging, (post) => ({
        ...postNode(post),
        authorAssociation: repo.associationOf(post.by),
      })),
    timelineItems: ({ itemTypes, since, ...paging }: Paging & { itemTypes?: string[]; since?: string }) => {
      const wanted = itemTypes?.map((type) => type.replaceAll('_', ''))
      const entries = item.timeline.filter(({ event }) => wanted?.includes(TIMELINE_TYPES[event].toUpperCase()) ?? true)
      return connection(
        entries.filter(({ at }) => !since || at >= Date.parse(since)),
        paging,
        timelineNode,
      )
    },
    ...(item instanceof Pull && pullFields(repo, item, node)),
  }
}
