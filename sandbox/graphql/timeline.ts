import { isBot, type Json, type Login, type Post, type TimelineEntry, timestamp } from '../model.js'

export const TIMELINE_TYPES: Record<TimelineEntry['event'], string> = {
  assigned: 'AssignedEvent',
  base_ref_changed: 'BaseRefChangedEvent',
  closed: 'ClosedEvent',
  commented: 'IssueComment',
  committed: 'PullRequestCommit',
  convert_to_draft: 'ConvertToDraftEvent',
  demilestoned: 'DemilestonedEvent',
  head_ref_force_pushed: 'HeadRefForcePushedEvent',
  labeled: 'LabeledEvent',
  merged: 'MergedEvent',
  milestoned: 'MilestonedEvent',
  ready_for_review: 'ReadyForReviewEvent',
  removed_from_merge_queue: 'RemovedFromMergeQueueEvent',
  renamed: 'RenamedTitleEvent',
  reopened: 'ReopenedEvent',
  review_dismissed: 'ReviewDismissedEvent',
  reviewed: 'PullRequestReview',
  review_request_removed: 'ReviewRequestRemovedEvent',
  review_requested: 'ReviewRequestedEvent',
  unassigned: 'UnassignedEvent',
  unlabeled: 'UnlabeledEvent',
}

/** GraphQL drops the `[bot]` that REST shows. */
export function actorNode(login: Login): Json {
  return { __typename: isBot(login) ? 'Bot' : 'User', login: login.replace(/\[bot\]$/, '') }
}

function actNode({ by, at }: { by: Login; at: number }): Json {
  return { actor: actorNode(by), author: actorNode(by), createdAt: timestamp(at), submittedAt: timestamp(at) }
}

export function postNode(post: Post): Json {
  return { ...actNode(post), fullDatabaseId: String(post.id), body: post.body, ...editNode(post) }
}

export function editNode({ edit }: Pick<Post, 'edit'>): Json {
  return { editor: edit ? actorNode(edit.by) : null, lastEditedAt: edit ? timestamp(edit.at) : null }
}

export function timelineNode(entry: TimelineEntry): Json {
  const node = { __typename: TIMELINE_TYPES[entry.event], ...actNode(entry) }
  if ('comment' in entry) return { ...node, ...postNode(entry.comment) }
  if ('assignee' in entry) return { ...node, assignee: actorNode(entry.assignee) }
  if ('reason' in entry) return { ...node, reason: entry.reason }
  if ('label' in entry) return { ...node, label: { name: entry.label.name } }
  if ('milestone' in entry) return { ...node, milestoneTitle: entry.milestone.title }
  if (!('sha' in entry)) return node
  const signature = { user: isBot(entry.by) ? null : actorNode(entry.by), name: entry.by }
  const commit = { oid: entry.sha, committedDate: timestamp(entry.at), author: signature, committer: signature }
  return { ...node, commit, afterCommit: commit }
}
