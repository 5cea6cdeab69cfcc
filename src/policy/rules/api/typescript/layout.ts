import { posix } from 'node:path'
import { type Tree, UNREADABLE } from '../tree.js'
import { type CompilerOptions, type Manifest, readCompilerOptions, targetsFor, wildcardIn } from './manifest.js'

export const SOURCE = /\.[cm]?[jt]sx?$/
const DECLARATIONS = /\.d\.[cm]?ts$/
const EXTENSION = /(\.d)?\.[cm]?[jt]sx?$/
const EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.d.ts', '.d.mts', '.d.cts', '.js', '.jsx', '.mjs', '.cjs']
/** Directories that builds write to, and what they add to a file's name. */
const OUTPUT =
  /^_?(dist([-.].+)?|distribution|build|lib([-.].+)?|out|output|pkg|f?esm?\d*|cjs|mjs|commonjs|umd|module|types|typings|dts|modern|legacy|src)$/
const FORMAT = /([.-](esm?|cjs|umd|mjs|module|modern|min|bundler?|dev(elopment)?|prod(uction)?))+$/
const CONFIGS = ['rollup', 'rolldown', 'tsup', 'tsdown', 'vite', 'build'].flatMap((tool) =>
  ['ts', 'js', 'mjs', 'mts', 'cjs'].map((extension) => `${tool}.config.${extension}`),
)
/** A source file in a bundler's config, with the key before it: `cli: resolve('src/node/cli.ts')`. */
const INPUT =
  /(?:([\w/.-]{1,80})['"]?: ?(?:[\w.]{1,40}\([\w., ]{0,40})?)?['"` ](?:\.\/)?((?:src|source|lib)\/[\w/.-]{1,200})/g

const asText = (text: string): string => text

export interface Entry {
  /** What users import. */
  readonly name: string
  readonly path: string
  /** The key of `exports` that matches it, if that has a `*`. */
  readonly pattern?: string
}

/** The file that an import names, with or without its extension. */
export function fileFor(path: string, paths: ReadonlySet<string>): string | undefined {
  const stem = path.replace(EXTENSION, '')
  const flavour = /\.([cm])[jt]s$/.exec(path)?.[1]
  const own = flavour ? [`.${flavour}ts`, `.d.${flavour}ts`, `.${flavour}js`] : []
  const candidates = [
    ...[...own, ...EXTENSIONS].map((each) => stem + each),
    ...EXTENSIONS.map((each) => posix.join(path, `index${each}`)),
  ]
  return candidates.find((each) => paths.has(each))
}

/** Where a package's files are on one side: what is published is usually built, and not in git. */
export class Layout {
  readonly #inputs: readonly { readonly key: string | undefined; readonly path: string }[]

  private constructor(
    readonly manifest: Manifest,
    private readonly paths: ReadonlySet<string>,
    private readonly tsconfigs: readonly (CompilerOptions & { readonly directory: string })[],
    configs: string,
  ) {
    this.#inputs = Array.from(configs.matchAll(INPUT)).flatMap(([, key, input = '']) => {
      const path = this.#file(input)
      return path ? [{ key, path }] : []
    })
  }

  static configsOf(directory: string, paths: ReadonlySet<string>): string[] {
    const own = ['tsconfig.build.json', 'tsconfig.json', ...CONFIGS].map((name) => posix.join(directory, name))
    return [...new Set([...own, 'tsconfig.json', 'tsconfig.base.json'])].filter((path) => paths.has(path))
  }

  static async of(manifest: Manifest, tree: Tree): Promise<Layout> {
    const paths = await tree.paths()
    const files = await Promise.all(
      Layout.configsOf(manifest.directory, paths).map(async (path) => {
        const parsed = await tree.peek<CompilerOptions | string>(
          path,
          path.endsWith('.json') ? readCompilerOptions : asText,
        )
        return typeof parsed === 'object' ? { ...parsed, directory: posix.dirname(path) } : parsed
      }),
    )
    const scripts = [manifest.scripts, ...files.filter((each) => typeof each === 'string')].join(' ')
    const tsconfigs = files.filter((each) => each !== undefined && each !== UNREADABLE && typeof each !== 'string')
    return new Layout(manifest, paths, tsconfigs, scripts)
  }

  /** `sources` are the package's own shipped files, which a pattern may match. */
  entries(sources: readonly string[]): Entry[] {
    const { exports, name } = this.manifest
    const entries = [...exports].flatMap(([key, targets]) => {
      // `"./src/*": "./src/*"` is a way around the API, not a part of it.
      if (key.includes('*') && targets.includes(posix.normalize(key))) return []
      const subpaths = key.includes('*') ? this.#matches(key, targets, sources) : [key]
      return subpaths.flatMap((subpath) => {
        const path = /\/(internals?|private|unsafe|_[^/]*)(\/|$)/.test(subpath) ? undefined : this.entry(subpath)
        return path ? [{ name: name + subpath.slice(1), path, pattern: key.includes('*') ? key : undefined }] : []
      })
    })
    return entries.sort((a, b) => a.name.length - b.name.length)
  }

  entry(subpath: string): string | undefined {
    const targets = targetsFor(this.manifest.exports, subpath).filter(
      (each) => SOURCE.test(each) || !/\.\w{2,4}$/.test(each),
    )
    const [types, code] = [
      targets.filter((each) => DECLARATIONS.test(each)),
      targets.filter((each) => !DECLARATIONS.test(each)),
    ]
    const isWritten = (target: string): boolean => this.paths.has(this.#path(target)) && !this.#isBuilt(target)
    const written = [...code.filter((each) => /tsx?$/.test(each)), ...types.slice(0, 1)].find(isWritten)
    if (written) return this.#path(written)
    const found = [...code, ...types].map((target) => this.sourceOf(target, subpath)).find(Boolean)
    if (found || targets.length === 0) return found
    // A bundle is often named after its package.
    const main = this.#inputs.filter(({ key }) => key === 'input' || key === 'entry')
    if (subpath === '.' && main.length === 1) return main[0]?.path
    return (
      this.#inSources(subpath === '.' ? 'index' : subpath) ?? (subpath === '.' ? this.#inSources('main') : undefined)
    )
  }

  /** The source of a file that is named as it is published. */
  sourceOf(target: string, subpath = '.'): string | undefined {
    const committed = this.#file(target)
    if (!this.#isBuilt(target)) return committed ?? this.#inSources(target.replace(EXTENSION, ''))
    const stem = this.#withoutOutput(target, subpath).replace(EXTENSION, '')
    const names = [stem, stem.replace(FORMAT, '')]
    const named = this.#inputs.find(({ key = '' }) => names.includes(key))?.path
    const listed = this.#inputs.find(({ path }) => names.includes(posix.basename(path).replace(EXTENSION, '')))?.path
    const mirrored = names.map((name) => this.#inSources(name)).find(Boolean)
    return (
      named ??
      mirrored ??
      committed ??
      listed ??
      names.map((name) => this.#file(`lib/${name}`) ?? this.#file(name)).find(Boolean)
    )
  }

  /** The file for `#name`, or for an alias in tsconfig.json. */
  aliased(specifier: string): string | undefined {
    const own = targetsFor(this.manifest.imports, specifier).map((target) => this.sourceOf(target))
    const mapped = this.tsconfigs.flatMap(({ directory, baseUrl, paths }) =>
      [...targetsFor(paths, specifier), ...(baseUrl ? [specifier] : [])].map((target) =>
        fileFor(posix.join(directory, baseUrl ?? '.', target), this.paths),
      ),
    )
    return [...own, ...mapped].find(Boolean)
  }

  #matches(key: string, targets: readonly string[], sources: readonly string[]): string[] {
    const patterns = targets.flatMap((target) => {
      const inSources = this.#roots().map((root) => posix.join(root, this.#withoutOutput(target, key)))
      return [target, ...inSources].map((each) => this.#path(each))
    })
    const subpaths = patterns.flatMap((pattern) =>
      sources.flatMap((path) => {
        const published = pattern.endsWith('*') ? path.replace(EXTENSION, '.js') : path.replace(EXTENSION, '')
        const wildcard = wildcardIn(pattern.replace(EXTENSION, ''), published)
        return wildcard === undefined ? [] : [key.split('*').join(wildcard)]
      }),
    )
    return [...new Set(subpaths)]
  }

  #outDir(target: string): string | undefined {
    const own = this.tsconfigs.filter(({ directory }) => directory === this.manifest.directory)
    return own.flatMap(({ outDirs }) => outDirs).find((each) => target.startsWith(`${each}/`))
  }

  #isBuilt(target: string): boolean {
    const [first = ''] = target.split('/')
    const isOutput = this.#outDir(target) !== undefined || (OUTPUT.test(first) && first !== 'src')
    // Declarations in `types/` that are in git were written by hand.
    return isOutput && !(first.startsWith('typ') && this.paths.has(this.#path(target)))
  }

  #withoutOutput(target: string, subpath: string): string {
    const segments = target.slice((this.#outDir(target)?.length ?? -1) + 1).split('/')
    const kept = subpath.split('/')
    const start = segments.findIndex((each) => !OUTPUT.test(each) || kept.includes(each))
    return start < 0 ? 'index' : segments.slice(start).join('/')
  }

  #roots(): string[] {
    const own = this.tsconfigs.filter(({ directory }) => directory === this.manifest.directory)
    return [...own.flatMap(({ rootDir }) => (rootDir && rootDir !== '.' ? [rootDir] : [])), 'src', 'source']
  }

  #inSources(stem: string): string | undefined {
    return this.#roots()
      .map((root) => this.#file(posix.join(root, stem)))
      .find(Boolean)
  }

  #file(target: string): string | undefined {
    return fileFor(this.#path(target), this.paths)
  }

  #path(target: string): string {
    return posix.join(this.manifest.directory, target)
  }
}
