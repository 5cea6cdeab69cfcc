import { type Checkout, type InitNote, isLabelName, oneDocument, parseFile, textsAt } from './checkout.js'

const SYNONYMS: Readonly<Record<string, readonly string[]>> = {
  'kind/bug': ['bug'],
  'kind/feature': ['enhancement', 'feature', 'feature request'],
  'kind/documentation': ['documentation', 'docs'],
  'kind/support': ['question', 'support'],
  'kind/regression': ['regression'],
}

export function templateLabels(checkout: Checkout, notes: InitNote[]): string[] {
  return checkout.paths
    .filter((path) => /^\.github\/ISSUE_TEMPLATE\/[^/]+\.(md|ya?ml)$/i.test(path))
    .flatMap((path) => {
      const template = parseFile(checkout, path, notes, (text) =>
        oneDocument(/\.md$/i.test(path) ? (/^---[ \t]*\r?\n(.*?)\n---/s.exec(text)?.[1] ?? '') : text),
      )
      return textsAt(template, 'labels').flatMap((list) => list.split(',').map((label) => label.trim()))
    })
    .filter(isLabelName)
}

/** The repository's own name for each standard label, from the labels that its files mention. */
export function ownNames(mentioned: readonly string[]): Map<string, string[]> {
  const names = new Map<string, string[]>()
  for (const [standard, synonyms] of Object.entries(SYNONYMS)) {
    const own = mentioned.find((label) => synonyms.includes(bareName(label)))
    if (own && !mentioned.some((label) => label.toLowerCase() === standard)) names.set(standard, [own])
  }
  return names
}

/** `Type: Bug 🐛` is `bug`. */
function bareName(label: string): string {
  return (label.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ').replace(/^(type|kind) /, '')
}
