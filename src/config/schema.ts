import { z } from 'zod'
import { LabelNames } from '../core/label-names.js'
import { commandsSection, triagerAudience } from './audience.js'
import { compatibilitySection } from './compatibility.js'
import { extendsKey } from './extends.js'
import { labelsSection } from './labels.js'
import { lifecycleSection } from './lifecycle.js'
import { mergeSection } from './merging.js'
import { releaseSection } from './release.js'
import { gateKey, releaseNotesSection, reviewSection } from './review.js'
import { triageSection } from './triage.js'
import { listOf, login } from './values.js'

const CONFIG_VERSION = 1

export const configSchema = z
  .strictObject({
    _extends: extendsKey,
    version: z
      .int()
      .min(1)
      .max(CONFIG_VERSION, `is newer than this Plimsoll, which reads version ${CONFIG_VERSION}: upgrade Plimsoll`)
      .default(CONFIG_VERSION)
      .describe("The version of this file's format. Plimsoll refuses a version that is newer than it knows."),
    robots: listOf(login)
      .default([])
      .describe(
        'Accounts that automation uses. Plimsoll obeys their commands, but what they do never keeps an item from going stale.',
      ),
    triagers: listOf(triagerAudience)
      .default([])
      .describe(
        'People to treat as having triage access, whatever their role on GitHub: `member`, `team:SLUG`, `user:LOGIN`.',
      ),
    commands: commandsSection,
    labels: labelsSection,
    triage: triageSection,
    lifecycle: lifecycleSection,
    compatibility: compatibilitySection,
    gate: gateKey,
    review: reviewSection,
    merge: mergeSection,
    releaseNotes: releaseNotesSection,
    release: releaseSection,
  })
  .transform((config) => ({ ...config, labelNames: new LabelNames(config.labels.names) }))

export type Config = z.output<typeof configSchema> & {
  /** Some who can see the repository cannot see this config, so nothing may say whom it names. */
  readonly isConfidential?: true
}

export const DEFAULT_CONFIG: Config = configSchema.parse({})

export function hasGate({ gate, review, releaseNotes, release }: Config): boolean {
  return gate || review.enabled || releaseNotes.required || release?.turnsOnGate === true
}
