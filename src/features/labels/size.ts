import { globMatcher } from '../../core/glob.js'
import type { PullChanges } from '../../core/repository.js'

/** Each size, and the number of changed lines that is too many for it. */
const SIZES = [
  ['size/XS', 10],
  ['size/S', 30],
  ['size/M', 100],
  ['size/L', 500],
  ['size/XL', 1000],
  ['size/XXL', Number.POSITIVE_INFINITY],
] as const

export const SIZE_LABELS: readonly string[] = SIZES.map(([label]) => label)

/** Files that `.gitattributes` marks `linguist-generated` do not count: nobody reviews them. */
export function sizeLabel(files: PullChanges['files'], gitattributes: string): string {
  const isGenerated = globMatcher(gitattributes.split('\n').flatMap(generatedGlob))
  const lines = files.reduce((sum, file) => sum + (isGenerated(file.path) ? 0 : file.changedLines), 0)
  return SIZES.find(([, limit]) => lines < limit)?.[0] ?? 'size/XXL'
}

function generatedGlob(line: string): string[] {
  const [pattern = '', ...attributes] = line.trim().split(/\s+/)
  const attribute = attributes.findLast((name) => /^[-!]?linguist-generated(=|$)/.test(name))
  if (!attribute || pattern.startsWith('#')) return []
  // As in git, a pattern with no slash matches at any depth.
  const glob = pattern.includes('/') ? pattern : `**/${pattern}`
  return [/^linguist-generated(=true)?$/.test(attribute) ? glob : `!${glob}`]
}
