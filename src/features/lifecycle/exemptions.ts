import type { Config } from '../../config/schema.js'
import { isListed } from '../../core/actor.js'
import type { OpenItem } from '../../core/backlog.js'
import { FROZEN, GOOD_FIRST_ISSUE, HELP_WANTED, RELEASE_BLOCKERS } from '../../core/labels.js'

const EXEMPT_LABELS = [
  FROZEN,
  ...RELEASE_BLOCKERS,
  HELP_WANTED,
  GOOD_FIRST_ISSUE,
  'triage/accepted',
  'priority/critical-urgent',
  'priority/important-soon',
  'priority/important-longterm',
]

/** Why a sweep must not touch the item at all, if so. */
export function whyOutOfBounds(item: OpenItem, { lifecycle: { only }, labelNames }: Config): string | undefined {
  if (item.isLocked) return 'it is locked'
  const missing = only.labels.find((label) => !labelNames.has(item.labels, label))
  if (missing !== undefined) return `it lacks the label ${missing}`
  if (only.anyLabels.length > 0 && !labelNames.has(item.labels, ...only.anyLabels)) {
    return 'it has none of the labels in only.anyLabels'
  }
  return undefined
}

/** Why the item must not age, if so. It can still be revived. */
export function whyExempt(item: OpenItem, { lifecycle: { exempt }, labelNames }: Config): string | undefined {
  const label = item.labels.find((own) => labelNames.has([own], ...EXEMPT_LABELS, ...exempt.labels))
  if (label !== undefined) return `it has the label ${label}`
  if (exempt.milestones && item.isInOpenMilestone) return 'it is in an open milestone'
  if (exempt.assignees && item.isAssigned) return 'it is assigned'
  if (exempt.drafts && item.isDraft) return 'it is a draft'
  if (isListed(item.author, exempt.authors)) return `${item.author.login} opened it`
  return undefined
}
