import { z } from 'zod'
import { globMatcher } from '../core/glob.js'
import type { Pull } from '../core/item.js'
import { parseTag } from '../core/tags.js'
import { globs, labelName, listOf, text } from './values.js'

const DEFAULT_BLOCKERS = ['priority/critical-urgent', 'release-blocker']

const freeze = z.strictObject({
  milestone: text.describe('The milestone that a pull request must be in.'),
  branches: globs
    .refine((names) => names.length > 0, 'needs at least one branch')
    .describe('The frozen base branches, or globs.'),
})

const releasePackage = z.strictObject({
  path: text
    .transform((path) => path.replace(/^\.?\/+|\/+$/g, '') || '.')
    .refine(
      (path) => !/[*\\]|(^|\/)\.\.(\/|$)/.test(path),
      'must be a directory of the repository, such as packages/cli',
    )
    .describe('The directory that holds the package, or `.` for the whole repository.'),
  tag: text
    .refine(isTagPattern, 'must be a tag that ends in {version}, such as "cli-v{version}"')
    .describe('The pattern of its tags, such as `cli-v{version}`.'),
})

function isTagPattern(pattern: string): boolean {
  const prefix = /^([^{}]*)\{version\}$/.exec(pattern)?.[1]
  if (prefix === undefined || /[\s\p{Cc}~^:?*[\\]|\.\.|\/\/|^[-/.]/u.test(prefix)) return false
  return parseTag(`${prefix}1.2.3`)?.prefix === prefix
}

export const releaseSection = z
  .strictObject({
    blockers: listOf(labelName)
      .optional()
      .meta({ default: DEFAULT_BLOCKERS })
      .describe(
        'The labels that block a release: `priority/critical-urgent` and `release-blocker` by default. Setting one needs triage access, and an item that has one never goes stale.',
      ),
    milestones: z
      .record(z.string().min(1).max(1000), text)
      .optional()
      .describe(
        'Maps a base branch, or a glob, to a milestone. Backports get that milestone, and so do pull requests that merge without one. An exact name wins over a glob, and a later glob over an earlier one.',
      ),
    freeze: listOf(freeze)
      .optional()
      .describe(
        'A code freeze, or a list of them. A pull request into a frozen branch passes the merge gate only if it is in the milestone.',
      ),
    packages: z
      .record(z.string().min(1).max(200), releasePackage)
      .optional()
      .describe(
        "A monorepo's packages, as `NAME: { path, tag }`. `path` is the package's directory, and `tag` a pattern such as `cli-v{version}`. Each package has its own versions, notes and draft.",
      ),
    draft: z
      .boolean()
      .optional()
      .meta({ default: false })
      .describe('Keeps a draft of the next release up to date after merges. It needs write access to contents.'),
    notify: z
      .boolean()
      .optional()
      .meta({ default: false })
      .describe('When a release is published, comments on its pull requests and on the issues that they closed.'),
  })
  .transform(({ blockers, milestones, freeze, ...shipping }) => ({
    ...shipping,
    blockers: blockers ?? DEFAULT_BLOCKERS,
    milestones: milestones ?? {},
    freeze: freeze ?? [],
    // An empty section has always turned it on.
    turnsOnGate: [blockers, milestones, freeze].some(isSet) || !Object.values(shipping).some(isSet),
  }))
  .optional()
  .describe(
    'Blockers, milestones, code freezes and releases. This section turns on the merge gate, unless it has only `packages`, `draft` or `notify`.',
  )

const isSet = (value: unknown): boolean => value !== undefined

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
