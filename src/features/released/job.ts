import { LRUCache } from 'lru-cache'
import { DAY, HOUR, MINUTE } from '../../core/clock.js'
import { OutdatedError } from '../../core/errors.js'
import { fullName } from '../../core/item.js'
import type { PublishedRelease, ReleasedItem } from '../../core/published.js'
import { isReleaseTag } from '../../core/tags.js'
import { code, count } from '../../core/text.js'
import type { Job, JobContext } from '../../framework/job.js'
import { isDue, releasedComment } from './comment.js'
import { pullsReleasedBy } from './pulls.js'
import { wasOnAt } from './turned-on.js'

/** How long after publishing a lost event or an unfinished run is made up for. */
const WINDOW = 3 * DAY
/** Each run of the Action has a pacer of its own, and a release's run may share an hour with a scheduled one. */
const MAX_INLINE_COMMENTS = 200
/** Few enough to be written before their reservation ends. */
const BATCH = 10

/** It only spares a server the reads of each later hour. */
const finished = new LRUCache<string, true>({ max: 10_000 })

interface Progress {
  /** How many more comments this run may make. */
  left: number
  readonly problems: string[]
}

export const releasedJob: Job = {
  name: 'released',
  every: ({ release }) => release?.notify === true && HOUR,
  restartsOn: ({ release }) => (release?.notify ? ['releases'] : []),
  skipsPushes: true,
  async run(context) {
    const { repository, config, clock, queue, log } = context
    queue?.yieldTurn()
    const progress: Progress = { left: queue ? Infinity : MAX_INLINE_COMMENTS, problems: [] }
    const lines: string[] = []
    for (const release of await repository.reader.published.releasesSince(clock.now() - WINDOW)) {
      const key = JSON.stringify([release, config.release?.packages])
      if (release.isPrerelease || !isReleaseTag(release.tag) || (queue && finished.has(key))) continue
      if (progress.left === 0 || !(await repository.hasRateLimitToSpare())) break
      if (!(await wasOnAt(release.publishedAt, repository.reader))) continue
      const found = await pullsReleasedBy(release, repository.reader.ranges, config)
      if ('reason' in found) {
        log.warn({ repo: fullName(repository.repo), tag: release.tag, ...found }, 'a release was not announced')
        lines.push(`${code(release.tag)} was not announced: ${found.reason}.`)
      } else {
        const due = await dueAmong(found.pulls, release, context)
        const { told, waiting } = await tell(due, release, progress, context)
        if (due.length > 0) lines.push(`Told ${count(told, 'item')} of ${code(release.tag)}.`)
        if (waiting > 0) lines.push(`The next scheduled run goes on with the other ${waiting}.`)
        if (waiting > 0 || told < due.length) continue
      }
      if (queue) finished.set(key, true)
    }
    return { summary: lines.join('\n\n') || undefined, problems: progress.problems }
  },
}

/** Issues come first, since their reporters are the ones who wait. */
async function dueAmong(
  numbers: readonly number[],
  release: PublishedRelease,
  { repository: { reader }, self }: JobContext,
): Promise<number[]> {
  const read = (some: readonly number[]): Promise<ReleasedItem[]> => reader.published.items(some, release.publishedAt)
  const pulls = (await read(numbers)).filter(({ isPull, isDone }) => isPull && isDone)
  const issues = await read([...new Set(pulls.flatMap(({ closes }) => closes))])
  return [...issues, ...pulls].filter((item) => isDue(item, release, self)).map(({ number }) => number)
}

async function tell(
  due: readonly number[],
  release: PublishedRelease,
  progress: Progress,
  { repository, apply, self, signal, clock, queue }: JobContext,
): Promise<{ told: number; waiting: number }> {
  const waiting = [...due]
  let told = 0
  while (waiting.length > 0 && progress.left > 0) {
    if (!(await repository.hasRateLimitToSpare())) {
      if (!queue) break
      await clock.sleep(MINUTE, signal)
      continue
    }
    const batch = waiting.splice(0, await repository.reserveWrites(Math.min(waiting.length, progress.left, BATCH)))
    // The wait may have been long.
    for (const item of await repository.reader.published.items(batch, release.publishedAt)) {
      signal?.throwIfAborted()
      if (!isDue(item, release, self)) continue
      const [failure] = await apply(item, [{ kind: 'comment', body: releasedComment(release, item) }])
      progress.left--
      if (!failure) told++
      else if (failure.error instanceof OutdatedError) waiting.push(item.number)
      else if (failure.error.isTransient) throw failure.error
      else progress.problems.push(`#${item.number} was not told of ${release.tag}: ${failure.error.message}`)
    }
  }
  return { told, waiting: waiting.length }
}
