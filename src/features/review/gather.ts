import type { PullState } from '../../core/pull-state.js'
import type { PullChanges } from '../../core/repository.js'
import { recordContextOf } from '../../framework/commands/records.js'
import type { RepoContext, RunContext } from '../../framework/context.js'
import { hasAccess } from '../../framework/permissions.js'
import { OWNERS_ALIASES } from './owners/aliases.js'
import { loadOwnership, problemsInOwnersFiles, withoutNewMembers } from './owners/ownership.js'
import { lgtmAfterPushes, rangeOf } from './rebase.js'
import { emptyRecord, findStatusComment } from './record.js'
import { isNamedInOwners, type Review } from './review.js'
import { verifiedRecord, withRights } from './rights.js'

/** Stands for the files of a pull request that changes none, which is then the root's to approve. */
const NO_FILES = '(no files)'
/** An OWNERS file there may be broken on purpose. */
const FIXTURE = /(^|\/)(testdata|third_party|vendor)\//

/** `previousHead` is the head that the event's push replaced. */
export async function readReview(
  state: PullState,
  changes: PullChanges,
  context: RepoContext,
  previousHead?: string,
): Promise<Review> {
  const { pull, trunkSha, comments, reviews } = state
  const { reader, self } = context
  const changed = changes.files.flatMap(({ path, previousPath }) => (previousPath ? [previousPath, path] : [path]))
  const paths = changed.length > 0 ? [...new Set(changed)].sort() : [NO_FILES]
  const left = changes.files.filter(({ path, status }) => status !== 'removed' && !FIXTURE.test(path))
  const [ownership, ownersProblems, [aliases = null]] = await Promise.all([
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
    ownersProblems,
    comment: findStatusComment(comments, self),
    record: emptyRecord(pull.trunk),
    rights: { lgtm: undefined, approvers: [], changeRequesters: [] },
  }
  const recordContext = recordContextOf(state, context)
  const record = await verifiedRecord(review, recordContext)
  const lgtm = await lgtmAfterPushes(record.lgtm, review, changes, reader, previousHead)
  return withRights({ ...review, record: { ...record, lgtm } }, recordContext)
}

/** For `context.once`: the review as it stood before this run. */
export async function reviewSoFar(context: RunContext): Promise<Review> {
  const changes = await context.changes()
  return readReview(await context.pullState(), changes, context, context.event.previousHead)
}

/** Whether an OWNERS file above a changed file names the actor, and they belong to the project. */
export async function isOwner(context: RunContext, actor = context.event.actor): Promise<boolean> {
  if (!context.config.review.enabled) return false
  return isNamedInOwners(actor.login, await context.once(reviewSoFar)) && hasAccess(actor, context.reader)
}
