import { createHash } from 'node:crypto'
import { isPlimsoll } from '../../core/actor.js'
import type { Comment } from '../../core/item.js'
import { type Marker, markerOf } from '../../core/marker.js'
import { shorten } from '../../core/text.js'
import type { Finding, Inspection, Report, Skipped } from '../../policy/report.js'
import { isBelievable, type Setting } from '../commands/records.js'

export const COMMENT_KIND = 'compatibility'
export const ACCEPT_COMMAND = { name: 'skew-accept', audience: ['write'] } as const
/** The record must fit in one comment, beside the report. */
export const MOST_ACCEPTED = 1500

/** The latest `/skew-accept`. It is recorded in the marker of our comment. */
export interface Acceptance {
  readonly by: string
  readonly reason: string
  /** What may break the next release may not break a release branch. */
  readonly baseRef: string
  readonly tokens: readonly string[]
}

export function isBreaking(finding: Finding): boolean {
  return finding.severity === 'breaking'
}

/** Short, since there may be many, yet too long for anyone to craft a new problem with an accepted one's token. */
function tokensOf(entry: Finding | Skipped, { parts }: Inspection): string[] {
  const names = 'id' in entry ? (parts.get(entry.id) ?? [entry.id]) : [`skipped ${entry.path}`]
  return names.map((name) => createHash('sha256').update(name).digest('base64url').slice(0, 14))
}

/** What `enforce` would fail the check for. */
export function acceptable({ findings, skipped }: Report): (Finding | Skipped)[] {
  return [...findings.filter(isBreaking), ...skipped]
}

export function tokensToAccept(report: Inspection): string[] {
  return [...new Set(acceptable(report).flatMap((entry) => tokensOf(entry, report)))]
}

export function accept(report: Inspection, by: string, reason: string, baseRef: string): Acceptance {
  return { by, reason: shorten(reason, 200), baseRef, tokens: tokensToAccept(report) }
}

/** The findings and skipped files that the acceptance covers in every part. */
export function covered(report: Inspection, acceptance: Acceptance | undefined): Set<Finding | Skipped> {
  const tokens = new Set(acceptance?.tokens)
  return new Set(acceptable(report).filter((entry) => tokensOf(entry, report).every((token) => tokens.has(token))))
}

export function acceptanceFields(acceptance: Acceptance | undefined): Marker['fields'] {
  if (!acceptance) return {}
  const { by, reason, baseRef, tokens } = acceptance
  return { by, reason, base: baseRef, accepted: tokens.join('.') }
}

export interface PastVerdict {
  /** Our comment from an earlier push. */
  readonly comment: Comment | undefined
  readonly acceptance: Acceptance | undefined
}

export async function findPastVerdict(setting: Setting, baseRef: string): Promise<PastVerdict> {
  const comment = setting.comments.findLast(
    ({ author, body }) => isPlimsoll(author, setting.self) && markerOf(body)?.kind === COMMENT_KIND,
  )
  const { by, reason, base, accepted } = (comment && markerOf(comment.body)?.fields) ?? {}
  const holds =
    comment &&
    by &&
    reason &&
    accepted &&
    base === baseRef &&
    (await isBelievable(comment, by, ACCEPT_COMMAND, setting))
  return { comment, acceptance: holds ? { by, reason, baseRef, tokens: accepted.split('.') } : undefined }
}
