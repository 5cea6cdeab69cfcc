import { parseTable } from '../../formats/toml.js'
import { keeperOf, type Manifest, type Offer, stringsIn, tableAt } from './manifest.js'

/** Extras for a project's own contributors. */
const FOR_CONTRIBUTORS =
  /(^|-)(dev|devel|develop|development|tests?|testing|docs?|lint|linting|typing|mypy|ci|coverage|release|benchmarks?)(-|$)/

export interface Project {
  readonly name: string
  readonly isPrivate: boolean
  /** With the requirements of each. */
  readonly extras: readonly (readonly [string, readonly string[]])[]
  readonly scripts: readonly string[]
  readonly dependencies: readonly string[]
  /** The kinds that the build fills in. */
  readonly dynamic: readonly Offer['kind'][]
}

export function pyprojectManifest(text: string): Manifest | undefined {
  const root = parseTable(text)
  const [project, poetry] = [tableAt(root, 'project'), tableAt(root, 'tool', 'poetry')]
  const name = project.name ?? poetry.name
  if (typeof name !== 'string') return undefined
  const dynamic = stringsIn(project.dynamic)
  const classifiers = [...stringsIn(project.classifiers), ...stringsIn(poetry.classifiers)]
  const extras = { ...tableAt(poetry, 'extras'), ...tableAt(project, 'optional-dependencies') }
  const scripts = [
    tableAt(project, 'scripts'),
    tableAt(project, 'gui-scripts'),
    tableAt(poetry, 'scripts'),
    tableAt(poetry, 'plugins', 'console_scripts'),
  ]
  return manifestOf({
    name,
    isPrivate:
      classifiers.some((classifier) => classifier.startsWith('Private ::')) ||
      poetry['package-mode'] === false ||
      tableAt(root, 'tool', 'uv').package === false,
    extras: Object.entries(extras).map(([extra, requirements]) => [extra, stringsIn(requirements)]),
    scripts: scripts.flatMap((table) => Object.keys(table)),
    dependencies: stringsIn(project.dependencies),
    dynamic: [
      ...(dynamic.includes('optional-dependencies') ? (['extra'] as const) : []),
      ...(dynamic.some((field) => /scripts|entry-points/.test(field)) ? (['script'] as const) : []),
    ],
  })
}

export function setupCfgManifest(text: string): Manifest | undefined {
  const sections = iniSections(text)
  const section = (name: string): Map<string, string[]> => sections.get(name) ?? new Map<string, string[]>()
  const name = /[\w.-]+/.exec(section('metadata').get('name')?.[0] ?? '')?.[0]
  if (!name) return undefined
  const scripts = ['console_scripts', 'gui_scripts'].flatMap(
    (group) => section('options.entry_points').get(group) ?? [],
  )
  return manifestOf({
    name,
    isPrivate:
      section('metadata')
        .get('classifiers')
        ?.some((classifier) => classifier.startsWith('Private ::')) ?? false,
    extras: [...section('options.extras_require')],
    scripts: scripts.map((script) => script.split('=')[0]?.trim() ?? ''),
    dependencies: section('options').get('install_requires') ?? [],
    dynamic: [],
  })
}

/** Each section's keys, with the lines of their values. */
function iniSections(text: string): Map<string, Map<string, string[]>> {
  const sections = new Map<string, Map<string, string[]>>()
  let section = new Map<string, string[]>()
  let lines: string[] = []
  for (const line of text.split(/\r\n?|\n/).filter((each) => !/^\s*([#;]|$)/.test(each))) {
    const [, heading, key, rest = line] = /^(?:\[(.*)\]|([^\s=:][^=:]*)[=:](.*))/.exec(line) ?? []
    if (heading !== undefined) sections.set(heading, (section = new Map<string, string[]>()))
    if (key !== undefined) section.set(key.trim().toLowerCase(), (lines = []))
    if (heading === undefined && rest.trim()) lines.push(rest.trim())
  }
  return sections
}

export function manifestOf({ name, isPrivate, extras, scripts, dependencies, dynamic }: Project): Manifest {
  const needs = new Map(extras.map(([extra, requirements]) => [normal(extra), requirements.map(projectIn)]))
  const offers = [
    ...[...needs]
      .map(([extra, requires]): Offer => ({ kind: 'extra', name: extra, requires }))
      .filter((extra) => !FOR_CONTRIBUTORS.test(extra.name)),
    ...scripts.map((script): Offer => ({ kind: 'script', name: script })),
  ]
  const [has, installed] = [keeperOf(offers), new Set(dependencies.map(projectIn))]
  return {
    registry: 'Python',
    name,
    id: normal(name),
    isPrivate,
    offers,
    keeps: (offer) =>
      has(offer) ||
      dynamic.includes(offer.kind) ||
      (offer.requires?.every((project) => installed.has(project)) === true &&
        'All that it brought is installed anyway, so installers only warn.'),
  }
}

function projectIn(requirement: string): string {
  return normal(/^[\w.-]*/.exec(requirement.trim())?.[0] ?? '')
}

/** As PEP 503 and PEP 685 compare names. */
function normal(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-')
}
