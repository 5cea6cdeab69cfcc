import { STALE } from '../core/labels.js'
import type { Checkout, InitNote } from './checkout.js'
import { codeOwnersReport } from './code-owners.js'
import { ownNames, templateLabels } from './label-names.js'
import { importLabeler } from './labeler.js'
import { ownersLabels } from './owners.js'
import { type ProposedPackage, proposePackages } from './packages.js'
import { type Project, surveyProject } from './project.js'
import { importStale, type StaleImport } from './stale.js'

/** All that `init` learns from a repository's files. */
export interface Survey {
  readonly project: Project
  readonly packages: ReadonlyMap<string, ProposedPackage>
  readonly stale: StaleImport | undefined
  readonly names: ReadonlyMap<string, readonly string[]>
  readonly paths: ReadonlyMap<string, readonly string[]>
  readonly hasLabeler: boolean
  readonly hasOwners: boolean
  /** Lines for the report. Empty without a CODEOWNERS file. */
  readonly codeOwners: readonly string[]
  readonly notes: readonly InitNote[]
}

export function survey(checkout: Checkout): Survey {
  const notes: InitNote[] = []
  const stale = importStale(checkout, notes)
  const project = surveyProject(checkout, notes)
  const labeler = importLabeler(checkout, notes)
  const paths = new Map(labeler)
  for (const [label, globs] of ownersLabels(checkout, notes)) paths.set(label, [...(paths.get(label) ?? []), ...globs])

  const staleLabels = stale?.labels ?? []
  const isStaleLabel = (label: string): boolean => staleLabels.some((own) => own.toLowerCase() === label.toLowerCase())
  const swept = [stale?.issues, stale?.pulls].flatMap((sweep) =>
    sweep ? [...sweep.exempt.labels, ...sweep.only.labels, ...sweep.only.anyLabels] : [],
  )
  const mentioned = [...templateLabels(checkout, notes), ...swept, ...paths.keys()]
  const names = ownNames(mentioned.filter((label) => !isStaleLabel(label)))
  for (const standard of names.keys()) if (isStaleLabel(standard)) names.delete(standard)
  if (staleLabels.some((label) => label !== STALE)) names.set(STALE, [...staleLabels])

  return {
    project,
    packages: proposePackages(checkout, notes),
    stale,
    names,
    paths: paths.size > 0 ? paths : starterPaths(project),
    hasLabeler: labeler.size > 0,
    hasOwners: checkout.paths.some(
      (path) => /(^|\/)OWNERS$/.test(path) && !/(^|\/)(vendor|third_party|testdata)\//.test(path),
    ),
    codeOwners: codeOwnersReport(checkout),
    // An input that holds for both kinds of item is read twice.
    notes: [...new Map(notes.map((note) => [`${note.path}:${note.line}:${note.text}`, note])).values()].sort(
      (a, b) => a.path.localeCompare(b.path, 'en') || a.line - b.line,
    ),
  }
}

function starterPaths({ api, docs }: Project): Map<string, readonly string[]> {
  const starters = { 'area/api': api, 'area/docs': docs, 'area/ci': ['.github/workflows/**'] }
  return new Map(Object.entries(starters).filter(([, globs]) => globs.length > 0))
}
