export const STALE = 'lifecycle/stale'
export const ROTTEN = 'lifecycle/rotten'
export const FROZEN = 'lifecycle/frozen'
export const HELP_WANTED = 'help wanted'
export const GOOD_FIRST_ISSUE = 'good first issue'
export const SKEW_BREAKING = 'skew/breaking'
export const SKEW_NOTICE = 'skew/notice'
export const SKEW_ACCEPTED = 'skew/accepted'
export const LGTM = 'lgtm'
export const APPROVED = 'approved'
export const HOLD = 'do-not-merge/hold'
export const NOTE = 'release-note'
export const NOTE_NONE = 'release-note-none'
export const NOTE_ACTION_REQUIRED = 'release-note-action-required'
export const NOTE_NEEDED = 'do-not-merge/release-note-label-needed'
export const NOTE_LABELS: readonly string[] = [NOTE, NOTE_NONE, NOTE_ACTION_REQUIRED, NOTE_NEEDED]

export interface LabelDefinition {
  readonly name: string
  readonly color: string
  readonly description: string
}

/** Colours follow Kubernetes', which our users already read at a glance. */
const STANDARD: readonly (readonly [name: string, color: string, description: string])[] = [
  ['priority/critical-urgent', 'e11d21', 'Drop other work for this. It blocks the release.'],
  ['priority/important-soon', 'eb6420', 'Should be done in time for the next release.'],
  ['priority/important-longterm', 'eb6420', 'Matters, but may take several releases.'],
  ['priority/backlog', 'fbca04', 'Worth doing when someone has the time.'],
  ['priority/awaiting-more-evidence', 'fef2c0', 'Not yet shown to be worth doing.'],
  [STALE, '795548', 'Idle for a long time. Any activity takes this label off.'],
  [ROTTEN, '604460', 'Still idle after going stale. Any activity takes this label off.'],
  [FROZEN, 'd3e2f0', 'Never aged or closed for being idle.'],
  ['lifecycle/active', '8fc951', 'Someone is working on this.'],
  ['kind/api-change', 'e11d21', 'Adds to, changes or removes an API.'],
  ['kind/bug', 'e11d21', 'Something does not work as it should.'],
  ['kind/cleanup', 'c7def8', 'Tidies code or process without changing behaviour.'],
  ['kind/deprecation', 'e11d21', 'Announces that something will be removed.'],
  ['kind/documentation', 'c7def8', 'Concerns the documentation.'],
  ['kind/failing-test', 'e11d21', 'A test fails every time, or nearly.'],
  ['kind/feature', 'c7def8', 'Something new.'],
  ['kind/flake', 'f7c6c7', 'A test fails now and then.'],
  ['kind/regression', 'e11d21', 'Worked in an earlier release.'],
  ['kind/support', 'd455d0', 'A question about using the project.'],
  ['triage/accepted', '8fc951', 'Understood, and ready to be worked on.'],
  ['triage/duplicate', 'd455d0', 'Already reported elsewhere.'],
  ['triage/needs-information', 'd455d0', 'Cannot go on until the author says more.'],
  ['triage/not-reproducible', 'd455d0', 'Does not happen when tried as described.'],
  ['triage/unresolved', 'd455d0', 'Cannot or will not be resolved.'],
  [HELP_WANTED, '006b75', 'The maintainers would welcome a contribution.'],
  [GOOD_FIRST_ISSUE, '7057ff', 'A good place for a new contributor to start.'],
  ['size/XS', '009900', 'Changes fewer than 10 lines.'],
  ['size/S', '77bb00', 'Changes 10 to 29 lines.'],
  ['size/M', 'eebb00', 'Changes 30 to 99 lines.'],
  ['size/L', 'ee9900', 'Changes 100 to 499 lines.'],
  ['size/XL', 'ee5500', 'Changes 500 to 999 lines.'],
  ['size/XXL', 'ee0000', 'Changes 1,000 lines or more.'],
  [SKEW_BREAKING, 'b60205', 'Will or may break users on other versions.'],
  [SKEW_NOTICE, 'fbca04', 'Touches compatibility, and deserves a look.'],
  [SKEW_ACCEPTED, '5319e7', 'Breaks compatibility, and a maintainer has accepted that.'],
  [LGTM, '15dd18', 'A reviewer is content with the diff. A push that changes it takes this label off.'],
  [APPROVED, '0ffa16', 'An owner of each changed file has approved.'],
  [HOLD, 'e11d21', 'Someone asked that this not be merged yet.'],
  [NOTE, 'c2e0c6', 'Has a note for the changelog.'],
  [NOTE_NONE, 'c2e0c6', 'Needs no note in the changelog.'],
  [NOTE_ACTION_REQUIRED, 'c2e0c6', 'Has a note that users must act on when they upgrade.'],
  [NOTE_NEEDED, 'e11d21', 'Needs a release note, or NONE in its place.'],
]

const FAMILY_COLORS = new Map([
  ['area', '0052cc'],
  ['sig', 'd2b48c'],
  ['wg', 'd2b48c'],
  ['kind', 'c7def8'],
])

export function standardLabels(prefix: string): string[] {
  return STANDARD.map(([name]) => name).filter((name) => name.startsWith(prefix))
}

/** How to create a label, given its key. */
export function labelStyle(key: string): Omit<LabelDefinition, 'name'> {
  const standard = STANDARD.find(([name]) => name.toLowerCase() === key)
  if (standard) return { color: standard[1], description: standard[2] }
  if (key.startsWith('needs-'))
    return { color: 'ededed', description: `Has no ${key.slice('needs-'.length)} label yet.` }
  return { color: FAMILY_COLORS.get(key.split('/')[0] ?? '') ?? 'ededed', description: 'Applied by Plimsoll.' }
}
