import { dump, load } from 'js-yaml'
import { describe, expect, test } from 'vitest'
import { checkCompatibility } from '../../../../src/policy/index.js'
import { changeOf, reportOn } from '../../../support/change.js'
import { crdFile, outcomeOf } from '../../../support/schemas.js'

const PATH = 'crds/widgets.yaml'
const judge = (base: string, head: string) => outcomeOf({ [PATH]: base }, { [PATH]: head })
const [TEXT, KEEP] = ['type: string', 'x-kubernetes-preserve-unknown-fields: true']
const fields = (...names: string[]) => `properties: { ${names.map((name) => `${name}: { ${TEXT} }`).join(', ')} }`
const cel = (rule: string, message = 'no') => `x-kubernetes-validations: [{ rule: ${rule}, message: ${message} }]`
const [A, AB] = [crdFile(fields('a')), crdFile(fields('a', 'b'))]
const REMOVES_B = 'breaking: removes spec.b in v1'
const GONE = 'breaking: is removed'

test.each<[string, string, ...string[]]>([
  [fields('a', 'b'), fields('a'), 'breaking: removes spec.b'],
  [fields('a'), fields('b'), 'breaking: removes spec.a', 'notice: adds spec.b'],
  [fields('description', 'type'), fields('type'), 'breaking: removes spec.description'],
  [`items: { ${fields('a', 'b')} }`, `items: { ${fields('a')} }`, 'breaking: removes spec[].b'],
  [`type: object, additionalProperties: { ${TEXT} }`, 'type: object', 'breaking: removes spec.*'],
  [`${TEXT}, maxLength: 3`, 'type: integer', 'breaking: changes the type of spec (string → integer)'],
  ['type: integer', 'type: number', 'breaking: changes the type of spec (integer → number)'],
  [fields('a'), `${fields('a')}, required: [a]`, 'breaking: now requires spec.a'],
  [fields('a'), `${fields('a', 'b')}, required: [b]`, 'breaking: now requires spec.b'],
  ['enum: [s, m]', 'enum: [s]', 'breaking: narrows the enum of spec (dropping m)'],
  [TEXT, `${TEXT}, enum: [s]`, 'breaking: puts an enum on spec (s)'],
  ['', 'maxItems: 8', 'breaking: tightens the bounds of spec (none → maxItems 8)'],
  ['minimum: 9', 'minimum: 10', 'breaking: tightens the bounds of spec (minimum 9 → minimum 10)'],
  [
    'maximum: 1',
    'maximum: 1, exclusiveMaximum: true',
    'breaking: tightens the bounds of spec (maximum 1 → exclusiveMaximum 1)',
  ],
  ['multipleOf: 2', 'multipleOf: 4', 'breaking: tightens the bounds of spec (multipleOf 2 → 4)'],
  ['format: int64', 'format: int32', 'breaking: tightens the bounds of spec (int64 → int32)'],
  ['nullable: true', '', 'breaking: no longer allows null in spec'],
  [KEEP, '', 'breaking: no longer allows unknown fields in spec'],
  ['', 'pattern: ^a', 'breaking: puts a pattern on spec (^a)'],
  ['', cel('a'), 'breaking: puts a first CEL rule on spec (a)'],

  [fields('a'), fields('a', 'b', 'c'), 'notice: adds spec.b and spec.c'],
  ['type: object', `properties: { a: { ${fields('b')}, required: [b] } }`, 'notice: adds spec.a'],
  ['enum: [s]', 'enum: [s, m]', 'notice: widens the enum of spec (adding m)'],
  ['enum: [s]', '', 'notice: drops the enum of spec'],
  ['maxLength: 9', 'maxLength: 10', 'notice: loosens the bounds of spec (maxLength 9 → maxLength 10)'],
  [`${fields('a')}, required: [a]`, fields('a'), 'notice: no longer requires spec.a'],
  ['default: 1', 'default: 2', 'notice: changes the default of spec (1 → 2)'],
  ['', 'x-kubernetes-list-type: set', 'notice: changes the list or map type of spec (atomic → set)'],
  [
    'properties: { a: { default: 1 } }',
    'properties: { a: { default: 1 } }, required: [a]',
    'notice: now requires, with a default, spec.a',
  ],
  ['enum: [s]', 'pattern: s, minLength: 1', 'notice: puts bounds or a pattern in place of the enum of spec'],
  ['pattern: a', 'pattern: b', 'notice: edits or drops the pattern of spec (b)'],
  ['pattern: a', '', 'notice: edits or drops the pattern of spec'],
  ['', 'nullable: true', 'notice: allows null in spec'],
  ['', 'oneOf: [{ required: [a] }, { required: [b] }]', 'notice: changes the validation rules of spec (oneOf)'],
  [cel('a'), cel('b'), 'notice: changes the validation rules of spec (b)'],
  [
    TEXT,
    'x-kubernetes-int-or-string: true, anyOf: [{ type: integer }, { type: string }]',
    'notice: widens the type of spec (string → integer|string)',
  ],
  [fields('a'), `type: object, ${KEEP}`, 'notice: allows unknown fields in spec', 'notice: stops describing spec.a'],

  [`${TEXT}, description: a`, `description: b, ${TEXT}`],
  [`${fields('a', 'b')}, required: [a, b]`, `${fields('b', 'a')}, required: [b, a], type: object`],
  ['enum: [a, "b"], default: { x: 1, y: 2 }', 'enum: [b, a], default: { y: 2, x: 1.0 }'],
  ['', 'minLength: 0, nullable: false, x-kubernetes-list-type: atomic'],
  ['type: integer, minimum: 1', 'type: integer, minimum: 0, exclusiveMinimum: true'],
  [cel('a', 'old'), cel('a', 'new')],
])('{ %s } to { %s }', async (base, head, ...expected) => {
  expect(await judge(crdFile(base), crdFile(head))).toEqual(expected.map((clause) => `${clause} in v1`))
})

const breaks = async (base: string, head: string) =>
  (await judge(base, head)).some((each) => each.startsWith('breaking'))

test.each([
  [fields('a'), `${fields('a', 'b')}, maxProperties: 1`, false],
  [fields('a'), `properties: { a: { ${TEXT} }, b: { default: 1 } }, maxProperties: 1`, true],
  ...(
    [
      [fields('a', 'b'), 'maxProperties: 2', false],
      [fields('a', 'b'), 'maxProperties: 1', true],
      [`${fields('a')}, ${KEEP}`, 'maxProperties: 9', true],
      [`type: object, additionalProperties: { ${TEXT} }`, 'maxProperties: 9', true],
      [`${fields('a')}, x-kubernetes-embedded-resource: true`, 'maxProperties: 1', true],
      [`${fields('a')}, required: [a]`, 'minProperties: 1', false],
      [fields('a'), 'minProperties: 1', true],
      ['enum: [ab, abc]', 'minLength: 2, maxLength: 3', false],
      ['enum: [ab, abc]', 'maxLength: 2', true],
      ['enum: [ab, abc]', 'minLength: 3', true],
      ['pattern: "^[a-z]{1,63}$"', 'minLength: 1, maxLength: 63', false],
      ['pattern: "^[a-z]{1,63}"', 'maxLength: 63', true],
      ['format: uuid', 'maxLength: 36', false],
      ['enum: [1, 5]', 'minimum: 1, maximum: 5', false],
      ['enum: [1, 5]', 'maximum: 5, exclusiveMaximum: true', true],
      ['type: integer, format: int32', 'minimum: -2147483648, maximum: 2147483647', false],
      ['type: integer, format: int64', 'maximum: 2147483647', true],
      ['type: integer', 'maxLength: 3, multipleOf: 1', false],
      ['x-kubernetes-list-type: set, items: { enum: [a, b] }', 'maxItems: 2', false],
      ['items: { enum: [a, b] }', 'maxItems: 2', true],
    ] as const
  ).map(([base, bound, expected]) => [base, `${base}, ${bound}`, expected] as const),
  ['minimum: 0, maximum: 9, format: int64', 'minimum: 0, maximum: 9, format: int32', false],
  ['maximum: 9, format: int64', 'maximum: 9, format: int32', true],
])('a bound breaks only if a value could exceed it: { %s } to { %s }', async (base, head, expected) => {
  expect(await breaks(crdFile(base), crdFile(head))).toBe(expected)
})

test('in a CRD that keeps unknown fields, any object can exceed a bound', async () => {
  const keeping = (spec: string) => crdFile(spec).replace('  scope:', '  preserveUnknownFields: true\n  scope:')
  expect(await breaks(keeping(fields('a')), keeping(`${fields('a')}, maxProperties: 1`))).toBe(true)
})

test.each([
  ['self == oldSelf', true],
  ['has(self.a)', true],
  ['self.a == ".b"', true],
  ['has(self.b) && has(self.a)', true],
  ['self.list.all(x, has(x.b))', false],
  ['self.list.all(x, has(x.a))', true],
  ['has(self.c)', true],
  ['self.list.all(x, has(x.c))', false],
  ['!has(self.b) || has(self.a) && self.a != "x"', false],
  ['[has(self.a), has(self.b)].exists_one(x, x)', false],
  ['self.?x__dash__y.hasValue()', false],
  ['!("b" in self)', false],
])('a first CEL rule beside new fields breaks only if it is about the old ones: %s', async (rule, expected) => {
  const spec = (own: string[], inner: string[]) =>
    fields(...own).replace(/ }$/, `, list: { items: { ${fields(...inner)} } } }`)
  const head = `${spec(['a', 'b', 'c', 'x-y'], ['a', 'b', 'c'])}, ${cel(`'${rule}'`)}`
  expect(await breaks(crdFile(spec(['a', 'c'], ['a'])), crdFile(head))).toBe(expected)
})

describe('versions and the whole CRD', () => {
  const withV2 = (text: string, rest = '') => `${text}    - { name: v2${rest} }\n`
  const offering = (subresources: string) => `${A}      subresources: { ${subresources} }
`
  const unserved = (text: string) => text.replace('served: true', 'served: false')
  const beta = (spec: string, rest = '') =>
    `${A.slice(0, A.indexOf('  versions:')).replace('io/v1', 'io/v1beta1')}  version: v1\n${rest}  validation: { openAPIV3Schema: { properties: { spec: { ${spec} } } } }\n`

  test.each<[string, string, string, ...string[]]>([
    ['a version, served by default, goes', withV2(A), A, 'breaking: no longer offers v2'],
    ['a version is no longer served', A, unserved(A), 'breaking: no longer offers v1'],
    ['the scope changes', A, A.replace('Namespaced', 'Cluster'), 'breaking: changes scope (Namespaced → Cluster)'],
    [
      'an alpha version narrows',
      AB.replace('name: v1', 'name: v1alpha1'),
      A.replace('name: v1', 'name: v1alpha1'),
      `${REMOVES_B}alpha1`,
    ],
    ['status goes', offering('status: {}'), A, 'breaking: removes the subresource status in v1'],
    [
      'scale goes',
      offering('status: {}, scale: { specReplicasPath: .spec.n }'),
      offering('status: {}'),
      'breaking: removes the subresource scale in v1',
    ],
    ['status comes', A, offering('status: {}'), 'notice: adds the subresource status in v1'],
    ['an unserved version loses status', unserved(offering('status: {}')), unserved(A)],
    ['a template may supply status', offering('status: {}'), `${A}      subresources: {{ toYaml .sub }}\n`],
    [
      'a shared v1beta1 status goes',
      beta('', '  subresources: { status: {} }\n'),
      beta(''),
      'breaking: removes the subresource status in v1',
    ],
    [
      'a shared status moves into its version',
      A.replace('  scope:', '  subresources: { status: {} }\n  scope:'),
      offering('status: {}'),
    ],
    ['a short name goes', A.replace('plural:', 'shortNames: [w], plural:'), A, 'notice: drops the short name w'],
    ['a version is added', A, withV2(A), 'notice: adds v2'],
    [
      'storage moves',
      withV2(A),
      withV2(A.replace('storage: true', 'storage: false'), ', storage: true'),
      'notice: moves storage to v2',
    ],
    ['a version is deprecated', withV2(A), withV2(A, ', deprecated: true'), 'notice: deprecates v2'],
    ['an unserved version goes', withV2(A, ', served: false'), A],
    ['an unserved version narrows', unserved(AB), unserved(A)],
    [
      'columns and annotations change',
      A,
      `${A.replace('metadata:', 'metadata:\n  annotations: { a: b }')}      additionalPrinterColumns: [{ name: A }]\n`,
    ],
    ["the server's own fields are no longer listed", `${A}            metadata: { type: object }\n`, A],
    ['a shared v1beta1 schema narrows', beta(fields('a', 'b')), beta(fields('a')), REMOVES_B],
    ['v1beta1 becomes v1', beta(fields('a')), A, 'notice: starts to prune unknown fields from Widget'],
    [
      'stated preservation ends',
      beta(fields('a'), '  preserveUnknownFields: true\n'),
      A,
      'breaking: no longer allows unknown fields in Widget',
    ],
    ['it is saved with CRLF and a BOM', AB, `\uFEFF${A.replaceAll('\n', '\r\n')}`, REMOVES_B],
    ['it becomes JSON in a List', AB, JSON.stringify({ kind: 'List', items: [load(A)] }, null, '\t'), REMOVES_B],
  ])('%s', async (_, base, head, ...expected) => {
    expect(await judge(base, head)).toEqual(expected)
  })
})

describe('the change as a whole', () => {
  const HUGE = { unreadable: 'too large' }
  const PATCH = `${A.slice(0, A.indexOf('  names:'))}  conversion: { strategy: Webhook }\n`
  const ORIGINAL = 'config/crd/bases/example.org_widgets.yaml'
  const GADGET = crdFile('', 'Gadget')

  test.each<[string, Parameters<typeof outcomeOf>[0], Parameters<typeof outcomeOf>[0], ...string[]]>([
    ['a CRD goes', { 'a.yaml': A }, {}, GONE],
    ['a CRD comes', {}, { 'a.yaml': A }, 'notice: is new'],
    ['it moves into a bundle', { 'a.yaml': A }, { 'all.yml': `---\nkind: Namespace\n---\n---\n${A}` }],
    ['it narrows as it moves', { 'a.yaml': AB }, { 'b.yaml': A }, REMOVES_B],
    ['copies narrow together', { 'a.yaml': AB, 'b.yaml': AB }, { 'a.yaml': A, 'b.yaml': A }, REMOVES_B],
    [
      'copies that differ keep their own bases',
      { 'a.yaml': A, 'b.yaml': AB },
      { 'a.yaml': `${A}#`, 'b.yaml': `${AB}#` },
    ],
    ['one of two copies goes', { 'a.yaml': A, 'b.yaml': A }, { 'b.yaml': `${A}#` }],
    ['two copies become one', { 'a.yaml': A, 'b.yaml': A }, { 'c.yaml': A }],
    ['a copy goes, and the original is untouched', { 'a.yaml': A, [ORIGINAL]: A }, { [ORIGINAL]: A }],
    ['the copy lies anywhere', { 'a.yaml': A, 'x/y.yml': `${GADGET}---\n${A}` }, { 'x/y.yml': `${GADGET}---\n${A}` }],
    ['the copy is JSON', { 'a.yaml': A, 'x.json': JSON.stringify(load(A)) }, { 'x.json': JSON.stringify(load(A)) }],
    [
      'the copy accepts less',
      { 'a.yaml': AB, 'x.yaml': A },
      { 'x.yaml': A },
      'notice: is deleted here, and its copy in x.yaml accepts less',
    ],
    ['what stays is another CRD', { 'a.yaml': A, 'x.yaml': GADGET }, { 'x.yaml': GADGET }, GONE],
    ['what stays is a patch', { 'a.yaml': A, 'x.yaml': PATCH }, { 'x.yaml': PATCH }, GONE],
    ['what stays is a fixture', { 'a.yaml': A, 'testdata/a.yaml': A }, { 'testdata/a.yaml': A }, GONE],
    ['what stays is a past release', { 'a.yaml': A, 'v0.1.0/a.yaml': A }, { 'v0.1.0/a.yaml': A }, GONE],
    ['what stays does not parse', { 'a.yaml': A, 'x.yaml': `${A}a: [` }, { 'x.yaml': `${A}a: [` }, GONE],
    ['a Kustomize patch goes', { 'patch.yaml': PATCH }, {}],
    ['it no longer parses', { 'a.yaml': A }, { 'a.yaml': 'a: [' }, 'skipped: a.yaml'],
    ['it moves into a file that does not parse', { 'a.yaml': A }, { 'b.yaml': `${A}a: [` }, 'skipped: b.yaml'],
    ['it may have moved into a file too large', { 'a.yaml': A }, { 'all.yaml': HUGE }, 'skipped: all.yaml'],
    ['another CRD does not parse', { 'a.yaml': A }, { 'b.yaml': `${GADGET}a: [` }, GONE, 'skipped: b.yaml'],
    ['a file named for CRDs is too large', {}, { [PATH]: HUGE }, `skipped: ${PATH}`],
    ['unrelated files cannot be read', {}, { 'data.json': HUGE, 'a.yaml': 'a: [', 'b.yaml': '{{ range }}: [' }],
  ])('%s', async (_, base, head, ...expected) => {
    expect(await outcomeOf(base, head, { rules: { openapi: 'off' } })).toEqual(expected)
  })
})

test('the search for a copy starts where one is likeliest, and stops there', async () => {
  const rest = { ...Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`${n}.yaml`, 'a: b'])), 'z/crds.yaml': A }
  const change = changeOf({ ...rest, 'a.yaml': A }, rest)
  expect([(await checkCompatibility(change)).findings, change.rounds.length]).toEqual([[], 2])
})

test('a source that cannot list its files is searched in the usual places', async () => {
  const rest = { 'config/crd/bases/example.org_widgets.yaml': A }
  const { files, read } = changeOf({ ...rest, 'a.yaml': A }, rest)
  expect((await checkCompatibility({ files, read })).findings).toEqual([])
})

test('a listing that fails ends the check', async () => {
  const change = { ...changeOf({ 'a.yaml': A }, {}), list: () => Promise.reject(new Error('outage')) }
  await expect(checkCompatibility(change)).rejects.toThrow('outage')
})

describe('Helm templates', () => {
  const guarded = (text: string) => `{{- if .Values.crds }}\n${text}{{- end }}\n`
  const named = (text: string) => text.replace('widgets.example.org', 'widgets.{{ .Values.group }}')
  const block = (text: string) => dump(load(text))
  const include = (text: string, from: RegExp, width: number) =>
    block(text).replace(from, `{{- include "rest" . | nindent ${width} }}\n`)

  test.each<[string, string, string, ...string[]]>([
    ['a guarded CRD narrows', guarded(AB), guarded(A), REMOVES_B],
    ['its name becomes templated', AB, named(A), REMOVES_B],
    [
      'values become templated',
      crdFile('maximum: 1, enum: [a, b]'),
      crdFile('maximum: {{ .max }}, enum: [a, "{{ .b }}"]'),
    ],
    [
      'a value stops being templated',
      crdFile('type: {{ .type }}, maximum: {{ .max }}'),
      crdFile('type: integer, maximum: 1'),
    ],
    ['scope and serving become templated', A, A.replace('Namespaced', '{{ .scope }}').replace('true', '{{ .served }}')],
    ['fields may come from an include', AB, include(AB, / +b:\n.*\n/, 16)],
    ['the schema comes from an include', AB, include(AB, / +openAPIV3Schema:[^]*/, 8)],
    ['the spec comes from an include', AB, include(AB, / +names:[^]*/, 2)],
    ['the whole CRD comes from an include', AB, '{{ include "crd" . }}'],
    ['versions come from an include', AB, include(AB, / +- name: v1[^]*/, 4)],
    [
      'a description has stray braces',
      crdFile(`description: "{{", ${fields('a', 'b')}`),
      crdFile(`description: "{{", ${fields('a')}`),
      REMOVES_B,
    ],
  ])('%s', async (_, base, head, ...expected) => {
    expect(await judge(base, head)).toEqual(expected)
  })
})

test('a finding sits on the keyword that changed, or on the parent of a removed field', async () => {
  const [base, head] = [`${fields('a', 'b')}, maxProperties: 9`, `${fields('a')}, maxProperties: 1`].map((spec) =>
    dump(load(crdFile(spec))),
  )
  const { findings } = await reportOn({ [PATH]: base ?? '' }, { [PATH]: head ?? '' })
  expect(findings.map(({ line }) => head?.split('\n')[line - 1]?.trim())).toEqual(['properties:', 'maxProperties: 1'])
})

test('an id survives a move, and a further loss has a new one', async () => {
  const idOf = async (path: string, head: string) =>
    (await reportOn({ [PATH]: crdFile('enum: [a, b, c]') }, { [path]: head })).findings[0]?.id
  const first = await idOf(PATH, crdFile('enum: [a, b]'))
  expect(await idOf('moved.yaml', `# Moved.\n${crdFile('enum: [b, a]')}`)).toBe(first)
  expect(await idOf(PATH, crdFile('enum: [a]'))).not.toBe(first)
})

test('aliases that expand past the limit are refused', async () => {
  const vast = (last: string) => `x: &x ${'x'.repeat(500_000)}\n${crdFile(`enum: [${'*x, '.repeat(500)}${last}]`)}`
  const { findings, skipped } = await reportOn({ [PATH]: vast('a') }, { [PATH]: vast('b') })
  expect([findings, skipped]).toEqual([[], [{ path: PATH, reason: expect.stringContaining('past the limit') }]])
})

test('the wording', async () => {
  const reports = await Promise.all([
    reportOn({ [PATH]: AB }, { [PATH]: crdFile(`${fields('a', 'c')}, required: [a], default: {}`) }),
    reportOn({ [PATH]: A }, { [PATH]: A.replace('name: v1', 'name: v2') }),
    reportOn({ [PATH]: A }, { [PATH]: crdFile('', 'Gadget') }),
  ])
  const texts = reports.flatMap(({ findings }) => findings).map(({ message, advice }) => `${message}\n${advice}`)
  expect(texts.join('\n\n')).toMatchSnapshot()
})
