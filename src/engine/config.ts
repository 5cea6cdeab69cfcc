import { withoutWording } from '../config/confidential.js'
import { type ConfigResult, parseConfigChain, parseConfigText, unreadableConfig } from '../config/parse.js'
import { CONFIG_PATHS } from '../config/paths.js'
import { DEFAULT_CONFIG } from '../config/schema.js'
import { GitHubError } from '../core/errors.js'
import type { ConfigChain, ConfigFile, Reader } from '../core/repository.js'
import { BUILT_IN_COMMANDS } from '../features/registry.js'

/** A result lives as long as the reader's cache holds its file. */
const parsed = new WeakMap<ConfigFile, LoadedConfig>()

/** With the version of the files that it was read from. */
export type LoadedConfig = ConfigResult & { readonly version?: string }

/** The repository's config. Rejects when GitHub does not say whether there is one. */
export async function loadConfig(reader: Reader): Promise<LoadedConfig> {
  return configIn(await reader.configFile())
}

export function configIn(file: ConfigFile | undefined): LoadedConfig {
  if (!file) return { isValid: true, config: DEFAULT_CONFIG }
  const result = parsed.get(file) ?? { ...parse(file), version: file.version }
  parsed.set(file, result)
  return result
}

function parse(file: ConfigFile): ConfigResult {
  const result = parseChain(file)
  if (!file.isConfidential) return result
  if (result.isValid) return { isValid: true, config: withoutWording(result.config) }
  const why = 'the file is invalid. It is private, so run "plimsoll config check" in its repository to see why'
  // There it may well pass, since a private repository can extend another.
  const hint = file.broken ? '. If it passes there, it extends a config that this repository may not' : ''
  return unreadableConfig(file.name, why + hint)
}

export function parseChain(chain: ConfigChain): ConfigResult {
  return parseConfigChain(chain, BUILT_IN_COMMANDS)
}

/** For a run, in which a config that cannot be read is as good as an invalid one. */
export async function configOrProblems(reader: Reader): Promise<LoadedConfig> {
  return loadConfig(reader).catch((error: unknown) => {
    if (!(error instanceof GitHubError)) throw error
    return unreadableConfig(CONFIG_PATHS[0], `the file could not be read: ${error.message}`)
  })
}

export function parseConfig(file: string, text: string): ConfigResult {
  return parseConfigText(file, text, BUILT_IN_COMMANDS)
}
