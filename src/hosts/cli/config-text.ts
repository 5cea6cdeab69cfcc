import { CONFIG_PATHS } from '../../config/paths.js'
import { UsageError } from '../../core/errors.js'
import type { Git } from '../../git/git.js'
import { listTree, readEntries } from '../../git/objects.js'

export interface ConfigText {
  readonly name: string
  readonly text: string
}

/** That of the first of the commits to have one. */
export async function committedConfigText(git: Git, commits: readonly string[]): Promise<ConfigText | undefined> {
  for (const commit of commits) {
    const tree = await listTree(git, commit, CONFIG_PATHS)
    const path = CONFIG_PATHS.find((candidate) => tree.has(candidate))
    if (path === undefined) continue
    // Named as `git show` takes it, since the file in the work tree may differ.
    const name = `${commit.slice(0, 12)}:${path}`
    const [text] = await readEntries(git, [tree.get(path)])
    if (typeof text === 'string') return { name, text }
    throw new UsageError(`cannot read ${name}: ${text?.unreadable ?? 'it is not a file'}`)
  }
  return undefined
}
