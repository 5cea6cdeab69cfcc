import { parseTable } from '../../../formats/toml.js'

export const MANIFESTS = ['pyproject.toml', 'setup.cfg', 'setup.py']

/** What one of a project's manifests says. A `setup.py` is never run, so only its literals count. */
export interface Manifest {
  /** It describes a project, and not only its tools' settings. */
  readonly isProject: boolean
  readonly isPrivate: boolean
  readonly hasBackend: boolean
  readonly hasScripts: boolean
  readonly saysLibrary: boolean
  readonly name: string | undefined
  /** Folders that hold its packages. */
  readonly roots: readonly string[]
  /** Its packages and modules, as dotted names, paths or patterns. */
  readonly packages: readonly string[]
}

const ROOT_KEYS = [
  'setuptools.package-dir.',
  'setuptools.packages.find.where',
  'poetry.packages.from',
  'hatch.build.targets.wheel.sources',
  'pdm.build.package-dir',
  'maturin.python-source',
  'uv.build-backend.module-root',
]
const PACKAGE_KEYS = [
  'setuptools.packages',
  'setuptools.py-modules',
  'setuptools.packages.find.include',
  'poetry.packages.include',
  'hatch.build.packages',
  'hatch.build.targets.wheel.packages',
  'hatch.build.targets.wheel.only-include',
  'pdm.build.includes',
  'flit.module.name',
  'flit.metadata.module',
  'maturin.module-name',
  'uv.build-backend.module-name',
  'scikit-build.wheel.packages',
]

export function parseManifest(text: string, path: string): Manifest {
  const code = text.replace(/^[ \t]*#.*/gm, '')
  const stated = path.endsWith('.toml') ? pyproject(text) : setuptools(code, path.endsWith('.py'))
  return {
    ...stated,
    isPrivate: stated.isPrivate || /\bPrivate ?::/i.test(code),
    saysLibrary: /:: Libraries|Typing :: Typed/.test(code),
  }
}

function pyproject(text: string): Omit<Manifest, 'saysLibrary'> {
  const table = parseTable(text)
  const at = (path: string): unknown[] =>
    path
      .split('.')
      .reduce<unknown[]>(
        (parents, key) =>
          parents.flatMap((parent) => new Map<string, unknown>(Object.entries(parent ?? {})).get(key) ?? []),
        [table],
      )
  const strings = (paths: readonly string[]): string[] => paths.flatMap(at).filter((each) => typeof each === 'string')
  const [name] = strings(['project.name', 'tool.poetry.name', 'tool.flit.metadata.module'])
  return {
    isProject: name !== undefined,
    isPrivate: ['tool.poetry.package-mode', 'tool.uv.package', 'tool.pdm.distribution'].flatMap(at).includes(false),
    hasBackend: ['build-system', 'tool.poetry', 'tool.setuptools', 'tool.uv.package'].flatMap(at).length > 0,
    hasScripts: ['project.scripts', 'project.gui-scripts', 'tool.poetry.scripts'].flatMap(at).length > 0,
    name,
    roots: strings(ROOT_KEYS.map((key) => `tool.${key}`)),
    packages: strings(['project.import-names', ...PACKAGE_KEYS.map((key) => `tool.${key}`)]),
  }
}

function setuptools(text: string, isScript: boolean): Omit<Manifest, 'saysLibrary'> {
  const words = (pattern: RegExp): string[] =>
    Array.from(text.matchAll(pattern)).flatMap(
      ([, value = '']) => value.match(isScript ? /(?<=["'])[\w./*-]+(?=["'])/g : /[\w./*-]+/g) ?? [],
    )
  const setting = (key: string): string[] =>
    words(
      isScript
        ? new RegExp(`\\b${key}\\s*=\\s*([[(][^\\])]{0,5000}|["'][^"'\\n]*.)`, 'gi')
        : new RegExp(`^${key}[ \\t]*[=:](.*(?:\\r?\\n[ \\t].*)*)`, 'gim'),
    )
  const unnamed = isScript
    ? /(?:package_dir\s*=\s*\{\s*(?:""|'')\s*:|find_\w*packages\()\s*(["'][^"'\n]*.)/g
    : /^package_dir[ \t]*=\s*=(.*)/gm
  return {
    isProject: isScript ? /\bsetup\s*\(/.test(text) : /^\[metadata\]/m.test(text) && setting('name').length > 0,
    isPrivate: false,
    hasBackend: isScript,
    hasScripts: /console_scripts/.test(text),
    name: setting('name')[0],
    roots: [...words(unnamed), ...setting('where')],
    packages: ['packages', 'py_modules', 'include'].flatMap(setting),
  }
}
