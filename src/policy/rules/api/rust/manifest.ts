import { posix } from 'node:path'
import { directoriesOf } from '../../../../core/tags.js'
import { parseTable } from '../../../formats/toml.js'
import { type Tree, UNREADABLE } from '../tree.js'

/** A package that has a library target. */
export interface Manifest {
  readonly path: string
  /** As code imports it. */
  readonly name: string
  readonly root: string
  readonly isPublished: boolean
  readonly isEdition2015: boolean
  readonly features: ReadonlyMap<string, readonly string[]>
  /** By the name that code uses: the manifest of each one that is in this repository. */
  readonly dependencies: ReadonlyMap<string, string | undefined>
}

const table = (value: unknown): Record<string, unknown> => (typeof value === 'object' && value ? { ...value } : {})
const strings = (value: unknown): string[] => [value].flat().filter((each) => typeof each === 'string')

/** The manifests in a file's folder and those above it, nearest first. */
export function manifestsAbove(path: string, paths: ReadonlySet<string>): string[] {
  const manifests = ['Cargo.toml', ...directoriesOf(path).map((folder) => `${folder}/Cargo.toml`)]
  return manifests.filter((each) => paths.has(each)).reverse()
}

export async function readManifest(tree: Tree, path: string): Promise<Manifest | undefined | typeof UNREADABLE> {
  const paths = await tree.paths()
  const above = manifestsAbove(path, paths)
  const tables = await Promise.all(above.map((each) => tree.peek(each, parseTable)))
  if (above[0] !== path) return undefined
  if (tables[0] === UNREADABLE) return UNREADABLE
  const own = table(tables[0])
  const at = tables.findIndex((each) => table(each).workspace)
  const workspace = table(table(tables[at]).workspace)
  const [about, lib] = [table(own.package), table(own.lib)]
  const field = (key: string): unknown => (table(about[key]).workspace ? table(workspace.package)[key] : about[key])
  const beside = (manifest = path, ...parts: string[]): string => posix.join(posix.dirname(manifest), ...parts)

  const [name] = strings(lib.name ?? about.name)
  const root = beside(path, strings(lib.path)[0] ?? 'src/lib.rs')
  const types = strings(lib['crate-type'] ?? lib.crate_type ?? 'lib')
  if (!name || !paths.has(root) || (about.autolib === false && !own.lib)) return undefined
  if (types.every((type) => /^(cdylib|staticlib)$/.test(type))) return undefined

  const sections = [own, ...Object.values(table(own.target))].map((each) => table(table(each).dependencies))
  const dependencies = sections.flatMap(Object.entries<unknown>).map(([key, value]) => {
    const isInherited = table(value).workspace === true
    const [folder] = strings(table(isInherited ? table(workspace.dependencies)[key] : value).path)
    return [key.replaceAll('-', '_'), folder && beside(isInherited ? above[at] : path, folder, 'Cargo.toml')] as const
  })
  const publish = field('publish')
  return {
    path,
    name: name.replaceAll('-', '_'),
    root,
    // Cargo publishes nothing that lacks a version.
    isPublished:
      about.version !== undefined && (publish === undefined || publish === true || strings(publish).length > 0),
    isEdition2015: about.edition === undefined || field('edition') === '2015',
    features: new Map(Object.entries(table(own.features)).map(([key, value]) => [key, strings(value)])),
    dependencies: new Map(dependencies),
  }
}
