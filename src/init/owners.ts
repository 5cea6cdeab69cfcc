import { literalGlob } from '../core/glob.js'
import { scalarAt } from '../policy/formats/yaml.js'
import { type Checkout, entriesAt, isLabelName, type Note, oneDocument, parseFile, textsAt } from './checkout.js'

/** Path labels from the `labels` of OWNERS files, which hold for a directory and all below it. */
export function ownersLabels(checkout: Checkout, notes: Note[]): Map<string, string[]> {
  const labels = new Map<string, string[]>()
  const parentsFirst = checkout.paths
    .filter((path) => /(^|\/)OWNERS$/.test(path) && !/(^|\/)(third_party|testdata)\//.test(path))
    .sort((a, b) => a.length - b.length)
  for (const path of parentsFirst) {
    const root = parseFile(checkout, path, notes, (text) =>
      /labels|no_parent_owners/.test(text) ? oneDocument(text) : undefined,
    )
    if (!root) continue
    const glob = `${literalGlob(path.slice(0, -'OWNERS'.length))}**`
    if (scalarAt(root, 'options', 'no_parent_owners')?.text === 'true') {
      for (const globs of labels.values()) {
        if (globs.some((parent) => glob.startsWith(parent.slice(0, -'**'.length)))) globs.push(`!${glob}`)
      }
    }
    for (const [filter, node] of [['.*', root] as const, ...entriesAt(root, 'filters')]) {
      for (const label of textsAt(node, 'labels')) {
        if (filter === '.*' && isLabelName(label)) labels.set(label, [...(labels.get(label) ?? []), glob])
        else
          notes.push({ path, line: node.line, text: `${label}, for files that match ${filter}, is not carried over` })
      }
    }
  }
  return labels
}
