import { compatibilityFor } from '../../../config/compatibility.js'
import type { Config } from '../../../config/schema.js'
import { messageOf } from '../../../core/errors.js'
import type { OpenRange, Ranges } from '../../../core/range.js'
import { checkCompatibility } from '../../../policy/check.js'
import type { Report } from '../../../policy/report.js'
import { within } from '../../../policy/scope.js'
import { type Changelog, pathMatcher } from './gather.js'

export type Risks =
  { readonly kind: 'checked'; readonly report: Report } | { readonly kind: 'off' | 'failed'; readonly reason: string }

export interface RiskOptions {
  readonly config: Config
  /** The branch whose settings hold. */
  readonly branch: string | undefined
  readonly paths?: readonly string[] | undefined
  readonly isFromRelease: boolean
}

/** Never rejects: the notes are worth having without it. */
export async function risksIn(
  ranges: Ranges,
  { from, to }: OpenRange,
  { isEmpty, isDescendant, messages }: Changelog,
  { config, branch, paths, isFromRelease }: RiskOptions,
): Promise<Risks> {
  if (isEmpty) return { kind: 'off', reason: 'the range is empty' }
  if (from === undefined) return { kind: 'off', reason: 'there is no earlier release' }
  const settings = compatibilityFor(config.compatibility, branch)
  if (!settings) return { kind: 'off', reason: 'the config turns compatibility checks off' }
  try {
    const source = await ranges.changes({ from, to })
    const files = paths ? within(source.files, pathMatcher(paths)) : source.files
    // A start that is a release, or is on a branch of its own, is what users have.
    const history = isDescendant && !isFromRelease ? ranges.history({ from, to }) : undefined
    return { kind: 'checked', report: await checkCompatibility({ ...source, files, messages, history }, settings) }
  } catch (error) {
    return { kind: 'failed', reason: messageOf(error) }
  }
}
