import { z } from 'zod'
import type { Event } from '../../core/event.js'
import { fromCheckRun, fromCheckSuite, fromMergeGroup, fromStatus, fromWorkflowRun } from './checks.js'
import type { Translator } from './envelope.js'
import { fromItem, fromPost } from './item.js'
import { fromOrganization, fromPush, repoEvent } from './repository.js'

const TRANSLATORS = {
  issues: fromItem('issue'),
  pull_request: fromItem('pull_request'),
  issue_comment: fromPost('issue', 'comment', 'comment'),
  pull_request_review: fromPost('pull_request', 'review', 'review'),
  pull_request_review_comment: fromPost('pull_request', 'comment', 'review-comment'),
  check_run: fromCheckRun,
  check_suite: fromCheckSuite,
  status: fromStatus,
  workflow_run: fromWorkflowRun,
  merge_group: fromMergeGroup,
  push: fromPush,
  // `released` is also sent when a pre-release is made a release.
  release: (payload, action) =>
    ['published', 'released'].includes(action) ? repoEvent(payload, 'releases') : undefined,
  member: (payload) => repoEvent(payload, 'access'),
  membership: fromOrganization('removed'),
  organization: fromOrganization('member_removed'),
  team: fromOrganization('removed_from_repository', 'edited', 'deleted'),
  label: (payload) => repoEvent(payload, 'labels'),
  milestone: (payload) => repoEvent(payload, 'milestones'),
} satisfies Record<string, Translator>

export type WebhookName = keyof typeof TRANSLATORS

function isWebhookName(name: string): name is WebhookName {
  return Object.hasOwn(TRANSLATORS, name)
}

export const WEBHOOK_NAMES: readonly WebhookName[] = Object.keys(TRANSLATORS).filter(isWebhookName)

export class PayloadError extends Error {
  override readonly name = 'PayloadError'
}

/** Undefined for a webhook that Plimsoll has no use for. One that is not as GitHub documents it throws. */
export function toEvent(name: string, payload: unknown): Event | undefined {
  if (!isWebhookName(name)) return undefined
  try {
    const fields = z.looseObject({ action: z.string().default('') }).parse(payload)
    return TRANSLATORS[name](fields, fields.action)
  } catch (error) {
    throw error instanceof z.ZodError ? new PayloadError(z.prettifyError(error)) : error
  }
}
