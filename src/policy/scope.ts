import { globMatcher } from '../core/glob.js'
import type { ChangedFile } from '../core/source.js'
import type { RuleEntry } from './rule.js'
import type { Settings } from './settings.js'

type PathTest = (path: string) => boolean

/** Others' code, tests and fixtures: what changes there is not what the project ships. */
export const UNSHIPPED_DIRECTORIES: readonly string[] =
  'vendor third_party node_modules testdata fixtures test tests e2e conformance'.split(' ')
export const NOT_SHIPPED = new RegExp(`(^|/)(${UNSHIPPED_DIRECTORIES.join('|')})/|_test\\.go$`)

/** Decides which of a change's files each rule sees. */
export class Scope {
  readonly shipped: readonly ChangedFile[]
  readonly #unignored: readonly ChangedFile[]

  constructor(
    files: readonly ChangedFile[],
    private readonly settings: Settings,
  ) {
    const isIgnored = globMatcher(settings.ignore ?? [])
    this.#unignored = within(files, (path) => !isIgnored(path))
    this.shipped = within(this.#unignored, (path) => !NOT_SHIPPED.test(path))
  }

  filesFor({ paths, alsoPaths, readsMessages }: RuleEntry): ChangedFile[] {
    if (readsMessages) return [...this.#unignored]
    if (paths instanceof RegExp) {
      const isAdded = configuredPaths(alsoPaths?.(this.settings) ?? [])
      return within(this.#unignored, (path) => (paths.test(path) && !NOT_SHIPPED.test(path)) || isAdded(path))
    }
    const matchers = paths(this.settings).map(configuredPaths)
    return within(this.#unignored, (path) => matchers.some((matches) => matches(path)))
  }
}

/** Globs from the settings pass over tests and vendored code too, unless one spells out such a path. */
export function configuredPaths(globs: readonly string[]): PathTest {
  const matches = globMatcher(globs)
  const matchesOutright = globMatcher(globs.filter((glob) => NOT_SHIPPED.test(glob)))
  return (path) => matches(path) && (!NOT_SHIPPED.test(path) || matchesOutright(path))
}

/** The change as seen from some of its paths: a file renamed into them is added, and one renamed out is removed. */
export function within(files: readonly ChangedFile[], includes: PathTest): ChangedFile[] {
  return files.flatMap((file): ChangedFile[] => {
    const { path, previousPath } = file
    if (previousPath === undefined) return includes(path) ? [file] : []
    if (includes(path)) return [includes(previousPath) ? file : { path, status: 'added' }]
    return includes(previousPath) ? [{ path: previousPath, status: 'removed' }] : []
  })
}
