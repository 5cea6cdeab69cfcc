import { z } from 'zod'
import { APPROVED, LGTM } from '../core/labels.js'
import { labelName, listOf } from './values.js'

export const gateKey = z
  .boolean()
  .default(false)
  .describe(
    'Runs the check `plimsoll/merge-gate`. `review.enabled`, `releaseNotes.required` and `release` each run it too.',
  )

export const reviewSection = z
  .strictObject({
    enabled: z.boolean().default(false).describe('Turns on `/lgtm`, `/approve`, OWNERS labels and the merge gate.'),
    requireLabels: listOf(labelName)
      .default([LGTM, APPROVED])
      .describe('The labels that the merge gate waits for. Any other than these two takes triage to set.'),
  })
  .prefault({})
  .describe('Review by comment, with OWNERS files.')

export const releaseNotesSection = z
  .strictObject({
    required: z
      .boolean()
      .default(false)
      .describe(
        'Labels each pull request by its release note, and holds the merge gate until it has one or says `NONE`.',
      ),
  })
  .prefault({})
  .describe('Release notes in the bodies of pull requests.')
