import { createReadStream } from 'node:fs'
import { text } from 'node:stream/consumers'
import { extendsIn, MAX_CONFIG_BYTES } from '../../config/extends.js'
import { type ConfigResult, configText } from '../../config/parse.js'
import { formatProblem } from '../../config/problems.js'
import { type Config, DEFAULT_CONFIG } from '../../config/schema.js'
import { messageOf, UsageError } from '../../core/errors.js'
import type { ConfigChain } from '../../core/repository.js'
import { parseChain } from '../../engine/config.js'
import type { Git } from '../../git/git.js'
import type { Environment } from '../shared/environment.js'
import type { ConfigOrigin } from './config-parents.js'
import { committedConfigText } from './config-text.js'
import { InvalidConfigError } from './terminal.js'

export const NOTHING_CHECKED = 'error: the config is not valid, so nothing was checked'

/** The file with its parents. GitHub's client is loaded only for a config that has one. */
export async function withParents(name: string, content: string, origin: ConfigOrigin): Promise<ConfigChain> {
  const file = configText(name, content)
  return extendsIn(file) ? (await import('./config-parents.js')).fetchLocalChain(file, origin) : { files: [file] }
}

export async function readConfigFile(file: string, origin: ConfigOrigin): Promise<ConfigResult> {
  return parseChain(await readConfigChain(file, origin))
}

export async function readConfigChain(file: string, origin: ConfigOrigin): Promise<ConfigChain> {
  // A little past the limit is enough to refuse a file, however large it is.
  const content = await text(createReadStream(file, { end: 2 * MAX_CONFIG_BYTES })).catch((error: unknown) => {
    throw new UsageError(`cannot read ${file}: ${messageOf(error)}`)
  })
  return withParents(file, content, origin)
}

/** That of the first of the commits to have one. */
export async function committedConfig(git: Git, commits: readonly string[], env: Environment): Promise<ConfigResult> {
  const found = await committedConfigText(git, commits)
  if (!found) return { isValid: true, config: DEFAULT_CONFIG }
  return parseChain(await withParents(found.name, found.text, { env, clone: git }))
}

export function validConfig(result: ConfigResult, ...closingLines: string[]): Config {
  if (result.isValid) return result.config
  throw new InvalidConfigError([...result.problems.map(formatProblem), ...closingLines].join('\n'))
}
