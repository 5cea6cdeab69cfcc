import { code, count, printableJson } from '../../core/text.js'
import type { Verdict } from './blockers.js'
import { misfitOf, type Proposal } from './proposal.js'
import type { Reason } from './reasons.js'
import type { SavedDraft } from './save-draft.js'
import { versionText } from './version.js'

const MAX_LISTED = 10
const ONLY_COMMITS = "A clone has only commit messages, so a pull request's description may yet announce these."
const OUTCOMES = { created: 'Created the', updated: 'Updated the', unchanged: 'Nothing changed in the' }

export interface ReleaseReport extends Proposal {
  /** Undefined in a clone, which has no issues. */
  readonly verdict: Verdict | undefined
  readonly draft: SavedDraft | undefined
}

export function releaseAsJson({ previous, next, tag, bump, reasons, verdict, notes }: ReleaseReport): string {
  return printableJson({
    previous,
    next,
    tag,
    bump,
    reasons: reasons.map((reason) => ({ ...reason, text: textOf(reason), isUnannounced: undefined })),
    blockers: verdict?.blockers ?? [],
    notes,
  })
}

export function releaseAsMarkdown(report: ReleaseReport): string {
  const { tag, bump, reasons, risks, verdict, draft, notes } = report
  const title = tag ? code(tag) : risks.kind === 'failed' ? 'No version is known to be safe' : 'Nothing to release'
  const unannounced = reasons.filter(({ isUnannounced }) => isUnannounced)
  const deciding = reasons.filter((reason) => reason.bump === bump && !reason.isUnannounced)
  const blockers = verdict?.blockers.map(({ number, title: words }) => `#${number} ${code(words)}`) ?? []
  const parts = [
    `# ${title}`,
    summaryOf(report).join(' '),
    ...list('Breaks that no author announced', unannounced.map(entryOf)),
    ...(unannounced.length > 0 && !verdict ? [ONLY_COMMITS] : []),
    ...list(`${unannounced.length > 0 ? 'What else asks' : 'What asks'} for a ${bump}`, deciding.map(entryOf)),
    ...(verdict ? [verdictLine(verdict)] : []),
    ...list('Blockers', blockers, Infinity),
    ...(draft ? [draftLine(draft)] : []),
    '---',
    notes.trimEnd(),
  ]
  return `${parts.join('\n\n')}\n`
}

export function draftLine({ outcome, tag, url, isCut }: SavedDraft): string {
  return `${OUTCOMES[outcome]} draft of ${code(tag)}: ${url}${isCut ? " (its notes were cut to fit GitHub's limit)" : ''}`
}

/** Why the answer is no, in plain text, a line each. */
export function objections(report: ReleaseReport): string[] {
  const { risks, isTooSmall, next, least, verdict } = report
  const blockers = verdict?.blockers ?? []
  return [
    risks.kind === 'failed' &&
      `no version is known to be safe, since the findings could not be worked out: ${risks.reason}`,
    isTooSmall && least && `${next} is too small: the changes ask for ${versionText(least)}`,
    misfitOf(report),
    blockers.length > 0 && `the release is blocked by ${blockers.map(({ number }) => `#${number}`).join(', ')}`,
  ].filter((line) => typeof line === 'string')
}

function summaryOf(report: ReleaseReport): string[] {
  const { previous, next, tag, bump, least, risks, isTooSmall, isTaken, patchBranch } = report
  const asked = bump === 'none' ? 'no release' : `${risks.kind === 'failed' ? 'at least ' : ''}a ${bump} release`
  const skipped = risks.kind === 'checked' ? risks.report.skipped.length : 0
  return [
    previous === null
      ? 'No earlier release is tagged, so this is the first.'
      : risks.kind === 'failed' && bump === 'none'
        ? `The last release is ${code(previous)}.`
        : `The changes since ${code(previous)} ask for ${asked}.`,
    patchBranch !== undefined &&
      next !== null &&
      (misfitOf(report)
        ? `**${code(patchBranch)} takes only patches, so this cannot ship from it.**`
        : `${code(patchBranch)} takes only patches, so a feature asks for no more.`),
    isTooSmall && least && `**${code(next ?? '')} is too small:** it must be ${versionText(least)} or more.`,
    isTaken && `The tag ${code(tag ?? '')} already exists.`,
    risks.kind === 'failed' && `**The findings could not be worked out:** ${code(risks.reason, 500)}`,
    risks.kind === 'off' && previous !== null && next !== null && `The code was not checked: ${risks.reason}.`,
    skipped > 0 && `${count(skipped, 'file')} could not be checked: see the upgrade risks.`,
  ].filter((sentence) => typeof sentence === 'string')
}

function verdictLine({ milestone, blockers }: Verdict): string {
  if (milestone) return `**${milestone.headline}** (milestone ${code(milestone.title)}). ${milestone.detail}`
  const headline = blockers.length > 0 ? 'Not ready to ship' : 'No blocker is open'
  return `**${headline}.** No milestone is named for this release, so only blockers in none, or in an earlier one, count.`
}

function list(heading: string, entries: readonly string[], limit = MAX_LISTED): string[] {
  if (entries.length === 0) return []
  const rest = entries.length > limit ? [`…and ${entries.length - limit} more, which \`--format json\` lists.`] : []
  return [`**${heading}:**`, [...entries.slice(0, limit), ...rest].map((entry) => `- ${entry}`).join('\n')]
}

function textOf({ text, isUnannounced }: Reason): string {
  return isUnannounced ? `${text} No author announced this.` : text
}

function entryOf({ text, pull, commit, rule }: Reason): string {
  const source = pull === null ? (commit?.slice(0, 12) ?? rule) : `#${pull}`
  return source === null ? text : `${text} (${source})`
}
