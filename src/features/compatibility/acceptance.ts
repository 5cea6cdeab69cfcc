import { createHash } from 'node:crypto'
import { isPlimsoll } from '../../core/actor.js'
import type { Comment } from '../../core/item.js'
import { type Marker, markerOf } from '../../core/marker.js'
import { shorten } from '../../core/text.js'
import type { Finding, Report, Skipped } from '../../policy/report.js'
import { isBelievable, type Setting } from '../commands/records.js'

export const COMMENT_KIND = 'compatibility'
export const ACCEPT_COMMAND = { name: 'skew-accept', audience: ['write'] } as const
/** The record must fit in one comment, beside the report. */
export const MOST_ACCEPTED = 1500

/** The latest `/skew-accept`. It is recorded in the marker of our comment. */
export interface Acceptance {
  readonly by: string
  readonly reason: string
  readonly tokens: readonly string[]
}

export function isBreaking(finding: Finding): boolean {
  return finding.severity === 'breaking'
}

/** Short, since there may be many, yet too long for anyone to craft a new finding with an accepted one's token. */
function tokenOf(entry: Finding | Skipped): string {
  const name = 'id' in entry ? entry.id : `skipped ${entry.path}`
  return createHash('sha256').update(name).digest('base64url').slice(0, 14)
}

/** What `enforce` would fail the check for. */
export function acceptable({ findings, skipped }: Report): (Finding | Skipped)[] {
  return [...findings.filter(isBreaking), ...skipped]
}

export function accept(report: Report, by: string, reason: string): Acceptance {
  return { by, reason: shorten(reason, 200), tokens: acceptable(report).map(tokenOf) }
}

export function isAccepted(entry: Finding | Skipped, acceptance: Acceptance | undefined): boolean {
  const isAcceptable = !('id' in entry) || isBreaking(entry)
  return isAcceptable && (acceptance?.tokens.includes(tokenOf(entry)) ?? false)
}

export function acceptanceFields(acceptance: Acceptance | undefined): Marker['fields'] {
  return acceptance ? { by: acceptance.by, reason: acceptance.reason, accepted: acceptance.tokens.join('.') } : {}
}

export interface PastVerdict {
  /** Our comment from an earlier push. */
  readonly comment: Comment | undefined
  readonly acceptance: Acceptance | undefined
}

export async function findPastVerdict(setting: Setting): Promise<PastVerdict> {
  const comment = setting.comments.findLast(
    ({ author, body }) => isPlimsoll(author, setting.self) && markerOf(body)?.kind === COMMENT_KIND,
  )
  const { by, reason, accepted } = (comment && markerOf(comment.body)?.fields) ?? {}
  const holds = comment && by && reason && accepted && (await isBelievable(comment, by, ACCEPT_COMMAND, setting))
  return { comment, acceptance: holds ? { by, reason, tokens: accepted.split('.') } : undefined }
}
