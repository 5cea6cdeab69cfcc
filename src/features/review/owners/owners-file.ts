import { shorten } from '../../../core/text.js'
import { FormatError } from '../../../policy/formats/format-error.js'
import type { YamlMap, YamlNode } from '../../../policy/formats/yaml.js'
import { field, mappingOf, namesOf, normalName, topOf, visibleLines } from './fields.js'

export const EVERY_FILE = '.*'

/** The lists that hold for the files that match a pattern. Names may be aliases. */
export interface OwnersRule {
  readonly pattern: string
  readonly line: number
  readonly approvers: readonly string[]
  readonly reviewers: readonly string[]
  readonly requiredReviewers: readonly string[]
  readonly labels: readonly string[]
}

export interface OwnersFile {
  readonly noParentOwners: boolean
  readonly rules: readonly OwnersRule[]
}

// Prow reads YAML 1.1, which has more words for true and false.
const YES = /^(true|yes|on|y)$/i
const NO = /^(false|no|off|n)$/i

/** Throws a `FormatError`. Patterns are not compiled here. */
export function parseOwners(text: string): OwnersFile {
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
export function seemsToShutOutParents(text: string): boolean {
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
