import { expect, test, vi } from 'vitest'
import { inspect } from '../../../../src/policy/check.js'
import { changeOf } from '../../../support/change.js'
import { findingsOf, verdictsOf } from '../../../support/go.js'

const PATH = 'internal/features/gates.go'
const file = (body: string) => `package features\nimport "example.org/ship/internal/names"\n${body}\n`
const table = (rows: string, type = 'FeatureSpec') =>
  `var gates = map[featuregate.Feature]featuregate.${type}{\n${rows}\n"Kept": {},\n}`
const gate = (spec: string, name = '"Old"') => table(`${name}: {${spec}},`)
const gates = (base, head) => verdictsOf('feature-gate', base, head)
const edit = (before: string, after: string, others = {}) =>
  gates({ [PATH]: file(before), ...others }, { [PATH]: file(after), ...others })
const REMOVED = 'breaking: The feature gate Old is removed'
const LOCKED = 'breaking: The feature gate Old is now locked to true'
const FLIPPED = 'notice: The feature gate Old is now on by default'
const [OFF, ON, FIXED] = ['Default: false', 'Default: true', 'Default: true, LockToDefault: true']

test.each([
  gate(ON),
  `const A featuregate.Feature = "Old"\n${gate(ON, 'A')}`,
  `const A = featuregate.Feature("Old")\n${gate(ON, 'A')}`,
  table('"Old": {{Version: v("1.0"), Default: true}},', 'VersionedSpecs'),
  'func init() {\ngates["Old"] = featuregate.FeatureSpec{Default: true}\n}',
  'var A = featuregate.GlobalRegistry().MustRegister(\n"Old",\nfeaturegate.StageAlpha,\n)',
  'var features = map[string]bool{"Old": false}',
  'var all = FeatureList{"Old": {FeatureSpec: featuregate.FeatureSpec{Default: true}}}',
  'func f() {\nuse(&FeatureGates{"Old": FeatureGate{description: "A.", enabled: false}})\n}',
  'var (\nA = new("Old", Bool(true))\n)',
  'func init() {\nRegister(FeatureGate{Name: "Old", State: Alpha})\n}',
  'func ParseFeatureGates() {\nif on, ok := given["Old"]; ok {\nuse(on)\n}\n}',
  'func (c *config) setFeatureListOptions() {\nswitch name {\ncase "", "Old":\nuse()\n}\n}',
])('%s defines a gate', async (definition) => {
  expect(await edit(definition, table(''))).toEqual([REMOVED])
})

test.each([
  'func f() {\ngates.SetFromMap(map[string]bool{"Old": true})\n}',
  'var needs = map[featuregate.Feature][]featuregate.Feature{"Old": {"Kept"}}',
  'func f() {\nuse(FeatureGates{"Old": true})\n}',
  'func describe() {\nswitch name {\ncase "Old":\nuse()\n}\n}',
  `/* ${gate(ON)} */`,
])('losing %s is nothing', async (code) => {
  expect(await edit(code, '')).toEqual([])
})

test('a map of booleans outside a package of gates only sets them', async () => {
  const settings = (rows) => ({ 'a.go': `package kubelet\nvar featureGates = map[Feature]bool{${rows}}\n${table('')}` })
  expect(await gates(settings('"Old": true'), settings(''))).toEqual([])
})

test.each([
  [ON, FIXED, [LOCKED]],
  [OFF, FIXED, [LOCKED]],
  ['Default: false, LockToDefault: true', FIXED, [LOCKED]],
  [OFF, ON, [FLIPPED]],
  ['', ON, [FLIPPED]],
  [FIXED, ON, []],
  [FIXED, `${FIXED}, PreRelease: featuregate.Deprecated`, []],
  [OFF, 'Default: isLinux', []],
  ['Default: true, LockToDefault: isFinal', FIXED, []],
])('from {%s} to {%s}', async (before, after, expected) => {
  expect(await edit(gate(before), gate(after))).toEqual(expected)
})

test('the last version of a gate counts', async () => {
  const versions = (...specs) => table(`"Old": {${specs.map((spec) => `{${spec}}`).join(', ')}},`, 'VersionedSpecs')
  expect(await edit(versions(OFF), versions(OFF, ON))).toEqual([FLIPPED])
  expect(await edit(versions(OFF, ON), versions(OFF, ON, FIXED))).toEqual([LOCKED])
  expect(await edit(gate(ON), versions(OFF, ON))).toEqual([])
})

test("OpenTelemetry's stable gates are locked", async () => {
  const at = (stage) => `var A = registry.MustRegister("Old", featuregate.Stage${stage})`
  expect(await edit(at('Alpha'), at('Beta'))).toEqual([FLIPPED])
  expect(await edit(at('Beta'), at('Stable'))).toEqual([LOCKED])
})

test('a name is followed into other files and packages', async () => {
  const others = {
    'internal/features/names.go': 'package features\nconst A = "Old"\n',
    'internal/names/names.go': 'package names\nconst (\n\tB = "Old"\n)\n',
  }
  expect(await edit(gate(ON, 'A'), table(''), others)).toEqual([REMOVED])
  expect(await edit(gate(ON, 'names.B'), table(''), others)).toEqual([REMOVED])
  expect(await edit(gate(ON, 'A'), gate(ON, 'names.B'), others)).toEqual([])
})

test("a constant's new value renames the gate of an untouched table, and is reported where it changes", async () => {
  const tree = (name) => ({
    [PATH]: file(gate(ON, 'A')),
    'internal/features/names.go': `package features\nconst A featuregate.Feature = "${name}"\n`,
  })
  expect(await findingsOf(tree('Old'), tree('New'))).toEqual(['breaking internal/features/names.go:2'])
})

test.each([
  ['its name is out of sight', gate(ON, 'names.Old'), table('')],
  ['a new name is out of sight', gate(ON), gate(ON, 'names.Other')],
  ['it is listed as retired', gate(ON), `${table('')}\nvar retired = []string{"Old"}`],
])('a removal is a notice if %s', async (_, before, after) => {
  expect(await edit(before, after)).toEqual([expect.stringMatching(/^notice: The feature gate Old is no longer/)])
})

test('a gate may move, but not leave one of two programs', async () => {
  const [has, lacks, other] = [file(gate(ON)), file(table('')), 'internal/webhook/gates.go']
  expect(await gates({ [PATH]: has }, { [PATH]: lacks, [other]: has })).toEqual([])
  expect(await gates({ [PATH]: has, [other]: has }, { [PATH]: lacks, [other]: `${has}\n` })).toEqual([REMOVED])
})

test('a new gate costs no further read', async () => {
  const source = changeOf({ [PATH]: file(gate(ON, 'A')) }, { [PATH]: file(table('A: {Default: true},\nB: {},')) })
  const list = vi.spyOn(source, 'list')
  const { findings } = await inspect(source, { rules: { api: 'off' } })
  expect([findings, source.rounds.length, list.mock.calls]).toEqual([[], 1, []])
})

test.each([gate(ON), `\n\n${gate(OFF)}`])('parts do not depend on the base', async (before) => {
  const { parts } = await inspect(changeOf({ [PATH]: file(before) }, { [PATH]: file(gate(FIXED)) }), {})
  expect([...parts.values()]).toEqual([[JSON.stringify(['feature-gate', PATH, 'locked', 'Old'])]])
})
