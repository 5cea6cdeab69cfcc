import { BRANCH_MERGE, type ClassifiedChange } from './classify.js'

export interface Section {
  readonly heading: string
  readonly entries: readonly ClassifiedChange[]
}

export const ACTION_REQUIRED = 'Action required'
export const BREAKING = 'Breaking changes'
export const OTHER = 'Other changes'
export const DEPENDENCIES = 'Dependencies'
export const CHORES = 'Maintenance'
const DEPRECATIONS = 'Deprecations'
const FEATURES = 'Features'
const FIXES = 'Bugs and regressions'
const PERFORMANCE = 'Performance'
const DOCUMENTATION = 'Documentation'

/** In Kubernetes' order. */
const KINDS: Readonly<Record<string, readonly string[]>> = {
  [DEPRECATIONS]: ['deprecation'],
  'API changes': ['api-change'],
  [FEATURES]: ['feature'],
  Design: ['design'],
  [DOCUMENTATION]: ['documentation'],
  'Failing tests': ['failing-test'],
  [FIXES]: ['bug', 'regression'],
  [PERFORMANCE]: [],
  'Cleanups and flakes': ['cleanup', 'flake'],
}
const HEADINGS = [ACTION_REQUIRED, BREAKING, ...Object.keys(KINDS), OTHER, DEPENDENCIES, CHORES]

/** For a title that declares nothing. These only place an entry, and never count towards a version. */
const OPENINGS: readonly (readonly [string, RegExp])[] = [
  [CHORES, /^(?:🌱|📖|📝|:seedling:|:book:|:memo:)/u],
  [FIXES, /^(?:🐛|:bug:)/u],
  [DEPRECATIONS, /^deprecates?\b/i],
  [
    CHORES,
    /^(?:refactor|clean ?up|tidy|extract|remove unused)\b|\b(?:typos?|flak[ey]s?|(?:unit|integration|e2e) tests?|linters?)\b/i,
  ],
  [FIXES, /^(?:fix(?:e[sd])?|prevents?)\b/i],
  [FEATURES, /^(?:add(?:s|ed)?|supports?|introduces?|allows?|implements?|graduates?|promotes?)\b/i],
]

function headingOf({ note, category, kinds, type, bump, emoji = '', summary }: ClassifiedChange): string | undefined {
  if (note.kind === 'note' && note.actionRequired) return ACTION_REQUIRED
  if (category === 'breaking') return BREAKING
  if (note.kind === 'none') return undefined
  if (category === 'chore') return BRANCH_MERGE.test(summary) ? undefined : CHORES
  if (bump && note.kind === 'missing') return DEPENDENCIES
  const byKind = Object.entries(KINDS).find(([, group]) => group.some((kind) => kinds.includes(kind)))?.[0]
  if (byKind) return byKind
  if (type === 'perf') return PERFORMANCE
  if (category === 'feature') return FEATURES
  if (category === 'fix') return FIXES
  if (type?.startsWith('doc')) return DOCUMENTATION
  const guess = OPENINGS.find(([, pattern]) => pattern.test(emoji) || pattern.test(summary))?.[0]
  // A note is never folded away.
  return guess === undefined || (guess === CHORES && note.kind === 'note') ? OTHER : guess
}

/** In order, and none empty. A change that needs no note is in none, nor is a merge of branches. */
export function sectionsOf(changes: readonly ClassifiedChange[]): Section[] {
  const sections = new Map<string | undefined, ClassifiedChange[]>(HEADINGS.map((heading) => [heading, []]))
  // Where nothing else changes, the docs or the workflows may be the product.
  const shipsMore = changes.some(({ category, isAside }) => category !== 'chore' && !isAside)
  for (const change of changes) sections.get(change.isAside && shipsMore ? CHORES : headingOf(change))?.push(change)
  return HEADINGS.map((heading) => ({ heading, entries: sections.get(heading) ?? [] })).filter(
    ({ entries }) => entries.length > 0,
  )
}
