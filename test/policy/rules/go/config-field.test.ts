import { expect, test } from 'vitest'
import { reportOn } from '../../../support/change.js'
import { findingsOf, goFile, keyed, struct } from '../../../support/go.js'

const [A, B] = [keyed('a'), keyed('b')]
const config = (...fields: string[]) => struct('Config', ...fields)
const [BOTH, KEPT] = [goFile(config(A, B)), goFile(config(B))]
const nested = (...fields: string[]) => `Inner []struct {\n${fields.join('\n')}\n} \`json:"inner"\``
const COMMON = 'Common `json:",inline"`'

test.each<[string, string, string, string[]]>([
  ['a key goes', config(B, A, keyed('c')), config(B, keyed('c')), ['breaking 4']],
  ['a tag is renamed', config(A, B), config(A, keyed('c', 'B')), ['breaking 4']],
  ['a tag changes case', config(keyed('caFile')), config(keyed('CAFile')), ['breaking 3']],
  ['a tag becomes "-"', config(A), config('A string `json:"-"`'), ['breaking 3']],
  ['a field becomes unexported', config(A), config(keyed('a', 'a')), ['breaking 2']],
  ['a dropped tag was not the name', config(keyed('key', 'A')), config('A string'), ['breaking 3']],
  ['a yaml key goes', config('A int `yaml:"a"`', B), config(B), ['breaking 3']],
  ['a toml key goes', config('A int "toml:\\"a\\""', B), config(B), ['breaking 3']],
  ['a mapstructure key goes', config('A int `env:"X" mapstructure:"a"`', B), config(B), ['breaking 3']],
  ['a key that its field names goes', config('A int `json:",omitempty"`', B), config(B), ['breaking 3']],
  ['a nested key goes', config(nested(A, B)), config(nested(B)), ['breaking 3']],
  ['a key goes with those under it', config(nested(A, B), B), config(B), ['breaking 3']],
  ['a key moves down a level', config(A), config(keyed('x')) + struct('X', A), ['breaking 3']],
  ['many go', config(...['a', 'b', 'c', 'd', 'e'].map((key) => keyed(key))), config(B), ['breaking 3']],
  [
    'a generic struct in a group',
    `type (\n\tSpec[T any] struct {\n${A}\n${B}\n}\n)\n`,
    struct('Spec[T any]', B),
    ['breaking 3'],
  ],
  ['what it newly embeds lacks the key', config(A), config(COMMON) + struct('Common', B), ['breaking 3']],
  ['what it newly embeds is metadata', config(A), config('metav1.TypeMeta `json:",inline"`'), ['breaking 3']],
  ['what it newly embeds has a name', config(A), config('Common `json:"common"`'), ['breaking 3']],
  ['what it embeds is not new', config(COMMON, A), config(COMMON), ['breaking 3']],
  ['it embeds itself', config(A), config('*Config'), ['breaking 3']],
  ['it newly embeds what is unseen', config(A, B), config(B, '*shared.Common'), ['notice 4']],
  ['it newly embeds what has the key', config(A), config(COMMON) + struct('Common', A), ['notice 3']],
  ['it newly squashes a field', config(A), config('C Common `mapstructure:",squash"`'), ['notice 3']],
  ['a private copy of the struct now decodes the key', config(A, B), config(B) + struct('configJSON', A), ['notice 3']],
  [
    'its own decoder still takes the key',
    config(A, B),
    `${config(B)}func (c *Config) UnmarshalJSON(b []byte) error {\n\tvar old struct {\n${A}\n}\n\treturn nil\n}\n`,
    ['notice 3'],
  ],
  [
    'its own decoder does not',
    config(A, B),
    `${config(B)}func (c *Config) UnmarshalJSON(b []byte) error {\n\treturn nil\n}\n`,
    ['breaking 3'],
  ],
  [
    'an embedded type is taken out',
    config(COMMON, B) + struct('Common', A),
    config(B) + struct('Common', A),
    ['breaking 2'],
  ],
  ['an embedded type is spelt out', config(COMMON) + struct('Common', A), config(A) + struct('Common', A), []],
  ['an embedded type is renamed', config(COMMON) + struct('Common', A), config('Shared') + struct('Shared', A), []],
  ['the struct goes', config(A), '', ['notice 1']],
  ['the struct is renamed and loses a key', config(A, B), struct('Options', B), ['notice 1']],
  ['it becomes an alias of what is unseen', config(A), 'type Config = v1.Config\n', ['notice 2']],
  ['it becomes an alias of what has its keys', config(A), `type Config = Options\n${struct('Options', A)}`, []],
  ['a key moves into what it already embeds', config(COMMON, A), config(COMMON) + struct('Common', A), []],
  ['a nested struct gets a name', config(nested(A)), config('Inner []In `json:"inner"`') + struct('In', A), []],
  ['a Go field is renamed', config(A), config(keyed('a', 'Other')), []],
  ['options change', config(A), config('A *int `json:"a" flag:"x"`'), []],
  ['one of two formats is dropped', config('X int `json:"a" yaml:"a"`'), config('X int `json:"a"`'), []],
  ['a key is added', config(B), config(A, B), []],
  ['the struct is renamed', config(A), struct('Other', A, B), []],
  ['a dropped tag was the name', config(keyed('caFile')), config('CAFile string'), []],
  ['an implied name is spelt out', config('A int `json:",omitempty"`'), config(A), []],
  ['fields that were never keys go', config('A int', 'C int `json:"-"`', keyed('d', 'd'), B), config(B), []],
  ['the struct is local', `func f() {\n${config(A, B)}}\n`, `func f() {\n${config(B)}}\n`, []],
])('%s', async (_, before, after, expected) => {
  const found = await findingsOf({ 'a.go': goFile(before) }, { 'a.go': goFile(after) })
  expect(found.map((each) => each.replace('a.go:', ''))).toEqual(expected)
})

test.each([
  ...['Config', 'KubeletConfiguration', 'Options', 'UserSettings', 'PodSpec'].map((name) => ['pkg', name, 1] as const),
  ...['api', 'pkg/apis/kops/v1', 'internal/config'].map((directory) => [directory, 'Widget', 1] as const),
  ['pkg/apiserver', 'Widget', 0] as const,
  ['pkg', 'ConfigResponse', 0] as const,
  ['api', 'widgetSpec', 0] as const,
])('in %s, losing a key of %s makes %i findings', async (directory, name, amount) => {
  const files = (...fields: string[]) => ({ [`${directory}/a.go`]: goFile(struct(name, ...fields)) })
  expect(await findingsOf(files(A, B), files(B))).toHaveLength(amount)
})

test('a struct may move', async () => {
  expect(await findingsOf({ 'a/a.go': BOTH }, { 'a/b.go': BOTH })).toEqual([])
  expect(await findingsOf({ 'a/a.go': BOTH }, { 'b/a.go': `${BOTH}\n` }, { 'b/a.go': 'a/a.go' })).toEqual([])
  expect(await findingsOf({ 'a/a.go': BOTH }, { 'a/b.go': KEPT })).toEqual(['breaking a/b.go:3'])
})

test('a key lost from one version is breaking, though another version keeps it', async () => {
  expect(await findingsOf({ 'v1/a.go': BOTH }, { 'v1/a.go': KEPT, 'v2/a.go': BOTH })).toEqual(['breaking v1/a.go:3'])
})

test("an API server's internal types may drop their tags", async () => {
  const files = (field: string) => ({ 'internal/apis/acme/a.go': goFile(config(field)) })
  expect(await findingsOf(files(keyed('keyRef', 'Key')), files('Key string'))).toEqual([])
})

test('a key that may be in a skipped file is not called removed', async () => {
  const head = { 'a.go': goFile(config(COMMON)), 'b.go': { unreadable: 'absent' } }
  expect(await findingsOf({ 'a.go': goFile(config(COMMON, A)) }, head)).toEqual(['notice a.go:3', 'skipped b.go'])
})

test('structs that all become aliases make one notice', async () => {
  const names = ['ASpec', 'BSpec', 'CSpec', 'DSpec']
  const aliases = goFile(...names.map((name) => `type ${name} = v1.${name}\n`))
  const structs = goFile(...names.map((name) => struct(name, A)))
  expect(await findingsOf({ 'a.go': structs }, { 'a.go': aliases })).toEqual(['notice a.go:2'])
})

test('an id survives a move, and changes when another version loses the key', async () => {
  const ids = async (head: Record<string, string>) =>
    (await reportOn({ 'v1/a.go': BOTH, 'v2/a.go': BOTH }, { 'v2/a.go': BOTH, ...head })).findings.map(({ id }) => id)
  const [first] = await ids({ 'v1/a.go': KEPT })
  expect(await ids({ 'v1/b.go': `\n\n${KEPT}` })).toEqual([first])
  expect(await ids({ 'v1/a.go': KEPT, 'v2/a.go': KEPT })).toEqual([expect.not.stringMatching(first ?? '')])
})

test('the messages, with one finding for all API versions', async () => {
  const versions = (text: string) => ({ 'api/a.go': text, 'api/v1/a.go': text, 'api/v2beta1/a.go': text })
  const { findings } = await reportOn(
    { ...versions(BOTH), 'b.go': goFile(struct('Options', A), struct('Settings', B), struct('OldSpec', keyed('z'))) },
    { ...versions(KEPT), 'b.go': goFile(struct('Options', keyed('c', 'A')), struct('Settings', 'shared.Common')) },
  )
  expect(findings.map(({ path, message, advice }) => `${path}: ${message} ${advice}`).join('\n')).toMatchSnapshot()
})

const importing = (body: string) => `package config\n\nimport "example.org/app/pkg/defaults"\n\n${body}`
const BACKEND = 'defaults.Backend `json:",squash"`'

test.each<[string, string, string, Record<string, string>, string[]]>([
  ['has the key', config(BACKEND, A), config(BACKEND), { 'pkg/defaults/a.go': struct('Backend', A) }, []],
  ['is in the same package', config(COMMON, A), config(COMMON), { 'b.go': struct('Common', A) }, []],
  [
    'embeds what has the key',
    config(BACKEND, A),
    config(BACKEND),
    { 'pkg/defaults/a.go': struct('Backend', COMMON), 'pkg/defaults/b.go': struct('Common', A) },
    [],
  ],
  ['lacks the key', config(BACKEND, A), config(BACKEND), { 'pkg/defaults/a.go': struct('Backend', B) }, ['breaking']],
  ['has only a namesake', config(BACKEND, A), config(BACKEND), { 'other/a.go': struct('Backend', A) }, ['breaking']],
  ['is taken out', config(BACKEND, B), config(B), { 'pkg/defaults/a.go': struct('Backend', A) }, ['breaking']],
])('an embedded type in an untouched file %s', async (_, before, after, bodies, expected) => {
  const rest = Object.fromEntries(Object.entries(bodies).map(([path, body]) => [path, goFile(body)]))
  const { findings } = await reportOn({ ...rest, 'a.go': importing(before) }, { ...rest, 'a.go': importing(after) })
  expect(findings.map(({ severity }) => severity)).toEqual(expected)
})
