import { compatibilityFor } from '../../../config/compatibility.js'
import type { ConfigResult } from '../../../config/parse.js'
import { CONFIG_PATHS } from '../../../config/paths.js'
import { formatProblem } from '../../../config/problems.js'
import { DEFAULT_CONFIG } from '../../../config/schema.js'
import { UsageError } from '../../../core/errors.js'
import { parseConfig } from '../../../engine/config.js'
import type { Git } from '../../../git/git.js'
import { listTree, readEntries } from '../../../git/objects.js'
import { readConfigFile } from '../config-file.js'

interface Places {
  readonly file: string | undefined
  /** Where to look without a file, in order. The head is never one: a change must not set its own rules. */
  readonly commits: readonly string[]
  readonly branch: string | undefined
}

type Lookup = { readonly settings: ReturnType<typeof compatibilityFor> } | { readonly problems: readonly string[] }

export async function findSettings(git: Git, { file, commits, branch }: Places): Promise<Lookup> {
  const result = file === undefined ? await committedConfig(git, commits) : await readConfigFile(file)
  if (!result.isValid) return { problems: result.problems.map(formatProblem) }
  return { settings: compatibilityFor(result.config.compatibility, branch) }
}

export async function committedConfig(git: Git, commits: readonly string[]): Promise<ConfigResult> {
  for (const commit of commits) {
    const tree = await listTree(git, commit, CONFIG_PATHS)
    const path = CONFIG_PATHS.find((candidate) => tree.has(candidate))
    if (path === undefined) continue
    // Named as `git show` takes it, since the file in the work tree may differ.
    const name = `${commit.slice(0, 12)}:${path}`
    const [content] = await readEntries(git, [tree.get(path)])
    if (typeof content === 'string') return parseConfig(name, content)
    throw new UsageError(`cannot read ${name}: ${content?.unreadable ?? 'it is not a file'}`)
  }
  return { isValid: true, config: DEFAULT_CONFIG }
}
