import { type ConfigResult, parseConfigText } from '../config/parse.js'

export function parseConfig(file: string, text: string): ConfigResult {
  return parseConfigText(file, text, [])
}
