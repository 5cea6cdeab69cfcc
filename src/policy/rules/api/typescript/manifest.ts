import { posix } from 'node:path'
import { parseExpression } from '@babel/parser'
import type * as Babel from '@babel/types'
import { keyName } from './read-types.js'

type Fields = Readonly<Record<string, unknown>>

export interface Manifest {
  readonly directory: string
  readonly name: string
  /** Whether others can install it and import from it. */
  readonly isLibrary: boolean
  /** By subpath, the files that its conditions name, most telling first. None if the subpath is closed. */
  readonly exports: ReadonlyMap<string, readonly string[]>
  readonly imports: ReadonlyMap<string, readonly string[]>
  readonly dependencies: readonly string[]
  /** The commands that build it, which may name its entry points. */
  readonly scripts: string
}

/** What tsconfig.json says of where files are, relative to its own directory. */
export interface CompilerOptions {
  readonly rootDir: string | undefined
  readonly outDirs: readonly string[]
  readonly baseUrl: string | undefined
  readonly paths: ReadonlyMap<string, readonly string[]>
}

const USUAL_CONDITIONS = new Set(['types', 'import', 'module', 'node', 'default'])
const SIGNS_OF_LIBRARY = ['exports', 'types', 'typings', 'module', 'files', 'publishConfig', 'peerDependencies']

const fieldsOf = (value: unknown): Fields => (typeof value === 'object' && value !== null ? (value as Fields) : {})

export function readManifest(text: string, path: string): Manifest {
  const written = fieldsOf(JSON.parse(text))
  // pnpm and Yarn put these in place when they publish.
  const fields = { ...written, ...fieldsOf(written.publishConfig) }
  const inRepository = subpathsOf(written)
  const exports = new Map(
    Array.from(subpathsOf(fields), ([subpath, files]) => [
      subpath,
      files.length > 0 ? [...files, ...(inRepository.get(subpath) ?? [])] : [],
    ]),
  )
  const scripts = fieldsOf(fields.scripts)
  const isProgram =
    'vscode' in fieldsOf(fields.engines) ||
    ('start' in scripts && !SIGNS_OF_LIBRARY.some((field) => field in fields)) ||
    (!fields.exports && targetsOf(fields.bin).some((bin) => bin === targetsOf(fields.main)[0]))
  return {
    directory: posix.dirname(path),
    name: typeof fields.name === 'string' ? fields.name : '',
    isLibrary: typeof fields.name === 'string' && String(fields.private) !== 'true' && !isProgram,
    exports,
    imports: targetsByKey(fields.imports),
    dependencies: [fields.dependencies, fields.devDependencies].flatMap((each) => Object.keys(fieldsOf(each))),
    scripts: Object.entries(scripts)
      .flatMap(([name, command]) => (/build|bundle/.test(name) && typeof command === 'string' ? [command] : []))
      .join(' '),
  }
}

function subpathsOf(fields: Fields): Map<string, string[]> {
  const { exports, source, types, typings, module, main } = fields
  if (Object.keys(fieldsOf(exports)).some((key) => key.startsWith('.'))) return targetsByKey(exports)
  const named = targetsOf(exports ? [source, exports, types, typings] : [source, types, typings, module, main])
  // Some write these fields only as they publish.
  const fallback = fields.publishConfig && !fields.bin ? ['index.js', 'dist/index.js'] : ['index.js']
  return new Map([['.', named.length > 0 ? named : fallback]])
}

function targetsByKey(value: unknown): Map<string, string[]> {
  return new Map(Object.entries(fieldsOf(value)).map(([key, each]) => [key, targetsOf(each)]))
}

function targetsOf(value: unknown): string[] {
  if (typeof value === 'string') return [posix.normalize(value)]
  const rank = (condition: string): number =>
    condition.includes('source') ? 0 : USUAL_CONDITIONS.has(condition) ? 1 : 2
  // `types@<5` is for old compilers.
  return Object.entries(fieldsOf(value))
    .filter(([condition]) => !condition.startsWith('types@'))
    .sort(([a], [b]) => rank(a) - rank(b))
    .flatMap(([, each]) => targetsOf(each))
}

/** Parsed as JavaScript, since it may have comments and trailing commas. */
export function readCompilerOptions(text: string): CompilerOptions {
  const options = fieldsOf(fieldsOf(stringsOf(parseExpression(text))).compilerOptions)
  const directories = (value: unknown): string[] => targetsOf(value).map((each) => each.replace(/\/$/, ''))
  return {
    rootDir: directories(options.rootDir)[0],
    outDirs: directories([options.outDir, options.declarationDir]),
    baseUrl: directories(options.baseUrl)[0],
    paths: targetsByKey(options.paths),
  }
}

function stringsOf(node: Babel.Node | null): unknown {
  if (node?.type === 'StringLiteral') return node.value
  if (node?.type === 'ArrayExpression') return node.elements.map(stringsOf)
  if (node?.type !== 'ObjectExpression') return undefined
  return Object.fromEntries(
    node.properties.flatMap((each) =>
      each.type === 'ObjectProperty' ? [[keyName(each.key), stringsOf(each.value)]] : [],
    ),
  )
}

/** What `*` stands for in a key of `exports`, `imports` or `paths`. Undefined if the key does not match. */
export function wildcardIn(key: string, name: string): string | undefined {
  const [before = '', after] = key.split('*')
  if (after === undefined) return key === name ? '' : undefined
  const fits = name.length >= key.length && name.startsWith(before) && name.endsWith(after)
  return fits ? name.slice(before.length, name.length - after.length) : undefined
}

/** The files for a name: an exact key wins, and then the pattern with the longest prefix. */
export function targetsFor(map: ReadonlyMap<string, readonly string[]>, name: string): readonly string[] {
  const exact = map.get(name)
  if (exact) return exact
  const [key = ''] = [...map.keys()]
    .filter((each) => wildcardIn(each, name) !== undefined)
    .sort((a, b) => b.indexOf('*') - a.indexOf('*') || b.length - a.length)
  return map.get(key)?.map((target) => target.split('*').join(wildcardIn(key, name))) ?? []
}
