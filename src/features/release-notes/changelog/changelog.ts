import type { ChangelogChange, Landed } from './change.js'
import { withoutDuplicates } from './duplicates.js'

export interface ChangelogEntry extends Pick<ChangelogChange, 'pull' | 'commit' | 'kinds'> {
  readonly text: string
  readonly actionRequired: boolean
}

export interface Changelog {
  /** In order, and none empty. */
  readonly sections: readonly { readonly heading: string; readonly entries: readonly ChangelogEntry[] }[]
  readonly missing: readonly ChangelogChange[]
  /** How many changes need no note. */
  readonly silent: number
}

export const ACTION_REQUIRED = 'Action required'
const UNCATEGORIZED = 'Uncategorized'
/** In Kubernetes' order. */
const KINDS: Readonly<Record<string, readonly string[]>> = {
  Deprecations: ['deprecation'],
  'API changes': ['api-change'],
  Features: ['feature'],
  Design: ['design'],
  Documentation: ['documentation'],
  'Failing tests': ['failing-test'],
  'Bugs and regressions': ['bug', 'regression'],
  'Cleanups and flakes': ['cleanup', 'flake'],
}

function headingOf({ actionRequired, kinds }: ChangelogEntry): string {
  if (actionRequired) return ACTION_REQUIRED
  return Object.entries(KINDS).find(([, group]) => group.some((kind) => kinds.includes(kind)))?.[0] ?? UNCATEGORIZED
}

export function changelogOf(landed: Landed): Changelog {
  const changes = withoutDuplicates(landed)
  const entries = changes.flatMap(({ pull, commit, note, kinds }): ChangelogEntry[] =>
    note.kind === 'note' ? [{ pull, commit, text: note.text, kinds, actionRequired: note.actionRequired }] : [],
  )
  const sections = [ACTION_REQUIRED, ...Object.keys(KINDS), UNCATEGORIZED]
    .map((heading) => ({ heading, entries: entries.filter((entry) => headingOf(entry) === heading) }))
    .filter((section) => section.entries.length > 0)
  const missing = changes.filter(({ note }) => note.kind === 'missing')
  return { sections, missing, silent: changes.length - entries.length - missing.length }
}
