import { expect, test } from 'vitest'
import { checkCompatibility } from '../../../src/policy/index.js'
import { changeOf, reportOn } from '../../support/change.js'

const manifest = (apiVersion: string, kind: string, name = 'app') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n`
const OLD = manifest('batch/v1beta1', 'CronJob')
const NEW = manifest('batch/v1', 'CronJob')
const RANGE = { kubernetes: { oldest: '1.28', newest: '1.30' } }
const TEMPLATE = 'charts/app/templates/job.yaml'
const FLOW = 'flowcontrol.apiserver.k8s.io'

test.each([
  ['batch/v1beta1', 'CronJob', '1.21', '1.25', 'breaking'],
  ['batch/v1beta1', 'CronJob', '1.21', '1.24', 'notice'],
  ['batch/v1beta1', 'CronJob', '1.20', '1.24', undefined],
  ['batch/v1', 'CronJob', '1.20', '1.24', 'breaking'],
  ['batch/v1', 'CronJob', '1.21', '1.24', undefined],
  ['batch/v1', 'Job', '1.10', '1.24', undefined],
  ['policy/v1beta1', 'PodSecurityPolicy', '1.20', '1.24', undefined],
  ['extensions/v1beta1', 'Ingress', '1.14', '1.18', undefined],
  [`${FLOW}/v1beta1`, 'FlowSchema', '1.23', '1.25', 'notice'],
  ['example.org/v1beta1', 'CronJob', '1.28', '1.30', undefined],
  ['batch/v1beta1', 'CronJob', '1.25', undefined, 'breaking'],
  ['batch/v1beta1', 'CronJob', '1.19', undefined, 'notice'],
  ['batch/v1', 'CronJob', '1.19', undefined, 'breaking'],
  ['batch/v1beta1', 'CronJob', undefined, '1.25', 'breaking'],
  ['batch/v1beta1', 'CronJob', undefined, undefined, 'notice'],
  ['policy/v1beta1', 'PodSecurityPolicy', undefined, undefined, 'notice'],
  ['batch/v1', 'CronJob', undefined, undefined, undefined],
  ['batch/v2alpha1', 'CronJob', '1.19', '1.21', 'breaking'],
  ['batch/v2alpha1', 'CronJob', '1.19', '1.20', undefined],
  ['settings.k8s.io/v1alpha1', 'PodPreset', undefined, undefined, 'notice'],
  ['rbac.authorization.k8s.io/v1alpha1', 'Role', '1.20', '1.22', 'notice'],
  ['resource.k8s.io/v1alpha3', 'DeviceClass', '1.33', '1.34', 'breaking'],
  ['resource.k8s.io/v1alpha3', 'DeviceTaintRule', '1.33', '1.34', undefined],
  ['kubeadm.k8s.io/v1beta2', 'ClusterConfiguration', '1.26', '1.27', 'breaking'],
  ['kubeadm.k8s.io/v1beta2', 'InitConfiguration', '1.22', '1.26', 'notice'],
  ['kubeadm.k8s.io/v1beta3', 'JoinConfiguration', '1.28', '1.36', undefined],
  ['kubeadm.k8s.io/v1beta3', 'JoinConfiguration', '1.36', '1.37', 'breaking'],
  ['kubeadm.k8s.io/v1beta4', 'ClusterConfiguration', '1.30', '1.32', 'breaking'],
  ['kubeadm.k8s.io/v1beta4', 'UpgradeConfiguration', '1.31', undefined, undefined],
])('%s %s on %s to %s is %s', async (apiVersion, kind, oldest, newest, severity) => {
  const { findings } = await reportOn({}, { 'a.yaml': manifest(apiVersion, kind) }, { kubernetes: { oldest, newest } })
  expect(findings.map((finding) => finding.severity)).toEqual(severity ? [severity] : [])
})

const HAS = '.Capabilities.APIVersions.Has "batch/v1beta1"'
const REST = 'kind: CronJob\nmetadata:\n  name: app\n'

test.each([
  ['a later document', `---\n---\n${manifest('v1', 'Secret')}---\n${OLD}`, [8]],
  ['quotes, comments, a BOM and CRLF', '\uFEFFkind: CronJob\r\napiVersion: "batch/v1beta1" # old\r\n', [2]],
  ['JSON', '{\n\t"kind": "CronJob",\n\t"apiVersion": "batch/v1beta1"\n}', [3]],
  ['a list', 'apiVersion: v1\nkind: List\nitems:\n- { apiVersion: batch/v1beta1, kind: CronJob }', [4]],
  ['a reference', `${manifest('v1', 'Pod')}ref:\n  apiVersion: batch/v1beta1\n  kind: CronJob\n`, []],
  [
    'a reference in a template',
    `{{ include "top" . }}\n  ref:\n    apiVersion: batch/v1beta1\n    kind: CronJob\nspec:\n`,
    [],
  ],
  ['a comment', OLD.replace(/^/gm, '# '), []],
  [
    'a condition that breaks the YAML',
    `${OLD}spec:\n  {{- if .Values.a }}\n  b: {{ .b }}\n  {{- else }}\n  - c\n  {{- end }}\n`,
    [1],
  ],
  ['a templated name', manifest('batch/v1beta1', 'CronJob', '{{ include "name" . }}-job'), [1]],
  ['a guard on a value', `{{- if .Values.job }}\n${OLD}{{- end }}`, [2]],
  [
    'an indented template with quotes',
    `{{ if .a }}\r\n  apiVersion: 'batch/v1beta1' # old\r\n  kind: CronJob\r\n{{ end }}`,
    [2],
  ],
  ['one of two kinds', `{{ if .Values.a }}\n${manifest('batch/v1', 'Job')}{{ else }}\n${OLD}{{ end }}`, [7]],
  [
    'a guard on the cluster',
    `{{- if and .Values.job (${HAS}) }}\n{{- range .jobs }}\n---\n${OLD}{{- end }}{{- end }}`,
    [],
  ],
  ['a guard in a comment', `# {{ if ${HAS} }}\n${OLD}# {{ end }}`, []],
  ['the other arm of such a guard', `{{- if not (${HAS}) }}\n{{- else }}\n${OLD}{{- end }}`, []],
  ['a guard through a variable', `{{- $old := ${HAS} }}\n{{- if $old }}\n${OLD}{{- end }}`, []],
  ['a guard through a helper', `{{- if eq (include "old" .) "true" }}\n${OLD}{{- end }}`, []],
  ['a refusal to install', `{{- if not (${HAS}) }}\n{{ fail "too new" }}\n{{- end }}\n${OLD}`, []],
  ['a guard that has ended', `{{- if ${HAS} }}\n{{- end }}\n${OLD}`, [3]],
  ['a guard on one field', `${OLD}{{- if ${HAS} }}\nspec: {}\n{{- end }}`, [1]],
  [
    'a choice by arms',
    `{{ if .Values.a }}\napiVersion: batch/v1\n{{ else }}\napiVersion: batch/v1beta1\n{{ end }}\n${REST}`,
    [],
  ],
  ['a ternary', `apiVersion: {{ ternary "batch/v1beta1" "batch/v1" .Values.a }}\n${REST}`, []],
  ['a choice within the line', `apiVersion: batch/v1beta1{{ if .a }}x{{ end }}\n${REST}`, []],
  ['a definition', `{{- define "job" }}\n${OLD}{{- end }}`, []],
  ['unrelated text that does not parse', 'apiVersion: apps/v1\nkind: Deployment\n: [ {', []],
])('reads %s', async (_, text, lines) => {
  const { findings, skipped } = await reportOn({}, { [TEMPLATE]: text }, RANGE)
  expect([findings.map(({ line }) => line), skipped]).toEqual([lines, []])
})

test.each([
  ['broken YAML', `${OLD}spec: [`],
  ['Jinja', `{% if old %}\n${OLD}a: {{ a }}\n{% endif %}\n`],
  ['endless actions', OLD + '{{ if .a }}b{{ end }}'.repeat(100_001)],
  ['endless alternatives', `{{ if .a }}\n${OLD.repeat(51)}`],
])('%s that names a removed API is never reported as clean', async (_, text) => {
  expect((await reportOn({}, { 'a.yaml': text }, RANGE)).skipped).toMatchObject([{ path: 'a.yaml' }])
})

const named = (name: string) => manifest('batch/v1beta1', 'CronJob', name)

test.each([
  ['the base had it', { 'a.yaml': OLD }, { 'a.yaml': `${OLD}---\n${named('b')}` }, 0],
  ['it replaces a newer version', { 'a.yaml': NEW }, { 'a.yaml': OLD }, 1],
  ['its guard is dropped', { 'a.yaml': `{{ if ${HAS} }}\n${OLD}{{ end }}` }, { 'a.yaml': OLD }, 1],
  ['it is split from a bundle', { 'a.yaml': `${OLD}---\n${named('b')}` }, { 'a.yaml': OLD, 'b.yaml': named('b') }, 0],
  ['it becomes a template', { 'a.yaml': OLD }, { [TEMPLATE]: named('{{ .Release.Name }}') }, 0],
  ['its name becomes a quoted action', { 'a.yaml': OLD }, { [TEMPLATE]: named('"{{ .Release.Name }}"') }, 0],
  ['another object goes', { 'a.yaml': OLD }, { 'b.yaml': named('b') }, 1],
  ['it has a generated copy', {}, { 'a.yaml': OLD, 'b.yaml': OLD }, 1],
  ['two objects adopt it', {}, { 'a.yaml': OLD, 'b.yaml': named('b') }, 2],
  ['it is a fixture', {}, { 'testdata/a.yaml': OLD }, 0],
])('when %s', async (_, base, head, amount) => {
  expect((await reportOn(base, head, RANGE)).findings).toHaveLength(amount)
})

test('a rename alone makes no finding, and an id survives a move', async () => {
  const renamed = changeOf({ 'a.yaml': OLD }, { 'b.yaml': named('b') }, { 'b.yaml': 'a.yaml' })
  expect((await checkCompatibility(renamed, RANGE)).findings).toEqual([])
  const [here, there] = await Promise.all(
    [{ 'a.yaml': OLD }, { 'b.yaml': `\n${OLD}` }].map((head) => reportOn({}, head, RANGE)),
  )
  expect([there.findings[0].id, there.findings[0].line]).toEqual([here.findings[0].id, 2])
})

test.each([
  ['Chart.yaml', '>=1.19.0-0', NEW, {}, ['breaking']],
  ['Chart.template.yaml', '>= 1.19-0', NEW, {}, ['breaking']],
  ['Chart.yaml', '>=1.21.0-0', NEW, {}, []],
  ['Chart.yaml', '<1.30.0', NEW, {}, []],
  ['Chart.yaml', '>=1.19.0-0', OLD, {}, ['notice']],
  ['Chart.yaml', '>=1.25.0-0', OLD, {}, ['breaking']],
  ['Chart.yaml', '>=1.19.0-0', NEW, RANGE, []],
])(
  'an unchanged %s with %s stands in for a range that is not declared',
  async (name, range, text, settings, expected) => {
    const chart = { [`charts/app/${name}`]: `kubeVersion: "${range}"` }
    const { findings } = await reportOn(chart, { ...chart, [TEMPLATE]: text }, settings)
    expect(findings.map(({ severity }) => severity)).toEqual(expected)
  },
)

test.each(['templates/crds/a.yaml', 'crds/a.yaml'])('%s belongs to the chart at the root', async (path) => {
  const chart = { 'Chart.yaml': 'kubeVersion: ">=1.19"' }
  expect((await reportOn(chart, { ...chart, [path]: NEW })).findings).toMatchObject([{ severity: 'breaking', path }])
})

test.each([
  ['kubeadm.k8s.io/v1beta2', 'InitConfiguration', /kubeadm stops reading in.*Use `kubeadm.k8s.io\/v1beta3`/],
  ['resource.k8s.io/v1', 'ResourceClaim', /Choose or guard it/],
])('the advice on %s names a usable version, and never an alpha', async (apiVersion, kind, expected) => {
  const [{ message, advice }] = (await reportOn({}, { 'a.yaml': manifest(apiVersion, kind) }, RANGE)).findings
  expect(`${message} ${advice}`).toMatch(expected)
})

test('the messages', async () => {
  const head = { 'a.yaml': OLD, 'b.yaml': manifest(`${FLOW}/v1`, 'FlowSchema'), 'c.yaml': named('c') }
  const reports = await Promise.all(
    [RANGE, {}, { kubernetes: { oldest: '1.20', newest: '1.30' } }].map((settings) => reportOn({}, head, settings)),
  )
  expect(
    reports.flatMap(({ findings }) =>
      findings.filter(({ path }) => path !== 'c.yaml').map(({ message, advice }) => `${message} ${advice}`),
    ),
  ).toMatchSnapshot()
})
