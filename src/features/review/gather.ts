import { sameLogin } from '../../core/actor.js'
import { markerOf } from '../../core/marker.js'
import type { PullState } from '../../core/pull-state.js'
import type { PullChanges } from '../../core/repository.js'
import type { Situation } from '../feature.js'
import { loadOwnership, problemsInOwnersFiles } from '../owners/ownership.js'
import { believedRecord } from './belief.js'
import { COMMENT_KIND, emptyRecord } from './record.js'
import type { Review } from './review.js'

/** Stands for the files of a pull request that changes none, which is then the root's to approve. */
const NO_FILES = '(no files)'
/** An OWNERS file there may be broken on purpose. */
const FIXTURE = /(^|\/)(testdata|third_party|vendor)\//

export async function readReview(
  { pull, comments }: PullState,
  changes: PullChanges,
  { config, reader, self }: Pick<Situation, 'config' | 'reader' | 'self'>,
): Promise<Review> {
  const changed = changes.files.flatMap(({ path, previousPath }) => (previousPath ? [previousPath, path] : [path]))
  const paths = changed.length > 0 ? [...new Set(changed)].sort() : [NO_FILES]
  const left = changes.files.filter(({ path, status }) => status !== 'removed' && !FIXTURE.test(path))
  const [ownership, breakage] = await Promise.all([
    loadOwnership(paths, (wanted) => reader.filesAt(pull.baseSha, wanted)),
    problemsInOwnersFiles(
      left.map(({ path }) => path),
      (wanted) => reader.filesAt(pull.headSha, wanted),
    ),
  ])
  const review: Review = {
    pull,
    paths,
    unlisted: changes.unlisted ?? 0,
    diff: changes.digest,
    ownership,
    breakage,
    comment: comments.findLast(
      ({ author, body }) => sameLogin(author.login, self) && markerOf(body)?.kind === COMMENT_KIND,
    ),
    record: emptyRecord(pull.baseRef),
  }
  return {
    ...review,
    record: (await believedRecord(review, { config, reader, self, item: pull, comments })) ?? review.record,
  }
}

/** For `situation.once`: the review as it stood before this run. */
export async function reviewSoFar(situation: Situation): Promise<Review> {
  const changes = await situation.changes()
  return readReview(await situation.pullState(), changes, situation)
}
