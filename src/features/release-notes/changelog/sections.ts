import type { ClassifiedChange } from './classify.js'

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
  [FEATURES, /^(?:✨|:sparkles:)/u],
  [FIXES, /^(?:🐛|:bug:)/u],
  [DEPRECATIONS, /^deprecates?\b/i],
  [CHORES, /^(?:refactor|clean ?up|tidy)\b|\b(?:typos?|flak[ey]s?|(?:unit|integration|e2e) tests?|linters?)\b/i],
  [FIXES, /^(?:fix(?:e[sd])?|prevents?)\b/i],
  [FEATURES, /^(?:add(?:s|ed)?|supports?|introduces?|allows?|implements?|graduates?|promotes?)\b/i],
]
/** As in `scheduler: …` or `[TAS] …`. */
const COMPONENT = /^(?:\[[^\]]{1,40}\]:?|[\w./()-]{1,40}:) +/

function headingOf({ note, category, kinds, type, bump, emoji = '', summary }: ClassifiedChange): string | undefined {
  if (note.kind === 'note' && note.actionRequired) return ACTION_REQUIRED
  if (category === 'breaking') return BREAKING
  if (note.kind === 'none') return undefined
  if (category === 'chore') return CHORES
  if (bump && note.kind === 'missing') return DEPENDENCIES
  const byKind = Object.entries(KINDS).find(([, group]) => group.some((kind) => kinds.includes(kind)))?.[0]
  if (byKind) return byKind
  if (type === 'perf') return PERFORMANCE
  if (category === 'feature') return FEATURES
  if (category === 'fix') return FIXES
  if (type?.startsWith('doc')) return DOCUMENTATION
  const words = summary.replace(COMPONENT, '')
  const guess = OPENINGS.find(([, pattern]) => pattern.test(emoji) || pattern.test(words))?.[0]
  // A note is never folded away.
  return guess === undefined || (guess === CHORES && note.kind === 'note') ? OTHER : guess
}

/** In order, and none empty. A change that needs no note is in none. */
export function sectionsOf(changes: readonly ClassifiedChange[]): { heading: string; entries: ClassifiedChange[] }[] {
  const sections = new Map<string | undefined, ClassifiedChange[]>(HEADINGS.map((heading) => [heading, []]))
  for (const change of changes) sections.get(headingOf(change))?.push(change)
  return HEADINGS.map((heading) => ({ heading, entries: sections.get(heading) ?? [] })).filter(
    ({ entries }) => entries.length > 0,
  )
}
