import { groupBy } from '../../../core/grouping.js'
import { addedCode, quotedIn } from './added-code.js'
import type { Sides } from './definitions.js'
import type { Metric } from './metric-pool.js'
import { deletedWithProgram } from './programs.js'
import { type GoVersions, importedDirectories, packageOf } from './sources.js'
import { maySpell, UNKNOWN } from './value-pool.js'

export interface MetricLoss {
  readonly was: Metric
  /** The new metric that has its help or its own name. */
  readonly successor: Metric | undefined
  /** Why it is only worth a notice. It continues "… no longer defined here,". */
  readonly doubt: string | undefined
}

export interface LabelLoss {
  readonly now: Metric
  readonly label: string
  readonly successor: string | undefined
  readonly isCertain: boolean
}

type Texts = readonly GoVersions<string>[]

/** Comparing every removed name with every new one would take quadratic time. */
const MAX_COMPARED = 500
/** A project that drops its own copy of one of these has most likely turned to the library that serves it. */
const STANDARD_NAME = /^(grpc_(server|client)|go|process|promhttp|workqueue|rest_client|controller_runtime)_/
const METRICS_PACKAGE = /^[\w-]+\.[\w.-]+\/(?!prometheus\/).*(metrics|prometheus)(\/v\d+)?$/

export function metricLosses({ base, head, isComplete }: Sides<Metric>, texts: Texts): MetricLoss[] {
  const [before, after] = [groupBy(base, nameOf), groupBy(head, nameOf)]
  const arrivals = [...after].flatMap(([name, copies]) =>
    copies.length > (before.get(name)?.length ?? 0) ? copies.filter(({ isCalled }) => !isCalled) : [],
  )
  const fresh = arrivals.filter(({ name }) => !before.has(name))
  const [byHelp, byOwnName] = [groupBy(fresh, ({ help }) => help), groupBy(fresh, ({ ownName }) => ownName)]
  const compared = arrivals.slice(0, MAX_COMPARED)
  const [wasSpare, isSpare] = [spareStrings(texts, 'base', base), spareStrings(texts, 'head', head)]
  const isDeleted = deletedWithProgram(texts)
  const hasNewLibrary = newLibraries(texts).length > 0
  const stillDefining = new Set(head.map(({ home }) => home.file))

  return [...before].flatMap(([name, [was]]): MetricLoss[] => {
    if (after.has(name) || !isNamed(was)) return []
    const alike = compared.filter((now) => mayBeSame(was, now))
    if (alike.some(({ ownName }) => !ownName.includes(UNKNOWN))) return []
    const [successor] = (/\w/.test(was.help) ? byHelp.get(was.help) : undefined) ?? byOwnName.get(was.ownName) ?? []
    const isMentioned = [name, was.ownName].some((text) => isSpare(text) > Math.max(0, wasSpare(text)))
    const isHandedOver = STANDARD_NAME.test(name) || (hasNewLibrary && !stillDefining.has(was.home.file))
    const doubt = [
      isDeleted(was.home.file) && 'as the whole program is deleted',
      name.includes(UNKNOWN) && 'though not all of the name can be worked out',
      (alike.length > 0 || (isMentioned && !successor)) && 'though new code may define the same name in another way',
      isHandedOver && !successor && 'though a library may take that over',
      !isComplete && 'though a skipped file may take that over',
    ].find((reason) => reason !== false)
    return [{ was, successor, doubt }]
  })
}

export function labelLosses({ base, head }: Sides<Metric>, texts: Texts): LabelLoss[] {
  const after = groupBy(head, nameOf)
  const added = new Set(quotedIn(addedCode(texts)))
  return [...groupBy(base, nameOf)].flatMap(([name, before]) => {
    const copies = after.get(name)
    if (!copies || !isNamed(before[0]) || copies.some(({ isGuessed }) => isGuessed)) return []
    const [had, has] = [labelsOf(before, 'known'), labelsOf(copies, 'known')]
    const [wasUnknown, unknown] = [labelsOf(before, 'unknown'), labelsOf(copies, 'unknown')]
    if (before.some(({ isGuessed }) => isGuessed) || [...unknown].some((list) => !wasUnknown.has(list))) return []
    const [lost, gained] = [[...had].filter((label) => !has.has(label)), [...has].filter((label) => !had.has(label))]
    return lost.map((label) => ({
      now: copies[0],
      label,
      successor: lost.length === 1 && gained.length === 1 ? gained[0] : undefined,
      // A list that was out of sight all along may have gained the label.
      isCertain: !name.includes(UNKNOWN) && !(unknown.size > 0 && added.has(label)),
    }))
  })
}

function nameOf({ name }: Metric): string {
  return name
}

function isNamed({ ownName, isCalled }: Metric): boolean {
  return !isCalled && /[a-z]/i.test(ownName)
}

function labelsOf(copies: readonly Metric[], which: 'known' | 'unknown'): Set<string> {
  return new Set(copies.flatMap(({ labels }) => labels[which]))
}

function mayBeSame(was: Metric, now: Metric): boolean {
  const isMigrated = was.isOpenTelemetry !== now.isOpenTelemetry
  const isRewrapped = was.mayHavePrefix !== now.mayHavePrefix || was.hasNamespace !== now.hasNamespace
  const spelling = ({ name }: Metric): string => (isMigrated ? name.replace(/[./-]/g, '_') : name)
  const pattern = (metric: Metric): string => {
    // OpenTelemetry's exporter adds a namespace, a unit and `_total`.
    if (isMigrated && metric.isOpenTelemetry) return `${UNKNOWN}${spelling(metric)}${UNKNOWN}`
    return isRewrapped && metric.mayHavePrefix ? `${UNKNOWN}${metric.name}` : metric.name
  }
  return maySpell(pattern(now), spelling(was)) || maySpell(pattern(was), spelling(now))
}

/** How often one side has a string, less the metrics that account for it. More at the head may be a row in a table. */
function spareStrings(texts: Texts, side: 'base' | 'head', metrics: readonly Metric[]): (text: string) => number {
  const counts = new Map<string, number>()
  const add = (text: string, amount: number): unknown => counts.set(text, (counts.get(text) ?? 0) + amount)
  for (const file of texts) for (const text of quotedIn(file[side])) add(text, 1)
  const touched = new Set(texts.map(({ path }) => path))
  for (const { ownName, home } of metrics) if (touched.has(home.file.path)) add(ownName, -1)
  return (text) => counts.get(text) ?? 0
}

/** The packages about metrics that the change starts to import, and does not show. */
function newLibraries(texts: Texts): string[] {
  const known = new Set(texts.flatMap(({ base }) => quotedIn(base)))
  const shown = new Set(texts.map(({ path }) => packageOf(path)))
  return quotedIn(addedCode(texts)).filter(
    (path) =>
      METRICS_PACKAGE.test(path) && !known.has(path) && !importedDirectories(path).some((each) => shown.has(each)),
  )
}
