// The JSON of REST replies and webhooks: GitHub's names, and only a few more fields than Plimsoll reads.

import type { FileChange } from './diff.js'
import type { StoredCommit } from './git.js'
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

export function userJson(login: Login): Json {
  return { login, type: isBot(login) ? 'Bot' : 'User' }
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
