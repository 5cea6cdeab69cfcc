import { code } from '../../../core/text.js'
import { typeOf } from '../../formats/schema/schema.js'
import { ANY_KEY, type ValuePath } from '../../formats/template-values.js'
import { nodeAt, type YamlNode } from '../../formats/yaml.js'
import type { RuleFinding } from '../../rule.js'
import { breaksDocuments, type SchemaDifference } from '../schemas/differences.js'
import { documentFinding } from '../schemas/documents.js'
import { successorFinder, type Value, type ValueChanges } from './values.js'
import { type Evidence, type Loss, lossesIn, reshapingSeverity } from './verdicts.js'

export interface Chart {
  readonly name: string
  readonly valuesPath: string
  /** The head's `values.yaml`. */
  readonly defaults: YamlNode | undefined
  readonly atHead: (line: number) => number
  /** Undefined if nothing calls for it, or the templates were skipped. */
  readonly evidence: Evidence | undefined
}

const NEXT_MAJOR = 'or release this as a new major version of the chart, with an upgrade note.'

export function needsTemplates({ missing, reshaped }: ValueChanges, differences: readonly SchemaDifference[]): boolean {
  return missing.length + reshaped.length > 0 || differences.some(({ kind }) => kind === 'removed')
}

export function hasNews(changes: ValueChanges, differences: readonly SchemaDifference[]): boolean {
  return needsTemplates(changes, differences) || changes.flipped.length > 0 || differences.some(breaksDocuments)
}

/** One finding for a value, whether `values.yaml`, the schema or both tell of it, and none for what is under it. */
export function chartFindings(
  chart: Chart,
  changes: ValueChanges,
  differences: readonly SchemaDifference[],
): RuleFinding[] {
  const { evidence, valuesPath } = chart
  const successorOf = successorFinder(changes.added)
  const removal = (
    { value, severity }: Loss,
    path: string,
    line: number,
    harm = 'What users set there is ignored.',
  ): RuleFinding => {
    const name = value.path.join('.')
    const successor = successorOf(value.path)
    return {
      key: [chart.name, 'removed', name],
      severity,
      path,
      line,
      message: `The chart ${code(chart.name)} removes the value ${code(name)}. ${severity === 'breaking' ? harm : 'None of its own templates used it.'}`,
      advice:
        severity === 'breaking'
          ? `${successor ? `It seems to be ${code(successor)} now. ` : ''}Keep reading the old value, ${NEXT_MAJOR}`
          : 'Check that no library chart reads it.',
    }
  }
  const listed = new Map(changes.missing.map((value) => [value.path.join('.'), value]))
  const fromSchema = differences.flatMap((difference): RuleFinding[] => {
    const { kind, name, place } = difference
    const value = listed.get(name)
    const unlisted: Value = { path: name.split('.'), line: 1, node: { kind: 'list', line: 1, items: [] } }
    if (kind === 'refused') {
      const [path, line] = value ? [valuesPath, chart.atHead(value.line)] : [place.path, place.line]
      return [
        removal(
          { value: value ?? unlisted, severity: 'breaking' },
          path,
          line,
          'Helm refuses to upgrade for users who set it.',
        ),
      ]
    }
    if (kind !== 'removed') return breaksDocuments(difference) ? narrowing(chart, difference) : []
    if (!evidence || evidence.head.isEmpty || /[[*]/.test(name) || has(chart.defaults, unlisted.path)) return []
    const losses = lossesIn(unlisted, evidence).filter(({ severity }) => severity === 'breaking' && !value)
    return losses.map((loss) => removal(loss, place.path, place.line))
  })
  const fromValues = evidence
    ? [
        ...changes.missing
          .filter(({ path }) => !(evidence.head.isEmpty && isEmptied(chart.defaults, path)))
          .flatMap((value) => lossesIn(value, evidence))
          .map((loss) => removal(loss, valuesPath, chart.atHead(loss.value.line))),
        ...changes.reshaped.flatMap(([was, is]) => reshaping(chart, was, is, evidence)),
      ]
    : []
  // The schema may speak for every entry of a map, and `values.yaml` for some of them.
  const general = new Set(fromSchema.map(({ key }) => `${key[1]} ${key[2]}`))
  const isInstance = ({ key: [, aspect, name] }: RuleFinding): boolean =>
    `${name}`.split('.').some((_, at, keys) => general.has(`${aspect} ${keys.with(at, ANY_KEY).join('.')}`))
  return outermost([
    ...fromSchema,
    ...fromValues.filter((finding) => !isInstance(finding)),
    ...changes.flipped.map((value) => flip(chart, value)),
  ])
}

function outermost(findings: readonly RuleFinding[]): RuleFinding[] {
  const byKey = new Map<string, RuleFinding>()
  for (const finding of findings) {
    if (byKey.get(finding.key.join('\0'))?.severity !== 'breaking') byKey.set(finding.key.join('\0'), finding)
  }
  const replaced = [...byKey.values()].filter(
    ({ key, severity }) => severity === 'breaking' && /^(removed|type)$/.test(`${key[1]}`),
  )
  const names = new Set(replaced.map(({ key }) => key[2]))
  return [...byKey.values()].filter(({ key: [, , name] }) => {
    const above = Array.from(`${name}`.matchAll(/[.[]/g), ({ index }) => `${name}`.slice(0, index))
    return !above.some((outer) => names.has(outer))
  })
}

/** A key counts even if its value is null. */
function has(root: YamlNode | undefined, path: ValuePath): boolean {
  const parent = nodeAt(root, ...path.slice(0, -1))
  return parent?.kind === 'map' && parent.entries.has(path.at(-1) ?? '')
}

function isEmptied(root: YamlNode | undefined, path: ValuePath): boolean {
  const parent = nodeAt(root, ...path.slice(0, -1))
  return path.length > 1 && (parent?.kind !== 'map' || parent.entries.size === 0)
}

function narrowing(chart: Chart, difference: SchemaDifference): RuleFinding[] {
  const { kind, name, detail = [] } = difference
  const stated = nodeAt(chart.defaults, ...name.split('.'))
  // Helm validates the user's values merged with the defaults, and drops a key that is set to null.
  if (kind.startsWith('required') && stated) return []
  const isSpelledOut =
    kind === 'type-narrowed' && stated && detail[0]?.startsWith('any') && detail[0].includes(typeOf(stated))
  const finding = documentFinding(chart.name, `The schema of the chart ${code(chart.name)}`, difference)
  return [
    {
      ...finding,
      severity: kind === 'not-nullable' || isSpelledOut ? 'notice' : 'breaking',
      message: `${finding.message} Helm refuses to upgrade for users whose values no longer fit.`,
      advice: `Keep accepting those values, ${NEXT_MAJOR}`,
    },
  ]
}

function reshaping(chart: Chart, was: Value, is: Value, evidence: Evidence): RuleFinding[] {
  const severity = reshapingSeverity(was, is, evidence)
  if (!severity) return []
  const name = is.path.join('.')
  return [
    {
      key: [chart.name, 'type', name],
      severity,
      path: chart.valuesPath,
      line: is.line,
      message: `The chart ${code(chart.name)} changes the type of ${code(name)} from ${code(typeOf(was.node))} to ${code(typeOf(is.node))}. Values of the old type may fail to render.`,
      advice: `Take both types in the templates, ${NEXT_MAJOR}`,
    },
  ]
}

function flip(chart: Chart, { path, line, node }: Value): RuleFinding {
  const state = node.kind === 'scalar' && /^t/i.test(node.text) ? 'on' : 'off'
  return {
    key: [chart.name, 'default', path.join('.')],
    severity: 'notice',
    path: chart.valuesPath,
    line,
    message: `The chart ${code(chart.name)} turns ${code(path.join('.'))} ${state} by default. That changes on upgrade for users who never set it.`,
    advice: 'Say so in the upgrade notes.',
  }
}
