import type { Config } from '../../config/schema.js'
import { UsageError } from '../../core/errors.js'
import type { Ranges } from '../../core/range.js'
import type { ChangeSource } from '../../core/source.js'
import { parseTag, type VersionTag } from '../../core/tags.js'
import { code } from '../../core/text.js'
import type { Inspector } from '../../policy/report.js'
import { gatherChangelog } from '../release-notes/changelog/gather.js'
import { previousRelease } from '../release-notes/changelog/previous-release.js'
import { changelogAsMarkdown } from '../release-notes/changelog/report.js'
import { bumpOfBranch } from './branch-line.js'
import { type Inspected, inspectRange } from './inspection.js'
import type { Package } from './packages.js'
import { type Reason, reasonsFor } from './reasons.js'
import { type Bump, chooseVersion, largestBump, newestPrerelease, type Version, type Wishes } from './version.js'

/** A revision as it was typed, and its commit. */
export interface Revision {
  readonly name: string
  readonly commit: string
}

export interface ReleaseRequest extends Wishes {
  readonly from?: Revision
  readonly to: Revision
  /** Whether to work out the release that `to` already is, instead of the one after it. */
  readonly isReplay: boolean
  readonly branch: string
  readonly package: Package | undefined
  readonly tags: readonly string[]
}

export interface Proposal extends Pick<Inspected, 'risks' | 'outage'> {
  readonly previous: string | null
  /** Null when there is nothing to release, or no version is known to be safe. */
  readonly next: string | null
  readonly tag: string | null
  readonly bump: Bump
  readonly reasons: readonly Reason[]
  readonly notes: string
  /** The smallest version that the changes allow. */
  readonly least: Version | undefined
  readonly isTooSmall: boolean
  /** Whether the tag exists. */
  readonly isTaken: boolean
  readonly prefix: string
  /** The branch, if it takes only patches. */
  readonly patchBranch: string | undefined
}

/** What would ship, and as which version. It only reads. */
export async function propose(
  ranges: Ranges,
  request: ReleaseRequest,
  config: Config,
  inspect: Inspector,
): Promise<Proposal> {
  const { to, branch, tags } = request
  const paths = request.package?.paths
  const { previous, from } = await startOf(ranges, request)
  const changelog = await gatherChangelog(ranges, { from, to: to.commit }, { config, paths })
  const { changes, messages } = changelog

  const off = (reason: string): Inspected => ({ risks: { kind: 'off', reason }, additions: [] })
  const source = (start: string) => async (): Promise<ChangeSource> => ({
    ...(await ranges.changes({ from: start, to: to.commit })),
    messages,
  })
  const { risks, additions, outage } =
    from === undefined || changelog.isEmpty
      ? off('there is nothing to compare')
      : await inspectRange(source(from), { config, branch, paths, inspect })

  const findings = risks.kind === 'checked' ? risks.report.findings : []
  // A start that a person chose may be any old release, so later tags then say nothing of the branch.
  const planned =
    previous && !request.isReplay ? bumpOfBranch(branch, previous, request.from ? [] : tags, config) : undefined
  const evidence = { changes, messages, findings, additions }
  const reasons = reasonsFor(evidence, (previous?.numbers[0] ?? 0) > 0, planned === 'patch')
  const [largest] = reasons
  if (planned && largest && largestBump([planned, largest.bump]) !== largest.bump) {
    const text = `The branch ${code(branch)} is named for the next ${planned} release.`
    reasons.unshift({ bump: planned, pull: null, commit: null, rule: null, text })
  }
  const bump = previous ? largestBump(reasons.map((reason) => reason.bump)) : 'minor'
  const first = previous ? undefined : newestPrerelease(tags, request.package?.series ?? '')
  const prefix = request.package?.prefix ?? (previous ?? first)?.prefix ?? 'v'
  return {
    previous: previous?.name ?? null,
    ...chooseVersion({ previous, first, bump, prefix, tags, isKnown: risks.kind !== 'failed' }, request),
    bump,
    reasons,
    notes: changelogAsMarkdown(changelog, risks),
    risks,
    outage,
    prefix,
    patchBranch: planned === 'patch' ? branch : undefined,
  }
}

/** Why the branch can have no release: a patch would break something, and any larger version is another branch's. */
export function misfitOf({ patchBranch, bump, next }: Proposal): string | undefined {
  if (patchBranch === undefined || next === null || bump === 'patch' || bump === 'none') return undefined
  return `${patchBranch} takes only patches, and its changes ask for a ${bump} release: revert what breaks`
}

async function startOf(
  ranges: Ranges,
  { from, to, isReplay, tags, package: chosen }: ReleaseRequest,
): Promise<{ previous: VersionTag | undefined; from: string | undefined }> {
  const name = from?.name.replace(/^(refs\/)?tags\//, '') ?? ''
  const named = tags.includes(name) ? parseTag(name) : undefined
  if (named && named.series === (chosen?.series ?? named.series)) return { previous: named, from: from?.commit }

  const end = from ?? to
  const options = { series: chosen?.series, revision: end.name, tags }
  const { previous, tagged } = await previousRelease(ranges, end.commit, options).catch((error: unknown) => {
    if (chosen || !(error instanceof UsageError)) throw error
    throw new UsageError(`${error.message}, or list them in release.packages, which \`plimsoll init\` proposes`)
  })
  if (tagged && (from || !isReplay)) return { previous: tagged, from: end.commit }
  return { previous, from: from?.commit ?? previous?.commit }
}
