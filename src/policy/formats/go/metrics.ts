import type { Declarations } from './declarations.js'
import { type Call, callOf, fieldsOf, tailOf } from './literals.js'
import { declaredName, type GoSyntax, type Node } from './syntax.js'
import { type GoValues, isProse, parameterIn, unseen, type Value } from './values.js'

export interface GoMetric {
  readonly namespace: Value
  readonly subsystem: Value
  readonly name: Value
  readonly labels: Value
  readonly help: Value
  readonly line: number
  readonly isOpenTelemetry?: boolean
  /** The project's own function that its options are passed to, which may add to them. */
  readonly wrapper?: Callee
}

export interface Callee {
  /** The import path of its package. A method, or a function of the caller's package, has none. */
  readonly from: string | undefined
  readonly name: string
}

/** A call that defines a metric, if the function turns out to be a wrapper. */
export interface MetricCall {
  readonly callee: Callee
  readonly values: readonly Value[]
  readonly line: number
}

export type Prefixes = Partial<Pick<GoMetric, 'namespace' | 'subsystem'>>

/** What one file says about metrics. */
export interface GoMetrics {
  readonly defined: GoMetric[]
  /** Metrics that are named by a parameter, by the name of their function. */
  readonly wrappers: Map<string, GoMetric[]>
  /** The functions that take a metric's options, with what each sets in them. */
  readonly prefixes: Map<string, Prefixes>
  readonly calls: MetricCall[]
}

/** True of every file that defines a metric, and of some more. */
export const ABOUT_METRICS =
  /(Counter|Gauge|Histogram|Summary|Untyped|Metric|metrics?\.|prometheus\.)Opt(ion)?s\b|NewDesc\(|(Counter|Gauge|Histogram|Summary|Desc|Metric|FamilyGenerator)\w{0,30}\((\s*[\w.]+,){0,3}\s*"|64\w{0,20}(Counter|Gauge|Histogram)\(/i

const OPTIONS = /(Counter|Gauge|Histogram|Summary|Untyped|Metric|^metrics?\.|^prometheus\.)Opt(ion)?s$/
const LIBRARY = /prometheus\/client_golang|component-base\/metrics$|kit\/metrics\/prometheus$/
const CONSTRUCTOR = /^New(Counter|Gauge|(Timing)?Histogram|Summary|Untyped)(Vec|Func)?(From)?$/
const INSTRUMENT = /^(Int|Float)64(Observable)?((UpDown)?Counter|Gauge|Histogram)$/
const MAY_WRAP =
  /^((must)?(new|make|create|register|build|define)\w*(counter|gauge|histogram|summary|desc|metric|familyGenerator)\w*|(counter|gauge|histogram|summary)(vec)?|\w*desc)$/i

export function metricsOf(go: GoSyntax, declarations: Declarations, values: GoValues): GoMetrics {
  return new MetricReader(go, declarations, values).found
}

class MetricReader {
  readonly found: GoMetrics = { defined: [], wrappers: new Map(), prefixes: new Map(), calls: [] }

  constructor(
    private readonly go: GoSyntax,
    private readonly declarations: Declarations,
    private readonly values: GoValues,
  ) {
    if (!ABOUT_METRICS.test(go.source)) return
    const others: [Node, Call][] = []
    for (const cursor = go.root.cursor(); cursor.next(); ) {
      if (cursor.name === 'TypedLiteral') this.#options(cursor.node)
      else if (cursor.name === 'Parameter') this.#takesOptions(cursor.node)
      else if (cursor.name === 'Assignment') this.#setsPrefix(cursor.node)
      else if (cursor.name === 'CallExpr' || cursor.name === 'Conversion') {
        const call = callOf(go, cursor.node)
        if (call && !this.#defines(cursor.node, call)) others.push([cursor.node, call])
      }
    }
    for (const [node, call] of others) this.#mayWrap(node, call)
  }

  #options(node: Node): void {
    const { go, values } = this
    const type = tailOf(go, node.firstChild)
    const fields = OPTIONS.test(type) && !/^(\[|map\[)/.test(type) ? fieldsOf(go, node) : undefined
    const isPrometheus = LIBRARY.test(go.imports.get(type.replace(/\..*/, '')) ?? '')
    if (!fields?.has('Name') || !(isPrometheus || fields.has('Help'))) return

    const argument = node.parent?.name === 'UnaryExp' ? node.parent : node
    const call = callOf(go, argument.parent?.name === 'Arguments' ? argument.parent.parent : argument.parent)
    const isDirect = call !== undefined && this.#isLibrary(call) && CONSTRUCTOR.test(call.name)
    const after = call?.values.filter(({ from }) => from > node.from) ?? []
    const lists = isDirect
      ? after.slice(0, /Vec|From/.test(call.name) ? 1 : 0).map((list) => values.of(list))
      : [...after.map((each) => values.of(each)).filter((value) => typeof value !== 'string'), unseen(call?.name)]
    const own = ['ConstLabels', 'Labels', 'LabelNames'].flatMap((field) => fields.get(field) ?? [])
    this.#add({
      // Options that are kept for later may yet be given a namespace.
      namespace: call || fields.has('Namespace') ? values.of(fields.get('Namespace')) : unseen(),
      subsystem: values.of(fields.get('Subsystem')),
      name: values.of(fields.get('Name')),
      labels: { kind: 'list', parts: [...lists, ...own.map((list) => values.of(list))] },
      help: values.of(fields.get('Help')),
      line: go.line(fields.get('Name') ?? node),
      ...(call && !isDirect && { wrapper: this.#callee(call) }),
    })
  }

  #defines(node: Node, call: Call): boolean {
    const isDescription = call.name === 'NewDesc' && this.#isLibrary(call) && call.values.length >= 4
    const isOpenTelemetry = INSTRUMENT.test(call.name) && call.receiver !== ''
    if (!isDescription && !isOpenTelemetry) return false
    const [whole = '', help = '', ...labels] = call.values.slice(0, 4).map((value) => this.values.of(value))
    const [namespace = '', subsystem = '', name = ''] =
      typeof whole !== 'string' && whole.kind === 'joined' ? whole.parts : ['', '', whole]
    // An instrument's attributes are given with each measurement.
    const rest = isOpenTelemetry ? { help: '', labels: unseen(), isOpenTelemetry } : undefined
    const line = this.go.line(call.values[0] ?? node)
    this.#add({ namespace, subsystem, name, help, labels: { kind: 'list', parts: labels }, line, ...rest })
    return true
  }

  #mayWrap(node: Node, call: Call): void {
    const isOwn = this.found.wrappers.has(call.name) && !this.go.imports.has(call.receiver)
    if (!isOwn && (!MAY_WRAP.test(call.name) || LIBRARY.test(this.go.imports.get(call.receiver) ?? ''))) return
    const values = call.values.map((value) => this.values.of(value))
    if (isOwn || values.some(isMetricName) || (values.length > 1 && values.some(isProse)))
      this.found.calls.push({ callee: this.#callee(call), values, line: this.go.line(node) })
  }

  #takesOptions(parameter: Node): void {
    const owner = parameter.parent?.parent
    if (owner?.getChild('Block') && OPTIONS.test(tailOf(this.go, parameter.lastChild).replace('*', '')))
      this.found.prefixes.set(this.go.text(declaredName(owner)), {})
  }

  #setsPrefix(assignment: Node): void {
    const [target, value] = assignment.getChildren('Expr')
    const [, field] = /^\w+\.(Namespace|Subsystem)$/.exec(tailOf(this.go, target)) ?? []
    const owner = field && target?.firstChild && this.declarations.of(target.firstChild)?.parameter?.owner
    const known = owner ? this.found.prefixes.get(owner) : undefined
    if (!owner || !field || !known) return
    // One that is set under a condition is only a default.
    const isAlways = assignment.parent?.parent?.name.endsWith('Decl')
    this.found.prefixes.set(owner, { ...known, [field.toLowerCase()]: isAlways ? this.values.of(value) : unseen() })
  }

  /** A method counts, since promauto's factory is often kept in a variable. */
  #isLibrary({ receiver }: Call): boolean {
    const imported = this.go.imports.get(receiver)
    return imported === undefined ? /prom|auto|factory|^f$/i.test(receiver) : LIBRARY.test(imported)
  }

  #callee({ receiver, name }: Call): Callee {
    return { from: this.go.imports.get(receiver), name }
  }

  #add(metric: GoMetric): void {
    const { defined, wrappers } = this.found
    const owner = parameterIn(metric.name)?.owner
    if (owner && !wrappers.get(owner)?.push(metric)) wrappers.set(owner, [metric])
    defined.push(metric)
  }
}

export function isMetricName(value: Value): boolean {
  return typeof value === 'string' && /^[a-z]\w*_\w+$/.test(value)
}
