import type { PullState } from '../../core/pull-state.js'
import type { PullChanges, Reader } from '../../core/repository.js'
import { recordContextOf } from '../../framework/commands/records.js'
import type { RunContext } from '../../framework/context.js'
import { withoutNewMembers } from './owners/joining.js'
import { loadOwnership, problemsInOwnersFiles } from './owners/ownership.js'
import { OWNERS_ALIASES } from './owners/read.js'
import { isSameChange, rangeOf } from './rebase.js'
import { emptyRecord, findStatusComment, type ReviewedRange, type ReviewRecord } from './record.js'
import type { Review } from './review.js'
import { NO_RIGHTS } from './rights.js'
import { verifiedRecord, withRights } from './verify.js'

/** Stands for the files of a pull request that changes none, which is then the root's to approve. */
const NO_FILES = '(no files)'
/** An OWNERS file there may be broken on purpose. */
const FIXTURE = /(^|\/)(testdata|third_party|vendor)\//

/** `previousHead` is the head that the event's push replaced. */
export async function readReview(
  state: PullState,
  changes: PullChanges,
  context: Pick<RunContext, 'config' | 'reader' | 'self'>,
  previousHead?: string,
): Promise<Review> {
  const { pull, trunkSha, comments, reviews } = state
  const { reader, self } = context
  const changed = changes.files.flatMap(({ path, previousPath }) => (previousPath ? [previousPath, path] : [path]))
  const paths = changed.length > 0 ? [...new Set(changed)].sort() : [NO_FILES]
  const left = changes.files.filter(({ path, status }) => status !== 'removed' && !FIXTURE.test(path))
  const [ownership, breakage, [aliases = null]] = await Promise.all([
    loadOwnership(paths, (wanted) => reader.filesAt(trunkSha, wanted)),
    problemsInOwnersFiles(
      left.map(({ path }) => path),
      (wanted) => reader.filesAt(pull.headSha, wanted),
    ),
    paths.includes(OWNERS_ALIASES) ? reader.filesAt(pull.headSha, [OWNERS_ALIASES]) : [],
  ])
  const review: Review = {
    pull,
    paths,
    unlisted: changes.unlisted ?? 0,
    diff: changes.digest,
    range: rangeOf(changes, pull.headSha),
    reviews,
    ownership: withoutNewMembers(ownership, aliases),
    breakage,
    comment: findStatusComment(comments, self),
    record: emptyRecord(pull.trunk),
    rights: NO_RIGHTS,
  }
  const setting = recordContextOf(state, context)
  const record = await verifiedRecord(review, setting)
  const lgtm = await lgtmAfterPushes(record.lgtm, review, changes, reader, previousHead)
  return withRights({ ...review, record: { ...record, lgtm } }, setting)
}

async function lgtmAfterPushes(
  lgtm: ReviewRecord['lgtm'],
  { pull, diff, range }: Review,
  changes: PullChanges,
  reader: Reader,
  previousHead: string | undefined,
): Promise<ReviewRecord['lgtm']> {
  if (!lgtm?.diff) return lgtm
  // An older record has only the digest. It was brought up to date at each push, so it is about the head before this one.
  const olderRange = async (): Promise<ReviewedRange | undefined> => {
    if (lgtm.diff !== diff) return undefined
    if (!previousHead) return range
    const before = await reader.changes({ baseSha: pull.baseSha, headSha: previousHead }, undefined)
    return rangeOf(before, previousHead)
  }
  const reviewed = lgtm.range ?? (await olderRange())
  const isSame = reviewed !== undefined && (await isSameChange(reviewed, range, changes, reader))
  return isSame ? { ...lgtm, diff, range } : { ...lgtm, diff: null, range: undefined }
}

/** For `situation.once`: the review as it stood before this run. */
export async function reviewSoFar(context: RunContext): Promise<Review> {
  const changes = await context.changes()
  return readReview(await context.pullState(), changes, context, context.event.previousHead)
}
