import { shorten } from '../../../core/text.js'
import { FormatError } from '../../../policy/formats/format-error.js'
import { EVERY_FILE, type OwnersRule } from './owners-file.js'

// Matching is linear in the path, and these bound the factor.
const MAX_FILTERS = 100
const MAX_FILTER_LENGTH = 1000
const MAX_FILTER_STEPS = 10_000

export interface CompiledRule extends OwnersRule {
  /** The path is relative to the OWNERS file's directory. */
  readonly matches: (path: string) => boolean
}

/** The rules of one file, ready to match. Rejects with a `FormatError`. */
export async function compileRules(rules: readonly OwnersRule[]): Promise<CompiledRule[]> {
  const extra = rules[MAX_FILTERS]
  if (extra) throw new FormatError(`the file is past the limit of ${MAX_FILTERS} filters`, extra.line)
  if (rules.every(({ pattern }) => pattern === EVERY_FILE)) return rules.map(forEveryFile)

  const { RE2JS, RE2JSException } = await import('re2js')
  let steps = 0
  return rules.map((rule) => {
    if (rule.pattern === EVERY_FILE) return forEveryFile(rule)
    const refusal = (reason: string): FormatError =>
      new FormatError(`the filter "${shorten(rule.pattern, 60)}" ${reason}`, rule.line)
    if (rule.pattern.length > MAX_FILTER_LENGTH) throw refusal(`is past the limit of ${MAX_FILTER_LENGTH} characters`)
    try {
      const expression = RE2JS.compile(rule.pattern)
      steps += expression.programSize()
      if (steps > MAX_FILTER_STEPS) throw refusal(`takes the file past the limit of ${MAX_FILTER_STEPS} compiled steps`)
      return { ...rule, matches: (path) => expression.test(path) }
    } catch (error) {
      if (!(error instanceof RE2JSException)) throw error
      const cause = shorten(error.message.replace('error parsing regexp: ', ''), 100)
      throw refusal(`is not a Go regular expression: ${cause}`)
    }
  })
}

function forEveryFile(rule: OwnersRule): CompiledRule {
  return { ...rule, matches: () => true }
}
