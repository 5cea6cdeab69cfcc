import { type ConfigResult, parseConfigText } from '../config/parse.js'
import { BUILT_IN_COMMANDS } from './registry.js'

export function parseConfig(file: string, text: string): ConfigResult {
  return parseConfigText(
    file,
    text,
    BUILT_IN_COMMANDS.map(({ name }) => name),
  )
}
