import type { Config } from '../../config/schema.js'
import type { ItemEvent } from '../../core/event.js'
import { APPROVED } from '../../core/labels.js'
import type { PullState } from '../../core/pull-state.js'
import type { PullChanges, Reader } from '../../core/repository.js'
import type { FileContent } from '../../core/source.js'
import { callsIn } from '../../framework/commands/parse.js'
import { recordContextOf } from '../../framework/commands/records.js'
import type { RepoContext, RunContext } from '../../framework/context.js'
import { hasAccess } from '../../framework/permissions.js'
import { newApprovals } from './approving-reviews.js'
import { mergeLines } from './merge-lines.js'
import { OWNERS_ALIASES } from './owners/aliases.js'
import { withCodeOwners } from './owners/code-owners.js'
import { loadOwnership, problemsInOwnersFiles, withoutNewMembers } from './owners/ownership.js'
import { lgtmAfterPushes, rangeOf } from './rebase.js'
import { findStatusComment } from './record.js'
import { isNamedInOwners, type Review } from './review.js'
import { APPROVE_COMMAND, departedApprovers, verifiedRecord, withRights } from './rights.js'

/** Stands for the files of a pull request that changes none, which is then the root's to approve. */
const NO_FILES = '(no files)'
/** An OWNERS file there may be broken on purpose. */
const FIXTURE = /(^|\/)(testdata|third_party|vendor)\//

export async function readReview(
  state: PullState,
  changes: PullChanges,
  context: RepoContext,
  event?: ItemEvent,
): Promise<Review> {
  const { pull, trunkSha, comments, reviews } = state
  const { config, reader, self } = context
  const changed = changes.files.flatMap(({ path, previousPath }) => (previousPath ? [previousPath, path] : [path]))
  const paths = changed.length > 0 ? [...new Set(changed)].sort() : [NO_FILES]
  const left = changes.files.filter(({ path, status }) => status !== 'removed' && !FIXTURE.test(path))
  const [ownership, ownersProblems, aliases] = await Promise.all([
    loadOwnership(paths, (wanted) => reader.filesAt(trunkSha, wanted)),
    problemsInOwnersFiles(
      left.map(({ path }) => path),
      (wanted) => reader.filesAt(pull.headSha, wanted),
    ),
    paths.includes(OWNERS_ALIASES)
      ? readAliasesChange(changes.mergeBase, pull.headSha, trunkSha, reader)
      : { current: null, proposed: null },
  ])
  const recordContext = recordContextOf(state, context)
  const comment = findStatusComment(comments, self)
  const verified = await verifiedRecord(comment, pull, recordContext)
  // Access costs requests, so departures are looked for only once someone tries to approve.
  const isTried =
    (event !== undefined && isApproving(event, config)) ||
    newApprovals(state, verified, config.review.button).length > 0
  const isChecked = verified.departed !== undefined || isTried
  const departed = isChecked ? await departedApprovers(ownership, paths, reader, event?.actor.login) : []
  const record = { ...verified, departed: departed.length > 0 ? departed : undefined }
  const owned = await withCodeOwners(ownership.without(departed), paths, reader)
  const review: Review = {
    pull,
    paths,
    unlisted: changes.unlisted ?? 0,
    diff: changes.digest,
    range: rangeOf(changes, pull.headSha),
    reviews,
    ownership: withoutNewMembers(owned.ownership, aliases.current, aliases.proposed),
    codeOwners: owned.codeOwners,
    hasButton: config.review.button,
    ownersProblems,
    comment,
    record,
    rights: { lgtm: undefined, approvers: [], changeRequesters: [] },
  }
  const lgtm = await lgtmAfterPushes(record.lgtm, review, changes, reader, event?.previousHead)
  return withRights({ ...review, record: { ...record, lgtm } }, recordContext)
}

/** OWNERS_ALIASES on the trunk, and as a merge would leave it: the head may still list someone whom the trunk has dropped. */
async function readAliasesChange(
  mergeBase: string,
  headSha: string,
  trunkSha: string,
  reader: Reader,
): Promise<{ current: FileContent; proposed: FileContent }> {
  const read = async (commit: string): Promise<FileContent> =>
    (await reader.filesAt(commit, [OWNERS_ALIASES]))[0] ?? null
  const [base, head, current] = [await read(mergeBase), await read(headSha), await read(trunkSha)]
  const isText = typeof base === 'string' && typeof head === 'string' && typeof current === 'string'
  return { current, proposed: (isText ? await mergeLines(base, head, current) : undefined) ?? head }
}

function isApproving({ post, label = '' }: ItemEvent, { labelNames }: Config): boolean {
  return (
    labelNames.has([label], APPROVED) || (post ? callsIn(post) : []).some(({ name }) => name === APPROVE_COMMAND.name)
  )
}

/** For `context.once`: the review as it stood before this run. */
export async function reviewSoFar(context: RunContext): Promise<Review> {
  const changes = await context.changes()
  return readReview(await context.pullState(), changes, context, context.event)
}

/** Whether an OWNERS file above a changed file names the actor, and they belong to the project. */
export async function isOwner(context: RunContext, actor = context.event.actor): Promise<boolean> {
  if (!context.config.review.enabled) return false
  return isNamedInOwners(actor.login, await context.once(reviewSoFar)) && hasAccess(actor, context.reader)
}
