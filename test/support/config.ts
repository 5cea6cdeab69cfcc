import { formatProblem } from '../../src/config/problems.js'
import { parseConfig } from '../../src/engine/config.js'

export function validConfig(text: string) {
  const result = parseConfig('plimsoll.yml', text)
  if (!result.isValid) throw new Error(result.problems.map(formatProblem).join('\n'))
  return result.config
}

export function problemsOf(text: string) {
  const result = parseConfig('plimsoll.yml', text)
  return result.isValid ? [] : result.problems.map(formatProblem)
}
