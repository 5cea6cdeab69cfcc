import { compatibilityFor } from '../../config/compatibility.js'
import type { Config } from '../../config/schema.js'
import { GitHubError, messageOf, Postponed } from '../../core/errors.js'
import { globMatcher } from '../../core/glob.js'
import type { ChangeSource } from '../../core/source.js'
import { count } from '../../core/text.js'
import { PAST_ALLOWANCE, PAST_LIMITS } from '../../policy/limits.js'
import type { Inspector, Skipped } from '../../policy/report.js'
import { within } from '../../policy/scope.js'
import type { Risks } from '../release-notes/changelog/risks.js'

export interface Inspected {
  readonly risks: Risks
  readonly additions: readonly string[]
  /** Set when a later try may succeed. */
  readonly outage?: GitHubError
}

interface InspectionOptions {
  readonly config: Config
  readonly branch: string
  readonly paths: readonly string[] | undefined
  readonly inspect: Inspector
}

/** What the code did between two releases. Never rejects: the notes are worth having without it. */
export async function inspectRange(
  changes: () => Promise<ChangeSource>,
  { config, branch, paths, inspect }: InspectionOptions,
): Promise<Inspected> {
  const settings = compatibilityFor(config.compatibility, branch)
  if (!settings) return { risks: { kind: 'off', reason: 'the config turns compatibility checks off' }, additions: [] }
  try {
    const source = await changes()
    const files = paths ? within(source.files, globMatcher(paths)) : source.files
    const { additions = [], ...report } = await inspect({ ...source, files }, { ...settings, findsAdditions: true })
    const unchecked = report.skipped.filter(isOurFailure)
    const [first] = unchecked
    if (!first) return { risks: { kind: 'checked', report }, additions }
    const reason = `${count(unchecked.length, 'file')} could not be checked, such as ${first.path}. ${first.reason}`
    return { risks: { kind: 'failed', reason }, additions }
  } catch (thrown) {
    const error = thrown instanceof Postponed ? thrown.reason : thrown
    const outage = error instanceof GitHubError && error.isTransient ? error : undefined
    return { risks: { kind: 'failed', reason: messageOf(error) }, additions: [], outage }
  }
}

/** A file that does not parse is listed in the notes. Rules that did not finish leave the whole answer in doubt. */
function isOurFailure({ path, reason }: Skipped): boolean {
  return (
    path === '*' ||
    [PAST_LIMITS, PAST_ALLOWANCE].some((limit) => reason.includes(limit)) ||
    /^The `[\w-]+` rule failed/.test(reason)
  )
}
