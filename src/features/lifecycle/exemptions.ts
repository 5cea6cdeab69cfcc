import { lifecycleFor } from '../../config/lifecycle.js'
import { blockersOf } from '../../config/release.js'
import type { Config } from '../../config/schema.js'
import { isListed } from '../../core/actor.js'
import type { OpenItem } from '../../core/backlog.js'
import { FROZEN, GOOD_FIRST_ISSUE, HELP_WANTED } from '../../core/labels.js'
import type { Fix } from '../../core/open-item.js'
import { count } from '../../core/text.js'

const alwaysExempt = (config: Config): string[] => [FROZEN, ...blockersOf(config)]
const EXEMPT_LABELS = [
  HELP_WANTED,
  GOOD_FIRST_ISSUE,
  'triage/accepted',
  'priority/critical-urgent',
  'priority/important-soon',
  'priority/important-longterm',
]

/** Why a sweep must not touch the item at all, if so. */
export function whyOutOfScope(item: OpenItem, config: Config): string | undefined {
  const { labelNames } = config
  const { only, isLeftAlone } = lifecycleFor(config, item.isPull)
  if (isLeftAlone) return `lifecycle.${item.isPull ? 'pulls' : 'issues'} is false`
  if (item.isDashboard) return 'it is the triage dashboard'
  if (item.isLocked) return 'it is locked'
  const missing = only.labels.find((label) => !labelNames.has(item.labels, label))
  if (missing !== undefined) return `it lacks the label ${missing}`
  if (only.anyLabels.length > 0 && !labelNames.has(item.labels, ...only.anyLabels)) {
    return 'it has none of the labels in only.anyLabels'
  }
  return undefined
}

/** Why the item must not age, if so. It can still be revived. */
export function whyExempt(item: OpenItem, config: Config): string | undefined {
  const { exempt } = lifecycleFor(config, item.isPull)
  const labelled = whyLabelled(item, config, [...alwaysExempt(config), ...EXEMPT_LABELS, ...exempt.labels])
  if (labelled) return labelled
  const pending = whyBeingFixed(item.fixes) ?? whyWaitingOnIssues(item)
  if (pending) return pending
  if (exempt.milestones && item.milestone === 'open') return 'it is in an open milestone'
  if (exempt.milestones === 'all' && item.milestone) return 'it is in a milestone'
  if (exempt.assignees && item.isAssigned) return 'it is assigned'
  if (exempt.drafts && item.isDraft) return 'it is a draft'
  if (isListed(item.author, exempt.authors)) return `${item.author.login} opened it`
  return undefined
}

/** Why not even a wait for its author may close the item, if so. */
export function whyAlwaysExempt(item: OpenItem, config: Config): string | undefined {
  return whyLabelled(item, config, alwaysExempt(config)) ?? whyBeingFixed(item.fixes) ?? whyWaitingOnIssues(item)
}

function whyWaitingOnIssues({ openSubIssues, openDependencies }: OpenItem): string | undefined {
  if (openSubIssues) return `it has ${count(openSubIssues, 'open sub-issue')}`
  return openDependencies ? `it is blocked by ${count(openDependencies, 'open issue')}` : undefined
}

export function whyBeingFixed(fixes: readonly Fix[]): string | undefined {
  const fix = fixes.find(({ closedAt }) => closedAt === undefined)
  return fix && `the open pull request ${fix.name} fixes it`
}

function whyLabelled(item: OpenItem, { labelNames }: Config, labels: readonly string[]): string | undefined {
  const label = item.labels.find((own) => labelNames.has([own], ...labels))
  return label && `it has the label ${label}`
}
