import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { inspect } from '../../../../src/policy/check.js'
import { changeOf } from '../../../support/change.js'
import { findingsOf, verdictsOf } from '../../../support/go.js'

const PATH = 'internal/queue/metrics.go'
const IMPORTS = [
  'github.com/prometheus/client_golang/prometheus',
  'k8s.io/component-base/metrics',
  'example.org/ship/internal/stats',
  'fmt',
]
const file = (body: string) => `package queue\nimport (${IMPORTS.map((path) => `"${path}";`).join(' ')})\n${body}\n`
const counter = (options: string, labels = 'nil') =>
  `var c = prometheus.NewCounterVec(prometheus.CounterOpts{${options}}, ${labels})\n`
const named = (name: string, labels?: string) => counter(`Name: "${name}"`, labels)
const metrics = (base, head) => verdictsOf('metric', base, head)
const edit = (before: string, after: string) =>
  metrics({ [PATH]: file(before), ...OTHERS }, { [PATH]: file(after), ...OTHERS })
const OTHERS = {
  'internal/queue/names.go': 'package queue\nconst (\n\tsubsystem = "queue"\n)\nvar common = []string{"a", "b"}\n',
  'internal/stats/stats.go': `package stats
import "github.com/prometheus/client_golang/prometheus"
const Namespace = "ship"
func NewGauge(opts prometheus.GaugeOpts, labels []string) any {
	opts.Namespace = Namespace
	return prometheus.NewGaugeVec(opts, labels)
}
func NewCounter(name, help string, labels ...string) any {
	return prometheus.NewCounterVec(prometheus.CounterOpts{Namespace: Namespace, Name: name, Help: help}, labels)
}
`,
}
const NAME = 'ship_queue_jobs'
const REMOVED = `breaking: The metric ${NAME} is removed`
const AB = '[]string{"a", "b"}'

/** Each is the same metric, with the labels `a` and `b`. */
const SPELLINGS = [
  named(NAME, AB),
  counter('Namespace: "ship", Subsystem: "queue", Name: "jobs"', 'append([]string{"a"}, "b")'),
  counter('Namespace: stats.Namespace, Subsystem: subsystem, Name: "jobs"', 'common'),
  counter(
    'Name: fmt.Sprintf("%s_%s", "ship", subsystem) + "_jobs", ConstLabels: prometheus.Labels{"b": b}',
    '[]string{"a"}',
  ),
  `var c = promauto.With(registry).NewGaugeVec(prometheus.GaugeOpts{Name: "${NAME}"}, ${AB})`,
  `var c = metrics.NewHistogramVec(&metrics.HistogramOpts{Subsystem: "ship_queue", Name: "jobs"}, ${AB})`,
  `var c = prometheus.NewDesc("${NAME}", "Some jobs.", ${AB}, nil)`,
  `var c = prometheus.NewDesc(prometheus.BuildFQName("ship", "", "queue_jobs"), "Some jobs.", ${AB}, nil)`,
  `func f() {\nall := []string{"a"}\nif wide {\nall = append(all, "b")\n}\nprometheus.NewDesc("${NAME}", "", all, nil)\n}`,
  `func f() {\nd := func(name string) any {\nreturn prometheus.NewDesc("ship_queue_"+name, "", ${AB}, nil)\n}\nuse(d("jobs"))\n}`,
  `var c = stats.NewGauge(prometheus.GaugeOpts{Subsystem: "queue", Name: "jobs"}, ${AB})`,
  'var c = stats.NewCounter("queue_jobs", "Some jobs.", "a", "b")',
]

test.each(SPELLINGS)('%s defines a metric and its labels', async (spelling) => {
  expect(await edit(spelling, '')).toEqual([REMOVED])
  expect(await edit(spelling, named(NAME, '[]string{"a"}'))).toEqual([
    `breaking: The label b of the metric ${NAME} is removed`,
  ])
})

test('a metric may be spelt anew, in any file', async () => {
  const [spelling, path] = [fc.constantFrom(...SPELLINGS), fc.constantFrom(PATH, 'internal/queue/other.go')]
  const property = fc.asyncProperty(spelling, spelling, path, async (before, after, moved) => {
    const head = { [PATH]: file(''), [moved]: file(after).replaceAll('\n', '\r\n'), ...OTHERS }
    expect(await metrics({ [PATH]: file(before), ...OTHERS }, head)).toEqual([])
  })
  await fc.assert(property, { seed: 1, numRuns: 80 })
})

const NOTICE = expect.stringMatching(/^notice: /)
const INSTRUMENT = 'var c, _ = meter.Int64Counter("queue.jobs")'

test.each([
  [
    'a rename names the successor',
    counter(`Name: "${NAME}", Help: "Some jobs."`),
    counter('Name: "ship_jobs", Help: "Some jobs."'),
    [`${REMOVED}, and ship_jobs seems to replace it`],
  ],
  [
    'a label is renamed beside others that are out of sight',
    named(NAME, 'append([]string{"a"}, extra()...)'),
    named(NAME, 'append([]string{"c"}, extra()...)'),
    [`breaking: The label a of the metric ${NAME} is renamed to c`],
  ],
  [
    "a label leaves a wrapper's call",
    'var c = stats.NewCounter("queue_jobs", "Some jobs.", "a", "b")',
    'var c = stats.NewCounter("queue_jobs", "Some jobs.", "a")',
    [`breaking: The label b of the metric ${NAME} is removed`],
  ],
  ["a wrapper's last call goes", SPELLINGS[9], SPELLINGS[9].replace('d("jobs")', 'd'), [REMOVED]],
  ['labels are added and reordered', named(NAME, AB), named(NAME, '[]string{"c", "b", "a"}'), []],
  ['the labels go out of sight', named(NAME, AB), named(NAME, 'labels()'), []],
  ['the namespace goes out of sight', named(NAME), counter('Namespace: o.Prefix, Name: "jobs"'), []],
  ['an unseen wrapper may add the namespace', named(NAME), 'var c = wrap(prometheus.GaugeOpts{Name: "jobs"})', []],
  ['an unseen wrapper takes the name', named(NAME), 'var c = newGauge("queue_jobs", "Some jobs.")', []],
  ['it becomes an instrument', named(NAME), INSTRUMENT, []],
  ['an instrument goes', INSTRUMENT, '', ['breaking: The metric queue.jobs is removed']],
  ['part of the name was unknown', counter('Namespace: o.Prefix, Name: "jobs"'), '', [NOTICE]],
  ['all of the name was unknown', counter('Name: row.name'), '', []],
  ['it becomes a row of a table', named(NAME), `var rows = []row{{"${NAME}"}}`, [NOTICE]],
  ['a library serves that name', named('workqueue_depth'), '', [NOTICE]],
  ['a new library may serve it', named(NAME), 'import "example.org/kit/queuemetrics"', [NOTICE]],
  ['other options go', 'var o = report.SummaryOptions{Name: "jobs"}', '', []],
  ['a comment goes', `// ${named(NAME)}`, '', []],
  ['constants are circular', `const a = b + b\nconst b = a + a\n${counter('Name: a')}`, '', []],
])('%s', async (_, before, after, expected) => {
  expect(await edit(before, after)).toEqual(expected)
})

test('a twin in an untouched file keeps the name', async () => {
  const twin = { 'internal/queue/metrics_linux.go': file(named(NAME)) }
  expect(await metrics({ [PATH]: file(named(NAME)), ...twin }, twin)).toEqual([])
})

test("a constant's new value is reported where it changes", async () => {
  const tree = (value) => ({
    [PATH]: file(counter('Subsystem: subsystem, Name: "jobs"')),
    'internal/queue/names.go': `package queue\nconst subsystem = "${value}"\n`,
  })
  expect(await findingsOf(tree('queue'), tree('line'))).toEqual(['breaking internal/queue/names.go:2'])
})

test('a new metric, label or help costs no further read', async () => {
  const before = counter('Namespace: stats.Namespace, Name: "jobs", Help: "A."', AB)
  const after = before.replace('A.', 'B.').replace('"b"', '"b", "c"') + counter('Subsystem: subsystem, Name: "new"')
  const source = changeOf({ [PATH]: file(before), ...OTHERS }, { [PATH]: file(after), ...OTHERS })
  const list = vi.spyOn(source, 'list')
  const { findings } = await inspect(source, { rules: { api: 'off' } })
  expect([findings, source.rounds.length, list.mock.calls]).toEqual([[], 1, []])
})

test('many removals share a finding, with a part for each', async () => {
  const names = ['a_x', 'b_x', 'c_x', 'd_x']
  const source = changeOf({ [PATH]: file(names.map((name) => named(name)).join('')) }, { [PATH]: file('') })
  const { parts } = await inspect(source, {})
  expect([...parts.values()]).toEqual([names.map((name) => JSON.stringify(['metric', PATH, 'removed', name]))])
})
