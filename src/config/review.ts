import { z } from 'zod'
import { APPROVED, LGTM } from '../core/labels.js'
import { labelName, listOf } from './values.js'

export const gateKey = z
  .boolean()
  .default(false)
  .describe(
    'Turns on the check `plimsoll/merge-gate`. Each of `review.enabled`, `releaseNotes.required` and `release` also turns it on.',
  )

export const reviewSection = z
  .strictObject({
    enabled: z.boolean().default(false).describe('Turns on `/lgtm`, `/approve`, OWNERS labels and the merge gate.'),
    requireLabels: listOf(labelName)
      .default([LGTM, APPROVED])
      .describe(
        'The labels that the merge gate requires: `lgtm` and `approved` by default. Setting any other label in this list needs triage access.',
      ),
  })
  .prefault({})
  .describe('Review by comment, with OWNERS files.')

export const releaseNotesSection = z
  .strictObject({
    required: z
      .boolean()
      .default(false)
      .describe(
        'Labels each pull request by its release note, and fails the merge gate until the pull request has a note or says `NONE`.',
      ),
  })
  .prefault({})
  .describe('Release notes in the bodies of pull requests.')
