import { posix } from 'node:path'
import { groupBy } from '../../../../core/grouping.js'
import { directoriesOf } from '../../../../core/tags.js'
import { NOT_SHIPPED } from '../../../scope.js'
import { API_FILE } from '../languages.js'
import { type Tree, UNREADABLE } from '../tree.js'
import { fileFor, Layout, SOURCE } from './layout.js'
import { type Manifest, readManifest } from './manifest.js'

/** With more packages than this, only those that the change touches are read. */
const MAX_MANIFESTS = 100

const isShipped = (path: string): boolean => API_FILE.test(path) && !NOT_SHIPPED.test(path)

/** The packages of a repository on one side, and which file an import names. */
export class Workspace {
  readonly #layouts = new Map<Manifest, Promise<Layout>>()
  readonly #manifests = new Map<string, Manifest>()
  readonly #directories: ReadonlySet<string>
  readonly #sources: ReadonlyMap<string, string[]>
  readonly #changed = new Set<Manifest | undefined>()

  private constructor(
    readonly tree: Tree,
    readonly paths: ReadonlySet<string>,
  ) {
    const shipped = [...paths].filter(isShipped)
    this.#directories = new Set(
      shipped.filter((path) => posix.basename(path) === 'package.json').map((path) => posix.dirname(path)),
    )
    this.#sources = groupBy(
      shipped.filter((path) => SOURCE.test(path)),
      (path) => this.#above(path)[0] ?? '',
    )
  }

  static async of(tree: Tree, files: readonly string[]): Promise<Workspace> {
    const workspace = new Workspace(tree, await tree.paths())
    await workspace.#read(files)
    return workspace
  }

  /** The libraries that these files belong to, or that bundle the private package that they belong to. */
  librariesOf(files: readonly string[]): Manifest[] {
    const owners = new Set(files.flatMap((path) => this.ownerOf(path) ?? []))
    const bundled = new Set([...owners].filter(({ isLibrary }) => !isLibrary).map(({ name }) => name))
    const libraries = [...this.#manifests.values()].filter(
      (each) =>
        each.isLibrary &&
        (owners.has(each) || each.dependencies.some((name) => bundled.has(name))) &&
        !this.#isAction(each),
    )
    // A name is told of under the package that declares it, before those that pass it on.
    const names = new Set(libraries.map(({ name }) => name))
    const rank = ({ dependencies }: Manifest): number => dependencies.filter((name) => names.has(name)).length
    return libraries.sort((a, b) => rank(a) - rank(b))
  }

  /** A package.json without a name only sets the type of the modules beside it. */
  ownerOf(path: string): Manifest | undefined {
    return this.#above(path)
      .map((directory) => this.#manifests.get(directory))
      .find((each) => each?.name)
  }

  sourcesOf({ directory }: Manifest): readonly string[] {
    return this.#sources.get(directory) ?? []
  }

  layoutOf(manifest: Manifest): Promise<Layout> {
    const layout = this.#layouts.get(manifest) ?? Layout.of(manifest, this.tree)
    this.#layouts.set(manifest, layout)
    return layout
  }

  /** Another package is read only if the change touches it, or if `isNeeded`. */
  async resolve(specifier: string, importer: string, isNeeded: boolean): Promise<string | undefined> {
    const owner = this.ownerOf(importer)
    if (/^\.\.?(\/|$)/.test(specifier)) {
      const path = posix.join(posix.dirname(importer), specifier)
      const file = fileFor(path, this.paths)
      return file ?? (owner && (await this.layoutOf(owner)).sourceOf(posix.relative(owner.directory, path)))
    }
    const [name = ''] = /^(@[^/]+\/)?[^/]+/.exec(specifier) ?? []
    const other = [...this.#manifests.values()].find((each) => each.name === name)
    if (!other) return owner && (await this.layoutOf(owner)).aliased(specifier)
    if (!isNeeded && !this.#changed.has(other)) return undefined
    return (await this.layoutOf(other)).entry(`.${specifier.slice(name.length)}`)
  }

  async #read(files: readonly string[]): Promise<void> {
    const near = new Set(files.flatMap((path) => this.#above(path)))
    const directories = this.#directories.size > MAX_MANIFESTS ? near : this.#directories
    const configs = [...near].flatMap((directory) => Layout.configsOf(directory, this.paths))
    const [manifests] = await Promise.all([
      this.tree.parseAll(
        [...directories].map((directory) => posix.join(directory, 'package.json')),
        readManifest,
      ),
      // Asked for now, so that they share the request.
      ...configs.map((path) => this.tree.peek(path, Boolean)),
    ])
    for (const each of manifests.values()) if (each !== UNREADABLE) this.#manifests.set(each.directory, each)
    for (const path of files) this.#changed.add(this.ownerOf(path))
  }

  /** An Action's `main` is a script, though a library may come with an Action beside it. */
  #isAction({ directory, exports }: Manifest): boolean {
    const hasMetadata = ['action.yml', 'action.yaml'].some((name) => this.paths.has(posix.join(directory, name)))
    return hasMetadata && exports.size === 1 && !exports.get('.')?.some((target) => /\.d\.[cm]?ts$/.test(target))
  }

  /** The directories with a package.json that hold a file, nearest first. */
  #above(path: string): string[] {
    return ['.', ...directoriesOf(path)].filter((directory) => this.#directories.has(directory)).reverse()
  }
}
