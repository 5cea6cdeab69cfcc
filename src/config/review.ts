import { z } from 'zod'
import { APPROVED, LGTM } from '../core/labels.js'
import { labelName, listOf } from './values.js'

export const gateKey = z
  .boolean()
  .default(false)
  .describe(
    'Turns on the check `plimsoll/merge-gate`. Each of `review.enabled`, `releaseNotes.required`, `release.blockers`, `release.milestones` and `release.freeze` also turns it on.',
  )

export const reviewSection = z
  .strictObject({
    enabled: z
      .boolean()
      .default(false)
      .describe('Turns on review by the owners in CODEOWNERS or OWNERS files, `/lgtm`, `/approve` and the merge gate.'),
    button: z
      .boolean()
      .default(true)
      .describe("Whether GitHub's Approve button counts as `/lgtm` and `/approve`, as far as its giver may give each."),
    request: z
      .int()
      .min(0)
      .max(10)
      .default(0)
      .describe(
        'How many owners to ask for a review when a pull request is opened or marked ready. It needs `enabled`.',
      ),
    requireLabels: listOf(labelName)
      .default([LGTM, APPROVED])
      .describe(
        'The labels that the merge gate requires: `lgtm` and `approved` by default. Setting any other label in this list needs triage access.',
      ),
  })
  .prefault({})
  .describe('Review by the owners of the changed files.')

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
