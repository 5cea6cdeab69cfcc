import type { Config } from '../../../config/schema.js'
import type { Reader } from '../../../core/repository.js'
import { anyOf } from '../../../core/text.js'
import { findMilestone } from '../../../features/triage/milestone.js'
import { type Diagnosis, ok, warning } from './diagnosis.js'

/** A freeze for a milestone that is not there lets nothing merge. */
export async function diagnoseMilestones(reader: Reader, { release }: Config): Promise<Diagnosis[]> {
  const named = new Set([
    ...Object.values(release?.milestones ?? {}),
    ...(release?.freeze ?? []).map(({ milestone }) => milestone),
  ])
  if (named.size === 0) return []
  const open = await reader.openMilestones(() => false)
  const missing = [...named].filter((title) => !findMilestone(open, title))
  if (missing.length === 0) return [ok('milestones', 'Each that the config names is open.')]
  return [
    warning(
      'milestones',
      `There is no open milestone ${anyOf(missing)}.`,
      'Create or reopen it, or correct "release" in the config.',
    ),
  ]
}
