import type { Expression } from '../../../formats/go/expressions.js'
import { type Declaration, type GoFile, parseGoFile } from '../../../formats/go/file.js'
import { isExported } from '../../../formats/go/structs.js'
import { type Tree, UNREADABLE } from '../tree.js'
import type { Layout } from './modules.js'
import { packageOf, pointee, type Scope } from './scope.js'

/** Beside the changed packages. A name in a package that is left unread gives at most a notice. */
const MAX_EXTRA_FILES = 100
const MAX_ROUNDS = 2
const UNCOMPARED = new Set(['line', 'text', 'label', 'marks', 'file'])

export interface Side {
  readonly tree: Tree
  readonly layout: Layout
  readonly scope: Scope
}

/** Those that can matter to users, by their text without lines, comments or the names of parameters and imports. */
export function outlineOf({ declarations }: GoFile): Map<string, Declaration> {
  // An unexported method with no parameters or results may be there to satisfy a sealed interface.
  const isMarker = ({ kind, type }: Declaration): boolean =>
    kind === 'method' && type?.parts.every(({ parts }) => parts.length === 0) === true
  const matters = (each: Declaration): boolean =>
    isExported(each.name) || each.kind === 'type' || each.kind === 'alias' || isMarker(each)
  const textOf = (each: Declaration): string =>
    JSON.stringify(
      [{ ...each, type: each.type && visible(each.type) }, each.kind === 'constant' && each.value?.text],
      (key, value: unknown) => (UNCOMPARED.has(key) ? undefined : value),
    )
  return new Map(declarations.filter(matters).map((each) => [textOf(each), each]))
}

/** Of a struct's unexported fields, only whether one rules out `==`. */
function visible(type: Expression): unknown {
  if (type.form !== 'struct') return type
  const isHidden = ({ form, name = '' }: Expression): boolean => form === 'field' && !isExported(name)
  const isIncomparable = type.parts.some(({ parts }) => /^(\[\]|map|func)$/.test(parts[0]?.form ?? ''))
  return [type.parts.filter((field) => !isHidden(field)), isIncomparable]
}

/** Reads packages into both sides' scopes, and then those that the altered declarations lead to. */
export async function load(sides: readonly Side[], directories: readonly string[]): Promise<void> {
  await loadPackages(sides, directories)
  const outlines = sides.map(({ tree, scope }) => {
    const files = [...scope.packages.values()].flatMap((each) => each.files).filter(({ path }) => tree.isChanged(path))
    return new Map(files.flatMap((file) => [...outlineOf(file)]))
  })
  const altered = outlines.flatMap((outline) =>
    [...outline].filter(([text]) => !outlines.every((each) => each.has(text))),
  )
  const names = altered.flatMap(([, { type, value, receiver, typeParameters = [] }]) =>
    [type, value, receiver, ...typeParameters].flatMap((each) => (each ? namesIn(each) : [])),
  )
  let allowance = MAX_EXTRA_FILES
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const wanted = [...new Set(sides.flatMap(({ scope }) => unreadHomes(scope, names)))].filter((directory) => {
      const size = Math.max(...sides.map(({ layout }) => layout.sources.get(directory)?.length ?? 0))
      if (size === 0 || size > allowance) return false
      allowance -= size
      return true
    })
    await loadPackages(sides, wanted)
  }
}

async function loadPackages(sides: readonly Side[], directories: readonly string[]): Promise<void> {
  const bySide = sides.map(async ({ tree, layout, scope }) => {
    const pathsOf = (directory: string): readonly string[] => layout.sources.get(directory) ?? []
    const parsed = await tree.parseAll(directories.flatMap(pathsOf), parseGoFile)
    for (const directory of directories) {
      const files = pathsOf(directory).flatMap((path) => parsed.get(path) ?? [])
      const isPartial = pathsOf(directory).some((path) => parsed.get(path) === UNREADABLE && tree.isChanged(path))
      scope.packages.set(
        directory,
        packageOf(
          files.filter((file) => file !== UNREADABLE),
          isPartial,
        ),
      )
    }
  })
  await Promise.all(bySide)
}

function namesIn(expression: Expression): Expression[] {
  return [...(expression.form === 'name' ? [expression] : []), ...expression.parts.flatMap(namesIn)]
}

/** The module's packages that these names lead to through aliases and embedding. */
function unreadHomes(scope: Scope, start: readonly Expression[]): string[] {
  const [queue, seen, homes] = [[...start], new Set<Declaration>(), new Set<string>()]
  for (const name of queue) {
    const [home, found] = [scope.homeOf(name), scope.find(name)]
    if (name.form === 'name' && !home.startsWith('/') && !scope.packages.has(home)) homes.add(home)
    if (!found?.type || seen.has(found)) continue
    seen.add(found)
    queue.push(found.type)
    for (const { form, parts } of found.type.parts) if (form === 'embedded') queue.push(...parts.map(pointee))
  }
  return [...homes]
}
