import { UsageError } from '../../core/errors.js'
import { byNearness } from '../../core/nearest.js'
import type { Ranges } from '../../core/range.js'
import { anyOf, shorten } from '../../core/text.js'

const NEAR_MATCHES = 5

export async function resolveRevision(ranges: Ranges, revision: string): Promise<string> {
  const commit = revision === '' ? undefined : await ranges.resolve(revision)
  if (commit) return commit
  const shown = shorten(revision, 200)
  const near = byNearness(shown, [...new Set(await ranges.refNames())]).slice(0, NEAR_MATCHES)
  const sentences = [
    `there is no branch, tag or commit "${shown}".`,
    near.length > 0 && `Did you mean ${anyOf(near.map((each) => `"${each}"`))}?`,
    'isShallow' in ranges && (await ranges.isShallow()) && 'This clone is shallow: run `git fetch --unshallow --tags`.',
  ]
  throw new UsageError(sentences.filter(Boolean).join(' '))
}
