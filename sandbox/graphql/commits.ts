import { found } from '../exchange.js'
import type { StoredCommit } from '../git.js'
import { isBot, type Json, timestamp } from '../model.js'
import { Pull } from '../pull.js'
import type { Repository } from '../repository.js'
import { listConnection, type Paging } from './connection.js'

const indexes = new WeakMap<Repository, { version: string; pulls: Map<string, Pull[]> }>()

/** As on GitHub, a commit is tied to the pull request that landed it, and to any that merely contains it. */
function pullsWith(repo: Repository): Map<string, Pull[]> {
  const all = repo.items.filter((item) => item instanceof Pull)
  const version = `${all.length} ${all.reduce((sum, pull) => sum + pull.timeline.length, 0)}`
  const known = indexes.get(repo)
  if (known?.version === version) return known.pulls
  const pulls = new Map<string, Pull[]>()
  for (const pull of all) {
    for (const sha of new Set([pull.headSha, ...pull.landed])) pulls.set(sha, [...(pulls.get(sha) ?? []), pull])
  }
  indexes.set(repo, { version, pulls })
  return pulls
}

export function mergeFields(pull: Pull): Json {
  const { mergeSha } = pull
  return {
    merged: mergeSha !== undefined,
    mergedAt: () => (mergeSha ? timestamp(mergeTime(pull)) : null),
    mergeCommit: mergeSha ? { oid: mergeSha } : null,
  }
}

export function mergeTime({ timeline, createdAt }: Pull): number {
  return timeline.findLast(({ event }) => event === 'closed')?.at ?? createdAt
}

/** An annotated tag is an object of its own, which points to the commit. */
export function revisionNode({ git }: Repository, revision: string): Json | null {
  const oid = git.resolve(revision)
  if (!oid) return null
  const commit = { __typename: 'Commit', oid, committedDate: () => git.show(oid).committer.date }
  return git.resolve(`${revision}^{tag}`) ? { __typename: 'Tag', target: commit } : commit
}

export function refNode(repo: Repository, qualifiedName: string): Json | null {
  const oid = repo.git.resolve(qualifiedName)
  if (!oid) return null
  return {
    name: qualifiedName.replace(/^refs\/\w+\//, ''),
    target: () => revisionNode(repo, qualifiedName),
    compare: ({ headRef }: { headRef: string }) => ({
      aheadBy: repo.git.between(oid, found(repo.git.resolve(headRef))).length,
      headTarget: () => revisionNode(repo, headRef),
    }),
  }
}

/** Git is asked only for the fields that a query has. */
export function historyFields(repo: Repository, oid: string): Json {
  let index: Map<string, Pull[]> | undefined
  const fields = (sha: string, load: () => StoredCommit): Json => ({
    oid: sha,
    message: () => load().message,
    author: () => {
      const { name } = load().author
      return { name, user: isBot(name) ? null : { login: name } }
    },
    parents: (paging: Paging) => listConnection(load().parents, paging, (parent) => ({ oid: parent })),
    associatedPullRequests: (paging: Paging) => {
      index ??= pullsWith(repo)
      return listConnection(index.get(sha) ?? [], paging, (pull) => ({ number: pull.number, ...mergeFields(pull) }))
    },
    history: ({ path, until, ...paging }: Paging & { path?: string; until?: string }) => {
      const limits = [...(until ? [`--until=${until}`] : []), sha, ...(path ? ['--', path] : [])]
      return listConnection(repo.git.history(...limits), paging, (each) => fields(each.sha, () => each))
    },
  })
  return fields(oid, () => found(repo.git.history('--ignore-missing', '-1', oid)[0]))
}
