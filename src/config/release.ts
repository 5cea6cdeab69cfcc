import { z } from 'zod'
import { globMatcher } from '../core/glob.js'
import type { Pull } from '../core/item.js'
import { globs, labelName, listOf, text } from './values.js'

const DEFAULT_BLOCKERS = ['priority/critical-urgent', 'release-blocker']

const freeze = z.strictObject({
  milestone: text.describe('The milestone that a pull request must be in.'),
  branches: globs
    .refine((names) => names.length > 0, 'needs at least one branch')
    .describe('The frozen base branches, or globs.'),
})

export const releaseSection = z
  .strictObject({
    blockers: listOf(labelName)
      .default(DEFAULT_BLOCKERS)
      .describe(
        'The labels that block a release: `priority/critical-urgent` and `release-blocker` by default. Setting one needs triage access, and an item that has one never goes stale.',
      ),
    milestones: z
      .record(z.string().min(1).max(1000), text)
      .default({})
      .describe(
        'Maps a base branch, or a glob, to a milestone. Backports get that milestone, and so do pull requests that merge without one. An exact name wins over a glob, and a later glob over an earlier one.',
      ),
    freeze: listOf(freeze)
      .default([])
      .describe(
        'A code freeze, or a list of them. A pull request into a frozen branch passes the merge gate only if it is in the milestone.',
      ),
  })
  .optional()
  .describe('Blockers, milestones and code freezes. Having this section turns on the merge gate.')

type WithRelease = { readonly release?: z.output<typeof releaseSection> }

export function blockersOf({ release }: WithRelease): readonly string[] {
  return release?.blockers ?? DEFAULT_BLOCKERS
}

/** The milestones that a freeze asks of the pull request, and that it is not in. */
export function freezesOn({ trunk, milestone }: Pick<Pull, 'trunk' | 'milestone'>, { release }: WithRelease): string[] {
  const asked = (release?.freeze ?? []).filter(({ branches }) => globMatcher(branches)(trunk))
  return asked
    .map((frozen) => frozen.milestone)
    .filter((title) => title.toLowerCase() !== milestone?.trim().toLowerCase())
}
