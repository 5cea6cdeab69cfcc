import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib'
import { z } from 'zod'
import { sameLogin } from '../../core/actor.js'
import type { Comment } from '../../core/item.js'
import { markerOf } from '../../core/marker.js'

export const COMMENT_KIND = 'review'
/** A comment holds 65,536 characters, and the rest is for people to read. */
export const MAX_RECORD_LENGTH = 36_000
const MAX_UNPACKED_BYTES = 32 * 1024 * 1024

/** Who last spoke, and when. It outlives a withdrawal, so that an older command that comes late changes nothing. */
const vote = z.object({
  by: z.string(),
  at: z.number(),
  /** The id of the post. A label that was set by hand has none. */
  post: z.string().optional(),
  /** It was given with the Approve button, in the review that `post` names. */
  isButton: z.boolean().optional(),
})

/** The commits between which the reviewed diff lies, and a digest of its files' names. */
const range = z.object({ base: z.string(), head: z.string(), files: z.string() })

const record = z.object({
  /** The trunk. What is right for one branch may not be for another. */
  base: z.string(),
  /** `diff` is the digest of what was reviewed, or null once withdrawn. `earlier` are those that an Approve took over from. */
  lgtm: vote
    .extend({ diff: z.string().nullable(), range: range.optional(), earlier: z.array(vote).optional() })
    .optional(),
  /** `paths` is empty once withdrawn. `isWriter` is set where a path had no owner, or a code owner. */
  approvals: z.array(vote.extend({ paths: z.array(z.string()), isWriter: z.boolean().optional() })),
  /** Every label that OWNERS files have given the pull request, so that one which no longer applies can go. */
  labels: z.array(z.string()),
  /** Those of the changed files, unless they are too many. They show a recheck which OWNERS files to look at. */
  directories: z.array(z.string()).optional(),
  /** Who has pushed to a bot's pull request, and when they first did. A commit can name anyone. */
  pushers: z.array(vote).optional(),
  /** The ids of the requests for changes whose reviewers have since said `/lgtm` or `/approve`. */
  withdrawn: z.array(z.number()).optional(),
  /** Approvers who have lost access and left a changed file with no other. */
  departed: z.array(z.string()).optional(),
  /** The ids of the approving reviews that have been judged, whatever came of it. Like a command, each is judged once. */
  judged: z.array(z.number()).optional(),
  /** The owners in CODEOWNERS that were looked up, for a recheck to look up again. */
  codeOwners: z.array(z.string()).optional(),
})

export type ReviewedRange = z.output<typeof range>
export type Vote = z.output<typeof vote>
/** Kept in the marker of the status comment. */
export type ReviewRecord = z.output<typeof record>
export type Approval = ReviewRecord['approvals'][number]

export function voteOf({ by, at, post, isButton }: Vote): Vote {
  return { by, at, post, isButton }
}

export function emptyRecord(base: string): ReviewRecord {
  return { base, approvals: [], labels: [] }
}

/** The `lgtm` and the approvals that have not been withdrawn. */
export function liveVotes({ lgtm, approvals }: Pick<ReviewRecord, 'lgtm' | 'approvals'>): Vote[] {
  return [...(lgtm?.diff ? [lgtm] : []), ...approvals.filter(({ paths }) => paths.length > 0)]
}

/** Whole paths, since a digest short enough to fit could be matched by a crafted name. */
export function packed(value: ReviewRecord): string {
  const options = { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } }
  return brotliCompressSync(JSON.stringify(record.parse(value)), options).toString('base64url')
}

export function unpacked(text: string): ReviewRecord | undefined {
  try {
    const json = brotliDecompressSync(Buffer.from(text, 'base64url'), { maxOutputLength: MAX_UNPACKED_BYTES })
    return record.parse(JSON.parse(json.toString()))
  } catch {
    return undefined
  }
}

export function findStatusComment(comments: readonly Comment[], self: string): Comment | undefined {
  return comments.findLast(({ author, body }) => sameLogin(author.login, self) && markerOf(body)?.kind === COMMENT_KIND)
}

/** Undefined once someone else has edited the comment. */
export function trustedRecord(comment: Comment | undefined, self: string): ReviewRecord | undefined {
  const isOurs = comment && sameLogin(comment.lastWriter.login, self)
  return isOurs ? unpacked(markerOf(comment.body)?.fields.record ?? '') : undefined
}
