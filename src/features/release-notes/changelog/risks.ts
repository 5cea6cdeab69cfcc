import { compatibilityFor } from '../../../config/compatibility.js'
import type { Config } from '../../../config/schema.js'
import { messageOf } from '../../../core/errors.js'
import type { ChangeSource } from '../../../core/source.js'
import { checkCompatibility } from '../../../policy/check.js'
import type { Report } from '../../../policy/report.js'

export type Risks =
  { readonly kind: 'checked'; readonly report: Report } | { readonly kind: 'off' | 'failed'; readonly reason: string }

/** Never rejects: the notes are worth having without it. */
export async function upgradeRisks(
  changes: () => Promise<ChangeSource>,
  config: Config,
  branch: string,
): Promise<Risks> {
  const settings = compatibilityFor(config.compatibility, branch)
  if (!settings) return { kind: 'off', reason: 'the config turns compatibility checks off' }
  try {
    return { kind: 'checked', report: await checkCompatibility(await changes(), settings) }
  } catch (error) {
    return { kind: 'failed', reason: messageOf(error) }
  }
}
