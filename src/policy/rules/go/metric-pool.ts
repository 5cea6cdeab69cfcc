import { groupBy } from '../../../core/grouping.js'
import { type Callee, type GoMetric, isMetricName, type MetricCall } from '../../formats/go/metrics.js'
import { isProse, NO_VALUES, unseen, type Value } from '../../formats/go/values.js'
import type { Definition } from './definitions.js'
import { type Home, type Items, type Place, packagesFor, UNKNOWN, type ValuePool } from './value-pool.js'

export interface Metric extends Definition {
  /** Its name without namespace and subsystem. */
  readonly ownName: string
  readonly labels: Items
  readonly help: string
  readonly isOpenTelemetry: boolean
  /** Its options go through a function that is out of sight, and may be given a prefix there. */
  readonly mayHavePrefix: boolean
  readonly hasNamespace: boolean
  /** It is made by a function that is out of sight, so nothing is known of its labels. */
  readonly isGuessed?: boolean
  /** It is a wrapper's pattern, and the calls of the wrapper stand for it. */
  readonly isCalled?: boolean
}

const MAX_PER_CALL = 20

/** The metrics of one side of a change, with those that calls of wrappers define. */
export function metricsIn(pool: ValuePool): Metric[] {
  const functions = groupBy(
    pool.homes.flatMap((home) => {
      const { wrappers, prefixes } = home.parsed.metrics
      return [...wrappers.keys(), ...prefixes.keys()].map((name) => ({ home, name }))
    }),
    ({ home, name }) => `${home.directory} ${name}`,
  )
  const homeOf = ({ from, name }: Callee, caller: Home): Home | undefined => {
    const directories = packagesFor(caller, from)
    const [found] = directories.flatMap((directory) => functions.get(`${directory} ${name}`) ?? [])
    if (!found) pool.missing.push({ name, directories })
    return found?.home
  }

  const resolve = (metric: GoMetric, place: Place, home: Home, line: number): Metric => {
    const wrapperHome = metric.wrapper && homeOf(metric.wrapper, place.home)
    const prefixes = wrapperHome?.parsed.metrics.prefixes.get(metric.wrapper?.name ?? '')
    const prefix = (part: 'namespace' | 'subsystem'): string =>
      wrapperHome && prefixes?.[part] !== undefined
        ? pool.text(prefixes[part], { home: wrapperHome })
        : pool.text(metric[part], place)
    const ownName = pool.text(metric.name, place)
    const name = [prefix('namespace'), prefix('subsystem'), ownName].filter(Boolean).join('_')
    const labels = pool.items(metric.labels, place)
    const missing = pool.missing.splice(0)
    const help = pool.text(metric.help, place)
    pool.missing.length = 0
    const mayHavePrefix = metric.wrapper !== undefined && !wrapperHome
    const { isOpenTelemetry = false } = metric
    return {
      name,
      ownName,
      labels,
      help,
      home,
      line,
      traits: labels.known,
      missing,
      isOpenTelemetry,
      mayHavePrefix,
      hasNamespace: metric.namespace !== '',
    }
  }

  const called = new Set<GoMetric>()
  const throughWrappers = pool.homes.flatMap((home) =>
    home.parsed.metrics.calls.flatMap((call) => {
      const { callee, values, line } = call
      const found = homeOf(callee, home)
      const metrics = found?.parsed.metrics.wrappers.get(callee.name)?.slice(0, MAX_PER_CALL)
      if (!found || !metrics) return [{ ...resolve(guessed(call), { home }, home, line), isGuessed: true }]
      for (const metric of metrics) called.add(metric)
      const place = { home: found, call: { owner: callee.name, values, home } }
      return metrics.map((metric) => resolve(metric, place, home, line))
    }),
  )
  const direct = pool.homes.flatMap((home) =>
    home.parsed.metrics.defined.map((metric) => ({
      ...resolve(metric, { home }, home, metric.line),
      isCalled: called.has(metric),
    })),
  )
  return [...direct, ...throughWrappers]
}

/** What a wrapper that is out of sight seems to define. Only a name that is followed by its help is believed. */
function guessed({ values, line }: MetricCall): GoMetric {
  const at = values.findIndex(isProse)
  const name = values[at - 1] ?? ''
  const given: Value = { kind: 'list', parts: values.filter((value) => !isProse(value)) }
  return {
    namespace: unseen(),
    subsystem: '',
    name: isMetricName(name) ? name : UNKNOWN,
    // The arguments stand in for the labels, so that any change to them has the wrapper read.
    labels: { kind: 'list', parts: [given, unseen()] },
    help: values[at] ?? NO_VALUES,
    line,
  }
}
