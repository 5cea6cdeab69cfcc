import { blockersOf } from '../../config/release.js'
import { isBranchOf, isEarlierOrClosed } from '../../config/release-branches.js'
import type { Config } from '../../config/schema.js'
import { SECOND } from '../../core/clock.js'
import { ifRefused } from '../../core/errors.js'
import type { MilestoneDetails } from '../../core/item.js'
import type { ActiveItem, DescribedItem, TrackedItem } from '../../core/milestone-items.js'
import type { OpenItem } from '../../core/open-item.js'
import type { Reader } from '../../core/repository.js'
import { type Activity, ageingOf } from '../lifecycle/ageing.js'
import { sweepersOf } from '../lifecycle/gather.js'
import { waitsOf } from '../lifecycle/waiting.js'
import { type PendingBackport, pendingBackports } from './backports.js'

export interface OpenWork extends ActiveItem {
  readonly lastActivityAt: number
}

/** No item is in two of the lists, except that `outside` and `backported` are among the others too. */
export interface BurndownFacts {
  /** `OWNER/REPO`. */
  readonly repository: string
  readonly milestone: MilestoneDetails
  readonly milestones: readonly MilestoneDetails[]
  readonly beganAt: number
  readonly open: readonly OpenWork[]
  readonly closed: readonly DescribedItem[]
  /** The open blockers in no milestone, or in an earlier or closed one. */
  readonly outside: readonly OpenWork[]
  readonly backports: readonly PendingBackport[]
  /** The blockers that count only for those backports. */
  readonly backported: readonly OpenWork[]
  readonly hasBlockerLabel: boolean
  /** What is not in the milestone, but was updated since it began and so may have been. */
  readonly otherIssues: readonly TrackedItem[]
  readonly otherPulls: readonly DescribedItem[]
}

export async function gatherBurndown(
  subject: Pick<BurndownFacts, 'repository' | 'milestone' | 'milestones'>,
  config: Config,
  reader: Reader,
  now: Date,
): Promise<BurndownFacts> {
  const { repository, milestone, milestones } = subject
  const { number, createdAt } = milestone
  const items = reader.milestoneItems
  const blockerLabels = blockersOf(config).flatMap((label) => config.labelNames.allSpellings(label))

  // In this order, a blocker that is scheduled or reopened between two reads is seen twice, and never missed.
  const earlier = milestones.filter((other) => isEarlierOrClosed(other, milestone, now)).map((other) => other.number)
  const elsewhere = await items.outside(blockerLabels, earlier)
  const closed = await items.closedIn(number)
  const open = await items.openIn(number)
  const openNumbers = new Set(open.map((item) => item.number))
  const members = new Set([...open, ...closed].map((item) => item.number))

  // An imported milestone is younger than its items' histories.
  const entries = [...open, ...closed].flatMap(
    ({ moves }) => moves.findLast(({ kind }) => kind === 'entered')?.at ?? [],
  )
  const beganAt = Math.floor(entries.reduce((a, b) => Math.min(a, b), createdAt) / SECOND) * SECOND
  const isOther = (item: TrackedItem): boolean => !members.has(item.number) && item.milestone !== number
  const outside = elsewhere.filter(isOther)
  const otherIssues = (await items.issuesUpdatedSince(beganAt)).filter(isOther)
  const otherPulls = (await items.pullsUpdatedSince(beganAt)).filter(isOther)

  const described = [...open, ...closed, ...outside, ...otherPulls]
  const hasBlocker = (labels: readonly string[]): boolean => config.labelNames.has(labels, ...blockersOf(config))
  const hasBlockerLabel =
    described.some(({ labels }) => hasBlocker(labels)) || hasBlocker(await reader.labels(hasBlocker))

  // These come last, so that a blocker that merges during the reads above is seen here.
  const trunk = described.find(({ base }) => base?.isDefault)?.base?.name
  const branches = (hasBlockerLabel ? await items.backports.branchNames() : []).filter(
    (branch) => branch !== trunk && isBranchOf(branch, milestone, config),
  )
  const labelled = branches.length > 0 ? await items.backports.labelled(blockerLabels) : []
  const backports: PendingBackport[] = []
  for (const branch of branches)
    backports.push(...(await pendingBackports(labelled, branch, { repository, config, reader })))

  const known = new Set([...open, ...outside].map((item) => item.number))
  const backported: ActiveItem[] = []
  for (const { blocker } of backports) {
    if (!known.has(blocker.number)) backported.push(await items.item(blocker))
    known.add(blocker.number)
  }
  return {
    ...subject,
    beganAt,
    open: await withActivity(open, config, reader),
    closed: closed.filter((item) => !openNumbers.has(item.number)),
    outside: await withActivity(outside, config, reader),
    backports,
    backported: await withActivity(backported, config, reader),
    hasBlockerLabel,
    otherIssues,
    otherPulls,
  }
}

/** Reads further back only where bots have had all of an item's latest events. */
async function withActivity(items: readonly ActiveItem[], config: Config, reader: Reader): Promise<OpenWork[]> {
  const times = new Map<number, number>()
  async function isSettled(item: OpenItem): Promise<boolean> {
    const { kind, at } = await lastActivityOf(item, config, reader)
    times.set(item.number, at)
    return kind !== 'opened' || item.isHistoryWhole
  }

  const unsettled: number[] = []
  for (const { recent } of items) if (!(await isSettled(recent))) unsettled.push(recent.number)
  for (const item of await reader.milestoneItems.lookFurtherBack(unsettled)) {
    const whole = (await isSettled(item)) ? undefined : await reader.openItem(item.number)
    if (whole) await isSettled(whole)
  }
  return items.map((item) => ({ ...item, lastActivityAt: times.get(item.number) ?? item.createdAt }))
}

/** As a sweep counts it. */
async function lastActivityOf(item: OpenItem, config: Config, reader: Reader): Promise<Activity> {
  // A token that can only read is not told anyone's role.
  const sweepers = await sweepersOf(item, config, reader).catch(ifRefused([]))
  return ageingOf({ item, sweepers }, config, waitsOf(item, sweepers, config).answeredRemovals).lastActivity
}
