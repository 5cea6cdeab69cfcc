import { globProblem } from '../core/glob.js'
import { scalarAt, type YamlNode } from '../policy/formats/yaml.js'
import {
  type Checkout,
  entriesAt,
  type InitNote,
  isLabelName,
  oneDocument,
  oneOrMany,
  parseFile,
  textsAt,
} from './checkout.js'
import { stepsUsing } from './steps.js'

/** One way for a pull request to earn a label: some file matches all of `globs`. With no globs, it has no counterpart. */
interface LabelerRule {
  readonly name: string
  readonly line: number
  readonly globs?: readonly string[]
}

const USUAL_PATHS = ['.github/labeler.yml', '.github/labeler.yaml']
const OPTIONS = ['changed-files-labels-limit', 'max-files-changed']
/** Double negation and comments, which Plimsoll's globs lack, and `!(`, which the labeler takes for an exclusion. */
const READ_OTHERWISE = /^![!(]|^!?(#|$)/
const OUTER_SLASH = /^!?\.?\/|\/$/

/** Path labels from actions/labeler's config, in the form of version 4 or 5. */
export function importLabeler(checkout: Checkout, notes: InitNote[]): Map<string, string[]> {
  const labels = new Map<string, string[]>()
  for (const path of configPaths(checkout, notes)) {
    const root = parseFile(checkout, path, notes, oneDocument)
    if (root && root.kind !== 'map')
      notes.push({ path, line: root.line, text: 'not read: it is not a mapping of labels' })
    for (const [label, node] of entriesAt(root)) {
      const leave = ({ name, line }: LabelerRule): void => {
        notes.push({ path, line, text: `${label}: ${name} is not carried over` })
      }
      if (OPTIONS.includes(label) || !isLabelName(label) || labels.has(label)) {
        leave({ name: 'this entry', line: node.line })
        continue
      }
      const globs = globsFor(rulesOf(node), leave)
      for (const glob of globs.filter((one) => OUTER_SLASH.test(one))) {
        notes.push({
          path,
          line: node.line,
          text: `${label}: "${glob}" may match more now, being read as in CODEOWNERS`,
        })
      }
      if (globs.length > 0) labels.set(label, globs)
    }
  }
  return labels
}

function configPaths(checkout: Checkout, notes: InitNote[]): string[] {
  const steps = stepsUsing('actions/labeler', checkout, notes)
  const usual = USUAL_PATHS.filter((path) => checkout.paths.includes(path)).slice(0, 1)
  if (steps.length === 0) {
    // This action keeps regular expressions for issues' text under the same name.
    const [other] = stepsUsing('github/issue-labeler', checkout, notes)
    if (!other) return usual
    notes.push({ path: other.path, line: other.node.line, text: 'github/issue-labeler is not carried over' })
    return []
  }
  const paths = steps.flatMap(({ path, node }) => {
    const named = scalarAt(node, 'with', 'configuration-path')?.text.trim().replace(/^\.\//, '')
    const found = named ? checkout.paths.filter((candidate) => candidate === named) : usual
    if (found.length === 0) notes.push({ path, line: node.line, text: `${named || USUAL_PATHS[0]} is not here` })
    return found
  })
  return [...new Set(paths)]
}

/** The label's alternatives. */
function rulesOf(node: YamlNode): LabelerRule[] {
  const items = oneOrMany(node)
  const isVersion5 = items
    .flatMap((item) => entriesAt(item))
    .some(([key, value]) => !['any', 'all'].includes(key) || oneOrMany(value).some(({ kind }) => kind === 'map'))
  return isVersion5 ? version5Rules(items, node.line) : items.map(version4Rule)
}

function version4Rule(item: YamlNode): LabelerRule {
  const { line } = item
  if (item.kind === 'scalar') return { name: `"${item.text}"`, line, globs: [item.text.trim()] }
  const keys = entriesAt(item).map(([key]) => key)
  return keys.join() === 'any' ? { name: 'any', line, globs: textsAt(item, 'any') } : { name: 'all', line }
}

/** Each `any` and `all` must hold. Conditions outside them join the `any` before them, or start one. */
function version5Rules(items: readonly YamlNode[], line: number): LabelerRule[] {
  const groups: { key: string; conditions: LabelerRule[][] }[] = []
  for (const item of items) {
    if (item.kind !== 'map') return [{ name: 'a mix of the old and new forms', line }]
    for (const [key, value] of entriesAt(item)) {
      const isGroup = key === 'any' || key === 'all'
      const entries: [string, YamlNode][] = isGroup ? oneOrMany(value).flatMap((one) => entriesAt(one)) : [[key, value]]
      const conditions = entries.flatMap(conditionsOf)
      const open = isGroup ? undefined : groups.find((group) => group.key === 'any')
      if (open) open.conditions.push(...conditions)
      else groups.push({ key: isGroup ? key : 'any', conditions })
    }
  }
  const [group, second] = groups
  if (group && !second && (group.key === 'any' || group.conditions.length === 1)) return group.conditions.flat()
  return [{ name: 'a rule whose conditions must all hold', line }]
}

function conditionsOf([key, value]: [string, YamlNode]): LabelerRule[][] {
  const matches = key === 'changed-files' ? oneOrMany(value).flatMap((one) => entriesAt(one)) : []
  if (matches.length === 0) return [[{ name: key, line: value.line }]]
  return matches.map(([name, globs]) => {
    if (name === 'any-glob-to-any-file') return oneOrMany(globs).map(version4Rule)
    return [
      name === 'all-globs-to-any-file' ? { name, line: globs.line, globs: textsAt(globs) } : { name, line: globs.line },
    ]
  })
}

/** Here the last match decides, so only one rule can have exclusions, and it must come first. */
function globsFor(rules: readonly LabelerRule[], leave: (rule: LabelerRule) => void): string[] {
  let narrowed: string[] = []
  const plain: string[] = []
  for (const rule of rules) {
    const { globs = [] } = rule
    const excluded = globs.filter((glob) => glob.startsWith('!'))
    const [included = '**', another] = globs.filter((glob) => !glob.startsWith('!'))
    const isPortable = globs.length > 0 && globs.every((glob) => !globProblem(glob) && !READ_OTHERWISE.test(glob))
    if (!isPortable || another !== undefined || (excluded.length > 0 && narrowed.length > 0)) leave(rule)
    else if (excluded.length > 0) narrowed = [included, ...excluded]
    else plain.push(included)
  }
  return [...narrowed, ...plain]
}
