import { createHash } from 'node:crypto'
import { isPlimsoll } from '../../core/actor.js'
import { hashOf } from '../../core/check.js'
import type { Comment } from '../../core/item.js'
import { type Marker, markerOf } from '../../core/marker.js'
import type { PullSnapshot } from '../../core/pull-state.js'
import type { PullChanges } from '../../core/repository.js'
import { shorten } from '../../core/text.js'
import { dismissedAmong, isVerified, recordContextOf } from '../../framework/commands/records.js'
import type { RepoContext } from '../../framework/context.js'
import type { Finding, Inspection, Report, Skipped } from '../../policy/report.js'

export const COMMENT_KIND = 'compatibility'
export const ACCEPT_COMMAND = { name: 'skew-accept', audience: ['write'] } as const
/** The record must fit in one comment, beside the report. */
export const MAX_ACCEPTED = 1500

/** The latest `/skew-accept`. It is recorded in the marker of our comment. */
export interface Acceptance {
  readonly by: string
  readonly reason: string
  /** What may break the next release may not break a release branch. */
  readonly trunk: string
  /** The id of the post that gave it. */
  readonly post?: string
  readonly tokens: readonly string[]
}

export function isBreaking(finding: Finding): boolean {
  return finding.severity === 'breaking'
}

/** Short, since there may be many, yet too long for anyone to craft a new problem with an accepted one's token. */
function tokensOf(entry: Finding | Skipped, { parts }: Inspection): string[] {
  const name = 'id' in entry ? entry.id : `skipped ${entry.path}`
  return (parts.get(name) ?? [name]).map(tokenOf)
}

function tokenOf(name: string): string {
  return createHash('sha256').update(name).digest('base64url').slice(0, 14)
}

/** Nobody knows what a skipped file breaks, so it is accepted by its content. One that is not listed stands for the whole diff. */
function contentName(path: string, { files, unlisted }: PullChanges, headSha: string): string {
  const blob = files.find((file) => file.path === path || file.previousPath === path)?.blob
  return `skipped ${path} ${blob ?? (unlisted ? headSha : hashOf(files.map((file) => [file.path, file.blob])))}`
}

export function withSkippedContent(report: Inspection, changes: PullChanges, headSha: string): Inspection {
  const skipped = report.skipped.map(({ path }) => [`skipped ${path}`, [contentName(path, changes, headSha)]] as const)
  return { ...report, parts: new Map([...report.parts, ...skipped]) }
}

/** An older record names a skipped file by its path alone. It stands for the content that `headSha` has. */
export async function migrated(
  acceptance: Acceptance,
  { skipped }: Report,
  headSha: string,
  readChanges: () => Promise<PullChanges>,
): Promise<Acceptance> {
  const paths = new Map(skipped.map(({ path }) => [tokenOf(`skipped ${path}`), path]))
  if (!acceptance.tokens.some((token) => paths.has(token))) return acceptance
  const changes = await readChanges()
  const tokens = acceptance.tokens.map((token) => {
    const path = paths.get(token)
    return path === undefined ? token : tokenOf(contentName(path, changes, headSha))
  })
  return { ...acceptance, tokens }
}

/** What `enforce` would fail the check for. */
export function acceptable({ findings, skipped }: Report): (Finding | Skipped)[] {
  return [...findings.filter(isBreaking), ...skipped]
}

export function tokensToAccept(report: Inspection): string[] {
  return [...new Set(acceptable(report).flatMap((entry) => tokensOf(entry, report)))]
}

export function accept(report: Inspection, given: Omit<Acceptance, 'tokens'>): Acceptance {
  return { ...given, reason: shorten(given.reason, 200), tokens: tokensToAccept(report) }
}

/** The findings and skipped files that the acceptance covers in every part. */
export function covered(report: Inspection, acceptance: Acceptance | undefined): Set<Finding | Skipped> {
  const tokens = new Set(acceptance?.tokens)
  return new Set(acceptable(report).filter((entry) => tokensOf(entry, report).every((token) => tokens.has(token))))
}

export function acceptanceFields(acceptance: Acceptance | undefined): Marker['fields'] {
  if (!acceptance) return {}
  const { by, reason, trunk, post, tokens } = acceptance
  return { by, reason, base: trunk, accepted: tokens.join('.'), ...(post && { post }) }
}

export interface PastVerdict {
  /** Our comment from an earlier push. */
  readonly comment: Comment | undefined
  readonly acceptance: Acceptance | undefined
}

export async function findPastVerdict(snapshot: PullSnapshot, context: RepoContext): Promise<PastVerdict> {
  const [setting, { trunk }] = [recordContextOf(snapshot, context), snapshot.pull]
  const comment = setting.comments.findLast(
    ({ author, body }) => isPlimsoll(author, setting.self) && markerOf(body)?.kind === COMMENT_KIND,
  )
  const { by, reason, base, accepted, post } = (comment && markerOf(comment.body)?.fields) ?? {}
  const holds =
    comment &&
    by &&
    reason &&
    accepted &&
    base === trunk &&
    (await dismissedAmong(post ? [post] : [], setting)).length === 0 &&
    (await isVerified(comment, by, ACCEPT_COMMAND, setting))
  return { comment, acceptance: holds ? { by, reason, trunk, post, tokens: accepted.split('.') } : undefined }
}
