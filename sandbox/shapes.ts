// The JSON of REST replies and webhooks: GitHub's names, and only a few more fields than Plimsoll reads.

import type { FileChange } from './diff.js'
import type { StoredCommit } from './git.js'
import type { Item } from './item.js'
import {
  APP,
  BOT,
  type CheckRun,
  isBot,
  type Json,
  type Login,
  type Milestone,
  type Post,
  type Review,
  timestamp,
} from './model.js'
import type { Pull } from './pull.js'
import type { Repository } from './repository.js'

export function userJson(login: Login): Json {
  return { login, type: isBot(login) ? 'Bot' : 'User' }
}

export function repositoryJson(repo: Repository): Json {
  return {
    id: repo.id,
    name: repo.name,
    full_name: repo.fullName,
    owner: { login: repo.owner.login, type: 'Organization' },
    default_branch: repo.defaultBranch,
    archived: repo.archived,
    has_issues: true,
    private: false,
  }
}

export function milestoneJson({ number, title, state, url, createdAt, closedAt, dueOn }: Milestone): Json {
  const [created_at, closed_at, due_on] = [createdAt, closedAt, dueOn].map((at) => (at ? timestamp(at) : null))
  return { number, title, state, html_url: url, created_at, closed_at, due_on }
}

export function postJson(post: Post): Json {
  return {
    id: post.id,
    user: userJson(post.by),
    body: post.body,
    created_at: timestamp(post.at),
    updated_at: timestamp(post.edit?.at ?? post.at),
    performed_via_github_app: post.by === BOT ? APP : null,
  }
}

/** A webhook has the state in lower case, and REST in upper case. */
export function reviewJson(review: Review): Json {
  return { ...postJson(review), state: review.state, commit_id: review.commit, submitted_at: timestamp(review.at) }
}

function mergedAt(item: Item): string | null {
  return 'mergedAt' in item && typeof item.mergedAt === 'number' ? timestamp(item.mergedAt) : null
}

function itemJson(item: Item): Json {
  return {
    id: item.id,
    number: item.number,
    title: item.title,
    body: item.body,
    user: userJson(item.author),
    state: item.state,
    locked: item.locked,
    labels: item.labels,
    assignees: item.assignees.map(userJson),
    milestone: item.milestone && milestoneJson(item.milestone),
    comments: item.comments.length,
    created_at: timestamp(item.createdAt),
    updated_at: timestamp(item.updatedAt),
  }
}

export function issueJson(item: Item): Json {
  return {
    ...itemJson(item),
    state_reason: item.stateReason,
    ...(item.isPull && { pull_request: { merged_at: mergedAt(item) } }),
  }
}

export function pullJson(pull: Pull): Json {
  const repo = repositoryJson(pull.repo)
  return {
    ...itemJson(pull),
    draft: pull.draft,
    merged: pull.mergeSha !== undefined,
    merged_at: mergedAt(pull),
    merge_commit_sha: pull.mergeSha ?? null,
    head: { ref: pull.headRef, sha: pull.headSha, repo },
    base: { ref: pull.baseRef, sha: pull.baseSha, repo },
    stack: pull.stack && { base: { ref: pull.trunk } },
    changed_files: pull.files.length,
    additions: pull.files.reduce((sum, file) => sum + file.additions, 0),
    deletions: pull.files.reduce((sum, file) => sum + file.deletions, 0),
  }
}

/** As the Git Data API shows it. */
export function gitCommitJson({ tree, parents, ...commit }: StoredCommit): Json {
  return { ...commit, tree: { sha: tree }, parents: parents.map((sha) => ({ sha })) }
}

/** As the rest of the API shows it. */
export function commitJson(stored: StoredCommit): Json {
  const { sha, parents, ...commit } = gitCommitJson(stored)
  return { sha, parents, commit }
}

export function fileJson(file: FileChange): Json {
  return { ...file, changes: file.additions + file.deletions }
}

export function checkRunJson({
  id,
  name,
  headSha,
  by,
  externalId,
  startedAt,
  conclusion,
  title,
  summary,
  annotations,
}: CheckRun): Json {
  return {
    id,
    name,
    head_sha: headSha,
    external_id: externalId,
    started_at: startedAt,
    app: { slug: by.replace('[bot]', '') },
    conclusion: conclusion ?? null,
    output: { title: title ?? null, summary: summary ?? null, annotations_count: annotations.length },
  }
}
