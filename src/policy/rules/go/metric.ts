import { fewOrOne, type Group, groupBy } from '../../../core/grouping.js'
import { code } from '../../../core/text.js'
import { ABOUT_METRICS } from '../../formats/go/metrics.js'
import type { Change, RuleFinding } from '../../rule.js'
import { codeList } from '../../wording.js'
import { definitions, type Kind, type Sides } from './definitions.js'
import { type LabelLoss, labelLosses, type MetricLoss, metricLosses } from './metric-losses.js'
import { type Metric, metricsIn } from './metric-pool.js'
import { GoSources } from './sources.js'

export const title = 'A metric or one of its labels was removed or renamed'
export const page = 'go'

const SHOWN = 8
const METRICS: Kind<Metric> = {
  about: ABOUT_METRICS,
  mayName: (constant, path) => /subsystem|metric|prometheus/i.test(constant) || /metric|collector|exporter/.test(path),
  read: metricsIn,
}

/** Metrics that are gone, or lose a label. */
export async function check(change: Change): Promise<RuleFinding[]> {
  const sources = await GoSources.of(change)
  const sides = await definitions(sources, METRICS)
  if (!sides) return []
  const gone = groupBy(metricLosses(sides, sources.texts), ({ was, doubt }) => `${was.home.file.path} ${doubt}`)
  const relabelled = groupBy(labelLosses(sides, sources.texts), ({ now, label, successor, isCertain }) =>
    JSON.stringify([now.home.file.path, label, successor, isCertain]),
  )
  return [
    ...[...gone.values()].flatMap(fewOrOne).map((losses) => removed(losses, sides)),
    ...Array.from(relabelled.values(), (losses) => labelRemoved(losses, sides)),
  ]
}

function removed(losses: Group<MetricLoss>, sides: Sides<Metric>): RuleFinding {
  const [{ was, successor, doubt }] = losses
  const names = losses.map((loss) => loss.was.name)
  const [subject, them] =
    names.length === 1
      ? [`The metric ${code(was.name, 100)} is`, 'it']
      : [`The metrics ${codeList(names, SHOWN)} are`, 'them']
  const example = names.length === 1 ? 'it' : code(was.name, 100)
  const replacement = successor ? `, and ${code(successor.name, 100)} seems to replace ${example}` : ''
  return {
    key: ['removed', ...names.toSorted()],
    parts: names.map((name) => ['removed', name]),
    severity: doubt ? 'notice' : 'breaking',
    ...(successor?.home.file === was.home.file ? sides.place(successor, 'head') : sides.place(was, 'base')),
    message: doubt
      ? `${subject} no longer defined here, ${doubt}.`
      : `${subject} removed${replacement}. Dashboards that use ${them} go blank, and alerts stop firing.`,
    advice: doubt
      ? 'Compare the metrics that the program serves before and after this change.'
      : `Keep serving ${them} as deprecated for at least a release, or announce the change in the release notes.`,
  }
}

function labelRemoved(losses: Group<LabelLoss>, sides: Sides<Metric>): RuleFinding {
  const [{ now, label, successor, isCertain }] = losses
  const names = losses.map((loss) => loss.now.name)
  const subject = `The label ${code(label, 100)} of the ${names.length === 1 ? 'metric' : 'metrics'} ${codeList(names, SHOWN)}`
  const decision = successor ? `renamed to ${code(successor, 100)}` : 'removed'
  return {
    key: ['label', label, ...names.toSorted()],
    parts: names.map((name) => ['label', name, label]),
    severity: isCertain ? 'breaking' : 'notice',
    ...sides.place(now, 'head'),
    message: `${subject} ${isCertain ? 'is' : 'seems to be'} ${decision}. Queries that select or group by it get other results, or none.`,
    advice: 'Keep the label for at least a release, or announce the change in the release notes.',
  }
}
