import { z } from 'zod'
import { MERGE_METHODS } from '../core/merge.js'
import { listOf, text } from './values.js'

export const mergeSection = z
  .strictObject({
    enabled: z
      .boolean()
      .default(false)
      .describe(
        "Merges a pull request once its gate and its checks pass, or adds it to the branch's merge queue. It needs `review.enabled`.",
      ),
    method: z
      .enum(MERGE_METHODS)
      .default('merge')
      .describe('How to merge: `merge`, `squash` or `rebase`. A merge queue uses its own setting instead.'),
    requireChecks: listOf(text)
      .default([])
      .describe('The names of checks and statuses that must report and pass, besides those that the branch requires.'),
    ignoreChecks: listOf(text)
      .default([])
      .describe(
        'The names of checks, statuses and workflows that may be running or have failed. A required check is never ignored.',
      ),
  })
  .prefault({})
  .describe('Merging of approved pull requests.')
