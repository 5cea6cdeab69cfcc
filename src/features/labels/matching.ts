import type { Config } from '../../config/schema.js'
import { globMatcher } from '../../core/glob.js'
import type { PullChanges } from '../../core/repository.js'

/** `feat: …`, `feat(cli): …` or `feat!: …`, after any tags such as `[release-1.2]`. */
const TITLE_TYPE = /^\s*(?:\[[^\]]*\]\s*)*([^\s:([!]+)\s*(?:\([^)]*\))?!?\s*:/

export function titleLabels(title: string, titles: Config['labels']['titles']): string[] {
  const type = TITLE_TYPE.exec(title)?.[1]?.toLowerCase()
  return Object.entries(titles)
    .filter(([, words]) => words.some((word) => word.toLowerCase().replace(/:$/, '') === type))
    .map(([label]) => label)
}

/** A file that was renamed counts in both places. */
export function pathLabels(files: PullChanges['files'], paths: Config['labels']['paths']): string[] {
  const changed = files.flatMap(({ path, previousPath }) => (previousPath ? [path, previousPath] : [path]))
  return Object.entries(paths)
    .filter(([, globs]) => changed.some(globMatcher(globs)))
    .map(([label]) => label)
}
