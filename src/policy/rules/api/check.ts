import type { ChangedFile } from '../../../core/source.js'
import { sidesOf } from '../../file-reader.js'
import type { Change, RuleFinding } from '../../rule.js'
import { within } from '../../scope.js'
import { compareApis } from './compare.js'
import { findingsOf } from './findings.js'
import { LANGUAGES } from './languages.js'
import type { Language, Package, WrittenType } from './model.js'
import { Places } from './places.js'
import { PackageTooLarge, Tree, type Trees } from './tree.js'

export const title = "A library's exported API changed"
export const page = 'api'

/** Names that users of a library can no longer import, call or implement as they did. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const [trees, places] = [Tree.of(change), new Places(change)]
  const byLanguage = LANGUAGES.map(async ({ paths, load }) => {
    const files = within(change.files, (path) => paths.test(path))
    // Only a release's report asks what is new.
    if (!files.some(({ status }) => status !== 'added' || change.noteAddition)) return []
    // Asked for before the reader loads, so that they share a request with the other rules' files.
    const [{ language }] = await Promise.all([
      load(),
      ...files.flatMap((file) => sidesOf(file).map((side) => change.peek(side))),
    ])
    const altered = await alteredFiles(files, language, trees, change.noteAddition !== undefined)
    if (altered.length === 0) return []
    if (!(await change.paths('head'))) {
      for (const { path } of altered)
        change.skip(path, "It was not checked: the source cannot list the repository's files.")
      return []
    }
    const packages = await language.packages(trees, altered, change.settings)
    return (await Promise.all(packages.map((each) => checkPackage(each, language, { change, trees, places })))).flat()
  })
  return (await Promise.all(byLanguage)).flat()
}

/** Most changes edit only bodies, or add to a file. Those need no listing, and no file but their own. */
async function alteredFiles(
  files: readonly ChangedFile[],
  language: Language,
  trees: Trees,
  withAdditions: boolean,
): Promise<ChangedFile[]> {
  const isAltered = async ({ path, status }: ChangedFile): Promise<boolean> => {
    if (status !== 'modified') return status !== 'added' || withAdditions
    const [base, head] = await Promise.all(
      [trees.base, trees.head].map((tree) => language.outline(tree.forPackage(), path)),
    )
    if (!base || !head) return true
    const kept = new Set(head)
    return base.some((declaration) => !kept.has(declaration)) || (withAdditions && head.length > base.length)
  }
  // They are all read by now, and one at a time keeps only one outline in memory.
  const altered: ChangedFile[] = []
  for (const file of files) if (await isAltered(file)) altered.push(file)
  return altered
}

async function checkPackage(
  library: Package<WrittenType>,
  language: Language,
  { change, trees, places }: { readonly change: Change; readonly trees: Trees; readonly places: Places },
): Promise<RuleFinding[]> {
  try {
    const [base, head] = await Promise.all([
      library.read(trees.base.forPackage()),
      library.read(trees.head.forPackage()),
    ])
    const changes = compareApis(base, head, language)
    for (const { names } of changes.added) change.noteAddition?.(language.qualify(names))
    const fallback = places.atHead(library.files.map((path) => ({ path, line: 1 }))) ?? {
      path: library.files[0] ?? '',
      line: 1,
    }
    return await findingsOf(changes, { language, places, fallback })
  } catch (error) {
    if (!(error instanceof PackageTooLarge)) throw error
    for (const path of library.files)
      change.skip(path, `It was not checked: its package is over the limit of ${error.message}.`)
    return []
  }
}
