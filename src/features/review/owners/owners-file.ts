import type { FileContent } from '../../../core/source.js'
import { shorten } from '../../../core/text.js'
import { FormatError } from '../../../policy/formats/format-error.js'
import { type YamlMap, type YamlNode } from '../../../policy/formats/yaml.js'
import {
  field,
  mappingOf,
  namesOf,
  normalName,
  type OwnersProblem,
  problemOf,
  textOf,
  topOf,
  visibleLines,
} from './fields.js'

export const OWNERS = 'OWNERS'
export const EVERY_FILE = '.*'

// Matching is linear in the path, and these bound the factor.
const MAX_FILTERS = 100
const MAX_FILTER_LENGTH = 1000
const MAX_FILTER_STEPS = 10_000

/** The lists that hold for the files that match a pattern. Names may be aliases. */
export interface OwnersRule {
  readonly pattern: string
  readonly line: number
  readonly approvers: readonly string[]
  readonly reviewers: readonly string[]
  readonly requiredReviewers: readonly string[]
  readonly labels: readonly string[]
}

interface CompiledRule extends OwnersRule {
  /** The path is relative to the OWNERS file's directory. */
  readonly matches: (path: string) => boolean
}

/** An OWNERS file as it applies. A broken one has a problem and no rules. */
export interface OwnersFile {
  readonly path: string
  readonly rules: readonly CompiledRule[]
  readonly noParentOwners: boolean
  readonly problem?: OwnersProblem
}

// Prow reads YAML 1.1, which has more words for true and false.
const YES = /^(true|yes|on|y)$/i
const NO = /^(false|no|off|n)$/i

/** Vendored packages bring their own OWNERS files, and those people have no say here. The pattern is Prow's. */
export function isOwnersFile(path: string): boolean {
  if (path !== OWNERS && !path.endsWith(`/${OWNERS}`)) return false
  const vendor = path.indexOf('vendor/')
  return vendor < 0 || !path.slice(vendor + 'vendor/'.length, -`/${OWNERS}`.length).includes('/')
}

export async function readOwnersFile(path: string, content: FileContent): Promise<OwnersFile | undefined> {
  if (content === null) return undefined
  try {
    const { rules, noParentOwners } = parseOwners(textOf(content))
    return { path, noParentOwners, rules: await compileRules(rules) }
  } catch (error) {
    const noParentOwners = typeof content === 'string' && seemsToExcludeParents(content)
    return { path, noParentOwners, rules: [], problem: problemOf(path, error) }
  }
}

/** Throws a `FormatError`. Patterns are not compiled here. */
export function parseOwners(text: string): { noParentOwners: boolean; rules: readonly OwnersRule[] } {
  const top = topOf(text)
  const noParentOwners = isOn(field(mappingOf(field(top, 'options'), 'options'), 'no_parent_owners'))
  const plain = ruleOf(EVERY_FILE, top?.line ?? 1, top)
  const lists = [plain.approvers, plain.reviewers, plain.requiredReviewers, plain.labels]
  // As in Prow, a list at the top turns the filters off.
  if (lists.some((list) => list.length > 0)) return { noParentOwners, rules: [plain] }
  const filters = mappingOf(field(top, 'filters'), 'filters')?.entries ?? []
  const rules = Array.from(filters, ([pattern, { line, value }]) =>
    ruleOf(pattern, line, mappingOf(value, `the filter "${shorten(pattern, 60)}"`)),
  )
  return { noParentOwners, rules }
}

/** For a text that does not parse. Anything but a clear "false" counts, since a wrong guess would widen rights. */
function seemsToExcludeParents(text: string): boolean {
  const settings = visibleLines(text)
    .join('\n')
    .matchAll(/no_parent_owners\W*(\w*)/gi)
  return Array.from(settings).some(([, value = '']) => !NO.test(value))
}

function isOn(node: YamlNode | undefined): boolean {
  if (!node) return false
  if (node.kind === 'scalar' && node.isPlain && (YES.test(node.text) || NO.test(node.text))) return YES.test(node.text)
  throw new FormatError('no_parent_owners must be true or false, without quotes', node.line)
}

function ruleOf(pattern: string, line: number, lists: YamlMap | undefined): OwnersRule {
  const people = (key: string): string[] => namesOf(field(lists, key), key).map(normalName)
  const labels = field(lists, 'labels')
  return {
    pattern,
    line,
    approvers: people('approvers'),
    reviewers: people('reviewers'),
    requiredReviewers: people('required_reviewers'),
    labels: (labels?.kind === 'scalar' ? [labels.text.trim()] : namesOf(labels, 'labels')).filter(Boolean),
  }
}

/** The rules of one file, ready to match. Rejects with a `FormatError`. */
async function compileRules(rules: readonly OwnersRule[]): Promise<CompiledRule[]> {
  const extra = rules[MAX_FILTERS]
  if (extra) throw new FormatError(`the file is past the limit of ${MAX_FILTERS} filters`, extra.line)
  const forEveryFile = (rule: OwnersRule): CompiledRule => ({ ...rule, matches: () => true })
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
