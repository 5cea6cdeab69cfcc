import { type GoVersions, importedDirectories, packageOf } from './sources.js'

const MAIN = /^func main\(\)/m
const IMPORT = /^(?:import |\t)(?:\w+ )?"([\w./-]+)"/gm

/** Tells whether a file is deleted along with the whole program that it belongs to. */
export function deletedWithProgram(texts: readonly GoVersions<string>[]): (file: GoVersions) => boolean {
  const programs = deletedPrograms(texts)
  return ({ head, basePath }) => !head && belongsTo(programs, packageOf(basePath))
}

interface Programs {
  /** The directories that lose their `func main`. */
  readonly homes: ReadonlySet<string>
  readonly imports: ReadonlySet<string>
}

function deletedPrograms(texts: readonly GoVersions<string>[]): Programs {
  const kept = new Set(texts.filter(({ head = '' }) => MAIN.test(head)).map(({ path }) => packageOf(path)))
  const deleted = texts.filter(
    ({ path, base = '', head }) => head === undefined && MAIN.test(base) && !kept.has(packageOf(path)),
  )
  const imported = deleted.flatMap(({ base = '' }) => Array.from(base.matchAll(IMPORT), ([, path = '']) => path))
  return {
    homes: new Set(deleted.map(({ path }) => packageOf(path))),
    imports: new Set(imported.flatMap(importedDirectories)),
  }
}

/** A program's code is what it imports, and what is under its directory or one of that name, as `pkg/agent` is for `cmd/agent`. */
function belongsTo({ homes, imports }: Programs, directory: string): boolean {
  const names = directory.split('/')
  const isHome = (name: string, index: number): boolean =>
    homes.has(names.slice(0, index + 1).join('/')) || homes.has(`cmd/${name}`)
  return homes.has('') || imports.has(directory) || names.some(isHome)
}
