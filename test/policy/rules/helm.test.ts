import fc from 'fast-check'
import { expect, test } from 'vitest'
import { templateValues } from '../../../src/policy/formats/template-values.js'
import { checkCompatibility } from '../../../src/policy/index.js'
import { changeOf, reportOn } from '../../support/change.js'
import { findingsFor, matching } from '../../support/findings.js'

const CHART = { 'c/Chart.yaml': 'name: ship\n' }
const chart = (values: string, template?: string, schema?: object) => ({
  ...CHART,
  'c/values.yaml': values,
  ...(template !== undefined && { 'c/templates/a.yaml': template }),
  ...(schema && { 'c/values.schema.json': JSON.stringify(schema, null, 1) }),
})
const object = (properties: object, more = {}) => ({ type: 'object', properties, ...more })
const [BOTH, ONE] = ['a:\n  b: 1\n  c: 2\n', 'a:\n  b: 1\n']
const READS = '{{ .Values.a.b }} {{ .Values.a.c }}'
const GONE = [/^breaking c\/values.yaml:2 .* removes the value `a.c`/]

test.each([
  ['reads nothing', '', GONE],
  ['reads it', '{{ $.Values.a.c }}', []],
  ['reads it in a with', '{{ with .Values.a }}{{ if .b }}{{ .c }}{{ end }}{{ end }}', []],
  ['reads another in a with', '{{ with .Values.a }}{{ .b }}{{ else }}{{ .c }}{{ end }}', GONE],
  ['reads it through a variable', '{{ $a := .Values.a | default dict }}{{ $a.c }}', []],
  ['reads it with guards', '{{ ((.Values.a).c) }}', []],
  ['indexes it', '{{ index .Values "a" "c" }}', []],
  ['digs for it', '{{ dig "a" "c" 1 .Values.AsMap }}', []],
  ['prints its map', '{{- toYaml .Values.a | nindent 2 }}', []],
  ['ranges over its map', '{{ range $k, $v := .Values.a }}{{ $v }}{{ end }}', []],
  [
    'has a helper read it',
    '{{ include "x" .Values.a }}{{ define "x" }}{{ include "y" . }}{{ end }}{{ define "y" }}{{ .c }}{{ end }}',
    [],
  ],
  [
    'has a helper read another',
    '{{ include "x" .Values.a }}{{ define "x" }}{{ .b }}{{ end }}{{ define "y" }}{{ .c }}{{ end }}',
    GONE,
  ],
  ['fails on it', '{{ if .Values.a.c }}\n{{- fail "gone" }}{{ end }}', GONE],
  ['has it in a comment', '{{/* {{ .Values.a.c }} */}}', GONE],
])('a value leaves values.yaml, and the template %s', async (_, template, expected) => {
  expect(await findingsFor(chart(BOTH, READS), chart(ONE, template))).toEqual(matching('helm-value', expected))
})

const DEPENDS = { 'c/Chart.yaml': 'name: ship\ndependencies:\n  - { name: redis, alias: a }\n' }
const CLOSED = { additionalProperties: false }

test.each([
  ['a subtree goes', chart(`z: 1\n${BOTH}`, READS), chart('z: 1', ''), [/^breaking .* value `a`\./]],
  ['a value moves', chart(BOTH, READS), chart(`${ONE}d: { c: 2 }`, '{{ .Values.d.c }}'), [/`a.c`.* seems to be `d.c`/]],
  ['a dead value goes', chart(BOTH, ''), chart(ONE, ''), [/^notice .*`a.c`/]],
  ['the schema still lists it', chart(BOTH, READS), chart(ONE, '', object({ a: object({ c: {} }) })), []],
  ["a subchart's value goes", { ...chart(BOTH, ''), ...DEPENDS }, { ...chart(ONE, ''), ...DEPENDS }, []],
  ['a subchart goes', { ...chart(`z: 1\n${BOTH}`, ''), ...DEPENDS }, chart('z: 1', ''), [/^breaking .* value `a`\./]],
  ['no templates: it goes', chart(BOTH), chart(ONE), GONE],
  ['no templates: it is commented out', chart(BOTH), chart(`${ONE}  # c: 2`), []],
  ['no templates: its map is emptied', chart(BOTH), chart('a: {}'), []],
  ['no templates: an example goes', chart('podLabels: { a: b, c: d }'), chart('podLabels: { a: b }'), []],
  ['no templates: a scalar becomes a map', chart('a: x'), chart('a: { b: x }'), [/^breaking .*`string` to `object`/]],
  ['null gets a value', chart('a:'), chart('a: [1]'), []],
  ['a placeholder is mended', chart('a: {}', '{{ toYaml .Values.a }}'), chart('a: []', '{{ toYaml .Values.a }}'), []],
  [
    'a list becomes a map',
    chart('a: []', '{{ range .Values.a }}{{ .name }}{{ end }}'),
    chart('a: {}', '{{ range $k, $v := .Values.a }}{{ $v.x }}{{ end }}'),
    [/^breaking .*`array` to `object`/],
  ],
  [
    'both types are taken',
    chart('a: x', '{{ .Values.a }}'),
    chart('a: { b: x }', '{{ if kindIs "map" .Values.a }}{{ .Values.a.b }}{{ end }}'),
    [],
  ],
  [
    'a map becomes a printed list',
    chart('a: {}', '{{ range $k, $v := .Values.a }}{{ $v }}{{ end }}'),
    chart('a: []', '{{ toYaml .Values.a }}'),
    [/^breaking .*`object` to `array`/],
  ],
  ['a default flips', chart('a: true\nb: 1'), chart('a: false\nb: 2'), [/^notice c\/values.yaml:1 .* turns `a` off/]],
  [
    'both files lose it',
    chart(BOTH, READS, object({ a: object({ b: {}, c: {} }, CLOSED) })),
    chart(ONE, '', object({ a: object({ b: {} }, CLOSED) })),
    GONE,
  ],
  [
    'both files retype it, behind a reference',
    chart('a: x', undefined, object({ a: { $ref: '#/$defs/A' } }, { $defs: { A: { type: 'string' } } })),
    chart('a: [x]', undefined, object({ a: { $ref: '#/$defs/A' } }, { $defs: { A: { type: 'array' } } })),
    [/^breaking c\/values.schema.json:\d+ .* type of `a`/],
  ],
  [
    'only the schema listed it',
    chart(ONE, READS, object({ a: object({ c: {} }) })),
    chart(ONE, '', object({ a: object({}) })),
    [/^breaking .*`a.c`/],
  ],
  [
    'one with a default is required',
    chart(ONE, '', {}),
    chart(ONE, '', { required: ['a', 'z'] }),
    [/^breaking .* requires `z`/],
  ],
  ['it is no chart', { 'values.yaml': BOTH }, { 'values.yaml': '{{ a' }, []],
])('%s', async (_, base, head, expected) => {
  expect(await findingsFor(base, head)).toEqual(matching('helm-value', expected))
})

test('a chart inside another gets notices', async () => {
  const base = { ...CHART, 'c/charts/s/Chart.yaml': 'name: s', 'c/charts/s/values.yaml': BOTH }
  expect(await findingsFor(base, { 'c/charts/s/values.yaml': ONE })).toEqual(matching('helm-value', [/^notice/]))
})

test("a deleted chart's values are not compared with a new chart's", async () => {
  const head = { 'd/Chart.yaml': 'name: other', 'd/values.yaml': ONE }
  const change = changeOf(chart(BOTH), head, { 'd/values.yaml': 'c/values.yaml' })
  expect((await checkCompatibility(change)).findings).toEqual([])
})

test('a value has one id, whatever it was and whichever file tells of it', async () => {
  const [[first], [second]] = await Promise.all([
    findingsFor(chart('a: x'), chart('a: [x]')),
    findingsFor(chart('', '', object({ a: { type: 'integer' } })), chart('', '', object({ a: { type: 'array' } }))),
  ])
  expect(first.id).toBe(second.id)
})

test('templates are read only when a value seems to be gone', async () => {
  const change = changeOf(chart(ONE, READS), chart(BOTH, READS))
  await checkCompatibility(change)
  expect(change.rounds).toHaveLength(1)
  expect(change.rounds[0].join()).not.toContain('templates')
})

test('a chart with too many templates is skipped', async () => {
  const many = Object.fromEntries(Array.from({ length: 501 }, (_, at) => [`c/templates/${at}.yaml`, '']))
  const { findings, skipped } = await reportOn({ ...many, ...chart(BOTH) }, { ...many, ...chart(ONE) })
  expect([findings, skipped]).toEqual([[], [{ path: 'c/values.yaml', reason: 'Its chart has over 500 templates.' }]])
})

test('no text before it hides a read', () => {
  const word = fc.constantFrom(
    '{{',
    '}}',
    'end',
    'else',
    'with',
    'range',
    'define',
    '.',
    '$x',
    ':=',
    '(',
    ')',
    '"',
    '.Values.z',
  )
  const property = fc.property(fc.array(word), (words) => {
    const { uses } = templateValues(`${words.join(' ')} }} {{ .Values.a.b }}`)
    expect(uses.at(-1)?.path).toEqual(['a', 'b'])
  })
  fc.assert(property, { seed: 1 })
})
