import { parseChart } from '../../formats/chart.js'
import { FormatError } from '../../formats/format-error.js'
import { parseGoMod } from '../../formats/go-mod.js'
import { lineFinder } from '../../formats/lines.js'
import { parseToml } from '../../formats/toml.js'
import { boundedRange, type Floor, pythonFloor, rangeFloor, versionFloor } from '../../formats/version-range.js'
import { nodeAt, parseYaml, scalarAt, type YamlNode } from '../../formats/yaml.js'

export type Field = 'kubeVersion' | 'engines' | 'peerDependencies' | 'requires-python' | 'go' | 'rust-version'

/** What a package asks of the place where it is installed or built. */
export interface Requirement {
  readonly field: Field
  /** What is required, such as `node`. */
  readonly subject: string
  readonly text: string
  readonly line: number
  /** Undefined if the text is not a range. */
  readonly floor: Floor | undefined
}

export interface Package {
  readonly name: string | undefined
  readonly requirements: readonly Requirement[]
  /** It is not published, so it has no users. */
  readonly isPrivate?: boolean
}

const MAX_ENTRIES = 500
const SETUP_CFG = (key: string): RegExp => new RegExp(`^${key}[ \\t]*[=:]\\s*([^#;\\r\\n]*)`, 'im')
/** Only a whole literal is read, since the script is never run. */
const SETUP_PY = (key: string): RegExp =>
  new RegExp(`^[^#\\r\\n]*?\\b${key}\\s*=\\s*["']([^"'\\r\\n]*)["']\\s*[,)#]`, 'm')
const NOTHING: Package = { name: undefined, requirements: [] }

/** A file that names no floor is not parsed, so a scaffold's template is not listed as skipped. */
export function parsePackage(text: string, path: string): Package {
  if (path.endsWith('go.mod')) return goModule(text)
  if (path.endsWith('package.json')) return /"(engines|peerDependencies)"/.test(text) ? npmPackage(text) : NOTHING
  if (path.endsWith('pyproject.toml')) return /requires-python|poetry/.test(text) ? pythonProject(text) : NOTHING
  if (/setup\.(cfg|py)$/.test(path)) return setuptoolsProject(text, path.endsWith('.py') ? SETUP_PY : SETUP_CFG)
  if (path.endsWith('Cargo.toml')) return text.includes('rust-version') ? crate(text) : NOTHING
  const { name, kubeVersion } = parseChart(text)
  return { name, requirements: required('kubeVersion', 'Kubernetes', kubeVersion, rangeFloor) }
}

function required(
  field: Field,
  subject: string,
  stated: { readonly text: string; readonly line: number } | undefined,
  floorOf: (text: string) => Floor | undefined,
): Requirement[] {
  if (!stated) return []
  const { text, line } = boundedRange(stated)
  return [{ field, subject, text, line, floor: floorOf(text) }]
}

function goModule(text: string): Package {
  const { directives } = parseGoMod(text)
  const [module, go] = ['module', 'go'].map((name) => directives.find(({ verb }) => verb === name))
  const stated = go && { text: go.words.join(' '), line: go.line }
  return { name: module?.words[0], requirements: required('go', 'Go', stated, versionFloor) }
}

function npmPackage(text: string): Package {
  const [root] = parseYaml(text)
  const isOptional = (peer: string): boolean =>
    scalarAt(root, 'peerDependenciesMeta', peer, 'optional')?.text === 'true'
  return {
    name: scalarAt(root, 'name')?.text,
    isPrivate: scalarAt(root, 'private')?.text === 'true',
    requirements: [
      ...npmEntries(root, 'engines'),
      ...npmEntries(root, 'peerDependencies').filter(({ subject }) => !isOptional(subject)),
    ],
  }
}

function npmEntries(root: YamlNode | undefined, field: Field): Requirement[] {
  const table = nodeAt(root, field)
  if (table?.kind !== 'map') return []
  if (table.entries.size > MAX_ENTRIES)
    throw new FormatError(`${field} is over the limit of ${MAX_ENTRIES} entries`, table.line)
  return [...table.entries.keys()].flatMap((subject) => required(field, subject, scalarAt(table, subject), rangeFloor))
}

function pythonProject(text: string): Package {
  const at = parseToml(text)
  // Poetry publishes its `python` dependency as the package's Requires-Python.
  const stated = at('project', 'requires-python') ?? at('tool', 'poetry', 'dependencies', 'python')
  const name = at('project', 'name') ?? at('tool', 'poetry', 'name')
  return { name: name?.text, requirements: required('requires-python', 'Python', stated, pythonFloor) }
}

function setuptoolsProject(text: string, setting: (key: string) => RegExp): Package {
  const [name, found] = [setting('name').exec(text), setting('python[_-]requires').exec(text)]
  const stated = found ? { text: found[1]?.trim() ?? '', line: lineFinder(text)(found.index) } : undefined
  return { name: name?.[1]?.trim(), requirements: required('requires-python', 'Python', stated, pythonFloor) }
}

function crate(text: string): Package {
  const at = parseToml(text)
  const stated = at('package', 'rust-version') ?? at('workspace', 'package', 'rust-version')
  return { name: at('package', 'name')?.text, requirements: required('rust-version', 'Rust', stated, versionFloor) }
}
