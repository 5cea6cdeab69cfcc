import { createReadStream } from 'node:fs'
import { text } from 'node:stream/consumers'
import { type ConfigResult, MAX_CONFIG_BYTES } from '../../config/parse.js'
import { formatProblem } from '../../config/problems.js'
import { type Config, DEFAULT_CONFIG } from '../../config/schema.js'
import { messageOf, UsageError } from '../../core/errors.js'
import { parseConfig } from '../../engine/config.js'
import type { Git } from '../../git/git.js'
import { committedConfigText } from './config-text.js'
import { InvalidConfigError } from './terminal.js'

export const NOTHING_CHECKED = 'error: the config is not valid, so nothing was checked'

export async function readConfigFile(file: string): Promise<ConfigResult> {
  // A little past the limit is enough to refuse a file, however large it is.
  const content = await text(createReadStream(file, { end: 2 * MAX_CONFIG_BYTES })).catch((error: unknown) => {
    throw new UsageError(`cannot read ${file}: ${messageOf(error)}`)
  })
  return parseConfig(file, content)
}

/** That of the first of the commits to have one. */
export async function committedConfig(git: Git, commits: readonly string[]): Promise<ConfigResult> {
  const found = await committedConfigText(git, commits)
  return found ? parseConfig(found.name, found.text) : { isValid: true, config: DEFAULT_CONFIG }
}

export function validConfig(result: ConfigResult, ...closingLines: string[]): Config {
  if (result.isValid) return result.config
  throw new InvalidConfigError([...result.problems.map(formatProblem), ...closingLines].join('\n'))
}
