import { labelsWithType } from '../../config/issue-labels.js'
import { blockersOf } from '../../config/release.js'
import { configuredMilestone, isNamedFor } from '../../config/release-branches.js'
import type { Config } from '../../config/schema.js'
import { DAY } from '../../core/clock.js'
import { SKEW_BREAKING } from '../../core/labels.js'
import type { DescribedItem, LinkedItem } from '../../core/milestone-items.js'
import { isPerson } from '../lifecycle/ageing.js'
import type { BurndownFacts, OpenWork } from './gather.js'
import type { Blocker, BreakingPull, Burndown, ItemLink, ReportedItem } from './report.js'
import { seriesOf } from './series.js'
import { byPriority, bySig } from './tallies.js'

const QUIET_AFTER_DAYS = 14

export function compileBurndown(facts: BurndownFacts, config: Config, now: Date): Burndown {
  const { milestone, milestones } = facts
  const names = config.labelNames
  const typed = <Found extends DescribedItem>(item: Found): Found => ({ ...item, labels: labelsWithType(item, config) })
  const [open, closed] = [longestIdleFirst(facts.open.map(typed)), facts.closed.map(typed)]
  const members = [...open, ...closed]
  const leftBehind = facts.outside.filter((item) => item.milestone !== undefined)
  const report = (item: OpenWork): ReportedItem => reported(item, config, now.getTime())
  const isBlocker = ({ labels }: OpenWork): boolean => names.has(labels, ...blockersOf(config))
  const blockersAmong = (items: readonly OpenWork[]): Blocker[] =>
    items.filter(isBlocker).map((item) => ({ ...report(item), ...blockerDetails(item, facts) }))

  // A blocker has been triaged by whoever made it one.
  const isUntriaged = (item: OpenWork): boolean =>
    names.has(item.labels, 'needs-triage') ||
    !(
      item.isPull ||
      isBlocker(item) ||
      names.has(item.labels, 'triage/accepted') ||
      item.labels.some((label) => names.isUnder(label, 'priority/'))
    )

  return {
    repository: facts.repository,
    milestone: milestone.title,
    milestoneUrl: milestone.url,
    milestoneState: milestone.isOpen ? 'open' : 'closed',
    dueOn: milestone.dueOn ?? null,
    generatedAt: now.toISOString(),
    open: open.length,
    closed: closed.length,
    blockerLabels: blockersOf(config).map((label) => names.spelling(label)),
    hasBlockerLabel: facts.hasBlockerLabel,
    blockers: blockersAmong(longestIdleFirst([...open, ...leftBehind, ...facts.backported])),
    unscheduled: blockersAmong(longestIdleFirst(facts.outside.filter((item) => item.milestone === undefined))),
    breaking: breakingPulls(facts, config),
    unassigned: open.map(report).filter(({ owners }) => owners.length === 0),
    untriaged: open.filter(isUntriaged).map(report),
    quiet: open.map(report).filter(({ idleDays }) => idleDays >= QUIET_AFTER_DAYS),
    quietAfterDays: QUIET_AFTER_DAYS,
    byPriority: byPriority(members, names),
    bySig: bySig(members, names),
    series: seriesOf(milestone, [...members, ...facts.otherIssues, ...facts.otherPulls], milestones, now.getTime()),
  }
}

const iso = (at: number): string => new Date(at).toISOString()

function longestIdleFirst(items: readonly OpenWork[]): OpenWork[] {
  return items.toSorted((a, b) => a.lastActivityAt - b.lastActivityAt || a.number - b.number)
}

function linkTo({ number, isPull, title, url, state }: LinkedItem): ItemLink {
  return { number, type: isPull ? 'pull' : 'issue', title, url, state }
}

function reported(item: OpenWork, config: Config, now: number): ReportedItem {
  const { author, assignees, createdAt, lastActivityAt } = item
  const daysSince = (at: number): number => Math.max(0, Math.floor((now - at) / DAY))
  return {
    ...linkTo(item),
    author: author.login,
    owners: assignees.length === 0 && item.isPull && isPerson(author, config) ? [author.login] : assignees,
    createdAt: iso(createdAt),
    lastActivityAt: iso(lastActivityAt),
    ageDays: daysSince(createdAt),
    idleDays: daysSince(lastActivityAt),
  }
}

function blockerDetails(
  { number, milestone, moves, linkedPulls, blockedBy, recent }: OpenWork,
  facts: BurndownFacts,
): Omit<Blocker, keyof ReportedItem> {
  const reopening = moves.findLast(({ kind }) => kind === 'reopened')
  return {
    milestone: facts.milestones.find((each) => each.number === milestone)?.title ?? null,
    reopenedAt: reopening ? iso(reopening.at) : null,
    linkedPulls: linkedPulls.map(linkTo),
    blockedBy: blockedBy.map(linkTo),
    blockedByPrivate: Math.max(0, (recent.openDependencies ?? 0) - blockedBy.length),
    openSubIssues: recent.openSubIssues ?? 0,
    backports: facts.backports
      .filter(({ blocker }) => blocker.number === number)
      .map(({ branch, state, pull }) => ({ branch, state, pull: pull ? linkTo(pull) : null })),
  }
}

/** What merged with no milestone ships all the same, if it merged in the milestone's time and into one of its branches. */
function breakingPulls(facts: BurndownFacts, config: Config): BreakingPull[] {
  const { milestone, beganAt } = facts
  const members = [...facts.open, ...facts.closed]
  const branches = new Set(members.flatMap(({ base, state }) => (base && state === 'merged' ? [base.name] : [])))
  function isShipped({ milestone: own, state, closedAt = -Infinity, base }: DescribedItem): boolean {
    if (own !== undefined || state !== 'merged' || !base) return false
    if (closedAt < beganAt || closedAt > (milestone.closedAt ?? Infinity)) return false
    const configured = configuredMilestone(base.name, config)
    if (configured !== undefined) return configured.toLowerCase() === milestone.title.trim().toLowerCase()
    if (isNamedFor(base.name, milestone.title)) return true
    // A patch release is cut from its own branch, and takes nothing from the default one.
    return branches.size > 0 ? branches.has(base.name) : base.isDefault
  }
  const isBreaking = ({ isPull, state, labels }: DescribedItem): boolean =>
    isPull && state !== 'closed' && config.labelNames.has(labels, SKEW_BREAKING)

  return [...members.filter(isBreaking), ...facts.otherPulls.filter(isBreaking).filter(isShipped)]
    .sort((a, b) => a.number - b.number)
    .map((pull) => ({
      ...linkTo(pull),
      author: pull.author.login,
      mergedAt: pull.closedAt === undefined ? null : iso(pull.closedAt),
      inMilestone: pull.milestone !== undefined,
    }))
}
