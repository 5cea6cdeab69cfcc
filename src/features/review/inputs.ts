import { hashOf } from '../../core/check.js'
import { ifDenied } from '../../core/errors.js'
import type { PullSnapshot } from '../../core/pull-state.js'
import type { FileContent } from '../../core/source.js'
import type { RepoContext } from '../../framework/context.js'
import { isTakenBack, newApprovals } from './approving-reviews.js'
import { type Resolved, resolveOwners } from './owners/code-owners.js'
import { ownersFilesAbove } from './owners/ownership.js'
import { findStatusComment, liveVotes, packed, trustedRecord } from './record.js'
import type { Review } from './review.js'
import { gatherRights } from './rights.js'

interface Inputs extends Pick<Review, 'record' | 'rights' | 'hasButton'> {
  /** A digest of the OWNERS and CODEOWNERS files. */
  readonly owners: string
  readonly codeOwners: readonly Resolved[]
}

/** A digest of what a review depends on besides its head. */
function hashInputs(snapshot: PullSnapshot, { record, owners, rights, codeOwners, hasButton }: Inputs): string {
  const { reviews, comments, trunkSha, pull } = snapshot
  // The Action trusts its record only while the commands are there.
  const posts = [record.lgtm, ...record.approvals].map((vote) => `${vote?.post}-`)
  const commands = comments.filter(({ id }) => posts.some((post) => post.startsWith(`comment-${id}-`)))
  return hashOf([
    packed(record),
    pull.diffStat,
    record.directories ? owners : trunkSha,
    rights,
    reviews.filter(({ state }) => state === 'dismissed').map(({ id }) => id),
    commands.map(({ body }) => body),
    codeOwners,
    newApprovals(snapshot, record, hasButton).map(({ id }) => id),
    liveVotes(record).filter((vote) => isTakenBack(vote, reviews, hasButton)),
  ])
}

export function inputsOfReview(snapshot: PullSnapshot, review: Review): string {
  return hashInputs(snapshot, {
    ...review,
    owners: review.ownership.digest,
    codeOwners: review.codeOwners?.resolved ?? [],
  })
}

/**
 * The same for listed pull requests, without reading a diff.
 * Undefined for one whose record is gone, or whose reviewers cannot be looked up.
 */
export async function inputsOfListed(
  snapshots: readonly PullSnapshot[],
  context: RepoContext,
): Promise<(string | undefined)[]> {
  const { reader, self } = context
  const listed = snapshots.map((snapshot) => {
    const record = trustedRecord(findStatusComment(snapshot.comments, self), self)
    return { snapshot, record, files: record?.directories ? ownersFilesAbove(record.directories) : [] }
  })
  const contents = new Map<string, FileContent | undefined>()
  for (const commit of new Set(snapshots.map(({ trunkSha }) => trunkSha))) {
    const paths = [...new Set(listed.flatMap(({ snapshot, files }) => (snapshot.trunkSha === commit ? files : [])))]
    const found = await reader.filesAt(commit, paths)
    for (const [index, path] of paths.entries()) contents.set(`${commit} ${path}`, found[index])
  }
  const hashes: (string | undefined)[] = []
  for (const { snapshot, record, files } of listed) {
    const owners = hashOf(files.map((path) => contents.get(`${snapshot.trunkSha} ${path}`)))
    // One refused lookup must not stop the recheck of the others.
    const rights = record && (await gatherRights(snapshot, record, context).catch(ifDenied(undefined)))
    const codeOwners = await resolveOwners(record?.codeOwners ?? [], reader)
    const hasButton = context.config.review.button
    hashes.push(record && rights && hashInputs(snapshot, { record, owners, rights, codeOwners, hasButton }))
  }
  return hashes
}
