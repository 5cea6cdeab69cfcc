import { literalGlob } from '../core/glob.js'
import { EVERY_FILE, parseOwners } from '../features/review/owners/owners-file.js'
import { type Checkout, type InitNote, isLabelName, parseFile } from './checkout.js'

/** Path labels from the `labels` of OWNERS files, which hold for a directory and all below it. */
export function ownersLabels(checkout: Checkout, notes: InitNote[]): Map<string, string[]> {
  const labels = new Map<string, string[]>()
  const parentsFirst = checkout.paths
    .filter((path) => /(^|\/)OWNERS$/.test(path) && !/(^|\/)(third_party|testdata)\//.test(path))
    .sort((a, b) => a.length - b.length)
  for (const path of parentsFirst) {
    const file = parseFile(checkout, path, notes, (text) =>
      /labels|no_parent_owners/.test(text) ? parseOwners(text) : undefined,
    )
    if (!file) continue
    const glob = `${literalGlob(path.slice(0, -'OWNERS'.length))}**`
    if (file.noParentOwners) {
      for (const globs of labels.values()) {
        if (globs.some((parent) => glob.startsWith(parent.slice(0, -'**'.length)))) globs.push(`!${glob}`)
      }
    }
    for (const { pattern, line, labels: names } of file.rules) {
      for (const label of names) {
        if (pattern === EVERY_FILE && isLabelName(label)) labels.set(label, [...(labels.get(label) ?? []), glob])
        else notes.push({ path, line, text: `${label}, for files that match ${pattern}, is not carried over` })
      }
    }
  }
  return labels
}
