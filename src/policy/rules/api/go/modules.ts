import { posix } from 'node:path'
import { globMatcher } from '../../../../core/glob.js'
import { groupBy } from '../../../../core/grouping.js'
import { parseGoFile } from '../../../formats/go/file.js'
import { parseGoMod } from '../../../formats/go-mod.js'
import { NOT_SHIPPED } from '../../../scope.js'
import type { Place } from '../model.js'
import { type Tree, UNREADABLE } from '../tree.js'

const UNPROMISED =
  /(^|\/)(internal|hack|scripts?|examples?|samples?|demos?|docs?|benchmarks?|integration|magefiles|[_.][^/]+)\//
const TOOLING = /^(tools|cmd)\//
const PROGRAM_API = /^(apis?|pkg\/apis)\//
const MAX_PROBES = 4

/** Which Go files and modules one side has. */
export class Layout {
  /** By directory, less tests and what the go command passes over. */
  readonly sources: ReadonlyMap<string, readonly string[]>
  readonly #roots: ReadonlySet<string>

  constructor(paths: Iterable<string>) {
    const all = [...paths].sort()
    this.sources = groupBy(all.filter(isSource), (path) => posix.dirname(path))
    this.#roots = new Set(all.filter((path) => posix.basename(path) === 'go.mod').map((path) => posix.dirname(path)))
  }

  /** The directory of the nearest go.mod. */
  rootOf(directory: string): string | undefined {
    if (this.#roots.has(directory)) return directory
    return directory === '.' ? undefined : this.rootOf(posix.dirname(directory))
  }

  directoriesOf(root: string): string[] {
    return [...this.sources.keys()].filter((directory) => this.rootOf(directory) === root)
  }
}

export function isSource(path: string): boolean {
  return /(^|\/)[^_./][^/]*\.go$/.test(path) && !path.endsWith('_test.go')
}

export interface ModulePath extends Place {
  readonly name: string
  /** It is now declared in another directory. */
  readonly hasMoved?: boolean
}

export function parseModulePath(text: string, path: string): ModulePath {
  const directive = parseGoMod(text).directives.find(({ verb }) => verb === 'module')
  return { name: directive?.words[0] ?? '', path, line: directive?.line ?? 1 }
}

/** Whether a module has a program at its root or under `cmd/`. Generators and tool lists hide behind build tags. */
export async function isProgram(tree: Tree, layout: Layout, root: string): Promise<boolean> {
  const commands = layout.directoriesOf(root).filter((directory) => inModule(root, directory).startsWith('cmd/'))
  const probes = [[root], commands].flatMap((directories) =>
    directories
      .flatMap((directory) => layout.sources.get(directory) ?? [])
      .sort((a, b) => Number(posix.basename(b) === 'main.go') - Number(posix.basename(a) === 'main.go'))
      .slice(0, MAX_PROBES),
  )
  const files = await Promise.all(probes.map((path) => tree.peek(path, parseGoFile)))
  return files.some((file) => file !== UNREADABLE && file?.name === 'main' && file.systems.length > 0)
}

/** Whether others can fetch a module, whose path must start with a host, and import one of these directories. */
export async function isImported(
  tree: Tree,
  layout: Layout,
  { name }: ModulePath,
  directories: readonly string[],
): Promise<boolean> {
  if (!/^[^/]+\./.test(name)) return false
  const probes = directories.slice(0, MAX_PROBES).flatMap((each) => layout.sources.get(each)?.slice(0, 2) ?? [])
  const files = await Promise.all(probes.map((path) => tree.peek(path, parseGoFile)))
  return files.some((file) => file && file !== UNREADABLE && file.name !== 'main' && file.systems.length > 0)
}

/** Whether a library would promise a directory; and with `hasProgram`, whether a program would. */
export function isPromised(root: string, directory: string, hasProgram = false): boolean {
  const [whole, inside] = [`${directory}/`, inModule(root, directory)]
  if (UNPROMISED.test(whole) || NOT_SHIPPED.test(whole) || TOOLING.test(whole) || TOOLING.test(inside)) return false
  return !hasProgram || PROGRAM_API.test(inside)
}

/** Whether `compatibility.public` covers a directory's files. */
export function publicDirectories(layout: Layout, globs: readonly string[]): (directory: string) => boolean {
  const matches = globMatcher(globs)
  return (directory) => layout.sources.get(directory)?.some((path) => matches(path)) ?? false
}

/** With a closing slash. */
function inModule(root: string, directory: string): string {
  return `${directory}/`.slice(root === '.' ? 0 : root.length + 1)
}
