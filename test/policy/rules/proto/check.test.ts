import { describe, expect, test } from 'vitest'
import { checkCompatibility, type FileContent } from '../../../../src/policy/index.js'
import { changeOf, reportOn } from '../../../support/change.js'

type Files = Record<string, FileContent>

/** The body starts on line 3. */
const file = (body: string, name = 'p', syntax = 'syntax = "proto3"') => `${syntax};\npackage ${name};\n${body}\n`
const proto2 = (body: string) => file(body, 'p', 'syntax = "proto2"')
const edition = (body: string) => file(body, 'p', 'edition = "2023"')
/** `M` is on line 3, and its members follow, one a line. */
const m = (...members: string[]) => `message M {\n${members.join('\n')}\n}\n`
const TYPES = 'message A {} message B {} enum E { X = 0; Y = 1; }'
const fields = (...members: string[]) => file(m(...members) + TYPES)
const fields2 = (...members: string[]) => proto2(m(...members) + TYPES)
const values = (...members: string[]) => file(`enum E {\n${members.join('\n')}\n}`)
const rpcs = (...members: string[]) => file(`service S {\n${members.join('\n')}\n}\n${TYPES}`)
const GET = 'rpc Get(A) returns (B);'
const SERVICE = `service S { ${GET} } ${TYPES}`

async function outcome(base: Files, head: Files, renames: Record<string, string> = {}) {
  const { findings, skipped } = await checkCompatibility(changeOf(base, head, renames))
  return [...findings.map((f) => `${f.severity} ${f.path}:${f.line}`), ...skipped.map(({ path }) => `skipped ${path}`)]
}

// biome-ignore format: one case a line
const EDITS: [string, string, string, string[]][] = [
  ['a field is renumbered', fields('string a = 1;'), fields('string a = 2;'), ['breaking 4']],
  ['two fields swap numbers', fields('bool a = 1;', 'bool b = 2;'), fields('bool a = 2;', 'bool b = 1;'), ['breaking 4', 'breaking 5']],
  ['an insertion shifts a field', fields('bool a = 1;'), fields('bool b = 1;', 'bool a = 2;'), ['breaking 5']],
  ['a field stays under another name', fields('bool a = 1;'), fields('bool deprecated_a = 1;', 'A a = 2;'), ['notice 4', 'notice 5']],
  ['a field leaves a reserved number', fields('bool a = 1;'), fields('reserved 1;', 'A a = 2;'), ['notice 3', 'notice 5']],
  ['a number gets another field', fields('string a = 1;'), fields('int32 b = 1;'), ['breaking 4']],
  ['a removal shifts a field', fields('A a = 1;', 'repeated bool b = 2;'), fields('repeated bool b = 1;'), ['breaking 4']],
  ['a number gets a wholly other field', fields('oneof o { A a = 1; }'), fields('repeated B b = 1;'), ['breaking 4']],
  ['a reserved number is used', fields('reserved 1;'), fields('bool a = 1;'), ['breaking 4']],
  ['a field goes', fields('bool a = 1;'), fields(), ['breaking 3']],
  ['only its name is reserved', fields('bool a = 1;'), fields('reserved "a";'), ['breaking 3']],
  ['its number is reserved', fields('bool a = 7;'), fields('reserved 5 to max;'), ['notice 3']],
  ['a reserved range shrinks', fields('reserved 1 to 9;'), fields('reserved 1 to 4, 6 to 9;'), ['breaking 3']],
  ['a reserved range is respelled', fields('reserved 1 to 3;'), fields('reserved 3, 1 to 2, 8;'), []],
  ['a reserved name is dropped', fields('reserved "a";'), fields(), ['breaking 3']],
  ['a field is renamed', fields('bool a = 1;'), fields('bool b = 1;'), ['notice 4']],
  ['a map is renamed', fields('map<bool, A> a = 1;'), fields('map<bool, A> b = 1;'), ['notice 4']],
  ['fields are added', fields(), fields('bool a = 1;', 'bool b = 2;'), ['notice 4']],
  ['a field is deprecated', fields('bool a = 1;'), fields('bool a = 1 [deprecated = true];'), ['notice 4']],
  ['a message is deprecated', fields(), fields('option deprecated = true;'), ['notice 3']],
  ['a file is deprecated', file(''), file('option deprecated = true;'), ['notice 2']],
  ['an encoding is shared', fields('int32 a = 1;'), fields('uint64 a = 1;'), ['notice 4']],
  ['string becomes bytes', fields('string a = 1;'), fields('bytes a = 1;'), ['notice 4']],
  ['bytes becomes string', fields('bytes a = 1;'), fields('string a = 1;'), ['breaking 4']],
  ['a message type changes', fields('A a = 1;'), fields('B a = 1;'), ['breaking 4']],
  ['an enum becomes an integer', fields('E a = 1;'), fields('int32 a = 1;'), ['breaking 4']],
  ['a wider enum replaces one', fields('E a = 1;'), fields('F a = 1;', 'enum F { X = 0; Y = 1; Z = 2; }'), ['notice 4', 'notice 5']],
  ['a narrower enum replaces one', fields('E a = 1;'), fields('F a = 1;', 'enum F { X = 0; }'), ['breaking 4', 'notice 5']],
  ['a type is respelled', fields('A a = 1;', 'p.B b = 2;'), fields('.p.A a = 1;', 'B b = 2;'), []],
  ['a nested type shadows it', fields('A a = 1;'), fields('A a = 1;', 'message A {}'), ['breaking 4', 'notice 5']],
  ['a message becomes an enum', file(`${m('A a = 1;')}message A {}`), file(`${m('A a = 1;')}enum A { X = 0; }`), ['breaking 4', 'notice 2', 'notice 6']],
  ["a map's value changes", fields('map<bool, A> a = 1;'), fields('map<bool, B> a = 1;'), ['breaking 4']],
  ['a map is spelled out', fields('map<bool, A> a = 1;'), fields('repeated P a = 1;', 'message P { bool k = 1; A v = 2; }'), ['notice 4', 'notice 5']],
  ['a field becomes repeated', fields('bool a = 1;'), fields('repeated bool a = 1;'), ['breaking 4']],
  ['a field joins a oneof', fields('bool a = 1;', 'oneof o { bool b = 2; }'), fields('oneof o { bool b = 2;', 'bool a = 1; }'), ['breaking 5']],
  ['a field leaves a oneof', fields('oneof o { bool a = 1; }'), fields('bool a = 1;'), ['breaking 4']],
  ['a field gets its own oneof', fields('bool a = 1;'), fields('oneof o { bool a = 1; }'), ['notice 4']],
  ['two fields come to share one', fields('bool a = 1; bool b = 2;'), fields('oneof o { bool a = 1;', 'bool b = 2; }'), ['breaking 4', 'breaking 5']],
  ['a oneof is split', fields('oneof o { bool a = 1; bool b = 2; }'), fields('oneof o { bool a = 1; }', 'oneof q { bool b = 2; }'), ['breaking 5']],
  ['a oneof is renamed', fields('oneof o { bool a = 1; }'), fields('oneof q { bool a = 1; }'), ['notice 4']],
  ['a field becomes required', fields2('optional bool a = 1;'), fields2('required bool a = 1;'), ['breaking 4']],
  ['a required field is added', fields2(), fields2('required bool a = 1;'), ['breaking 4']],
  ['a required field is reserved', fields2('required bool a = 1;'), fields2('reserved 1;'), ['breaking 3']],
  ['a default changes', fields2('optional int64 a = 1 [default = 9007199254740992];'), fields2('optional int64 a = 1 [default = 9007199254740993];'), ['breaking 4']],
  ['a default is respelled', fields2('optional float a = 1 [default = 0x10];', 'optional E e = 2;'), fields2('optional float a = 1 [default = 16.0];', 'optional E e = 2 [default = X];'), []],
  ["an enum's first value changes", fields2('optional E a = 1;'), fields2('optional E a = 1;').replace('X = 0; Y = 1;', 'Y = 1; X = 0;'), ['breaking 4']],
  ['a group becomes a message', proto2(m('optional group G = 1 {}')), proto2(m('optional G g = 1;', 'message G {}')), ['breaking 4']],
  ['a file turns delimited', edition(m('M a = 1;', 'E e = 2; map<bool, M> c = 3;') + TYPES), edition(`${m('M a = 1;', 'E e = 2; map<bool, M> c = 3;')}${TYPES} option features = { message_encoding: DELIMITED };`), ['breaking 4']],
  ['proto2 moves to an edition', proto2(m('required bool a = 1;', 'optional group G = 2 {}', 'reserved "x";')), edition(m('bool a = 1 [features.field_presence = LEGACY_REQUIRED];', 'message G {} G g = 2 [features.message_encoding = DELIMITED];', 'reserved x;')), []],
  ['comments, order and options', fields('bool a = 1;', 'repeated bool b = 2;'), fields('repeated bool b = 2 [packed = false]; // why', 'optional bool a = 1 [json_name = "z"];'), []],
  ['a BOM and CRLF', fields('bool a = 1;'), `\uFEFF${fields('/* a\nb */', 'A a = 1;').replaceAll('\n', '\r\n')}`, ['breaking 6']],
  ['an extension is renamed', proto2('extend Z { optional bool a = 9; }'), proto2('extend Z { optional bool b = 9; }'), ['notice 3']],
  ['a value goes', values('X = 0;', 'Y = 1;'), values('X = 0;'), ['breaking 3']],
  ['a value is reserved', values('X = 0;', 'Y = -1;'), values('X = 0;', 'reserved -1;'), ['notice 3']],
  ['a value is renumbered', values('X = 0;', 'Y = 1;'), values('X = 0;', 'Y = 2;'), ['breaking 5']],
  ['a value is added', values('X = 0;'), values('X = 0;', 'Y = 1;'), ['notice 5']],
  ['an alias goes', values('X = 0;', 'Y = 0;'), values('X = 0;'), ['notice 4']],
  ['an RPC goes', rpcs(GET), rpcs(), ['breaking 3']],
  ['an RPC is added', rpcs(), rpcs(GET), ['notice 4']],
  ['a request changes', rpcs(GET), rpcs('rpc Get(B) returns (.p.B) {}'), ['breaking 4']],
  ['a response streams', rpcs(GET), rpcs('rpc Get(A) returns (stream B);'), ['breaking 4']],
  ['a service is renamed', rpcs(GET), rpcs(GET).replace('service S', 'service T'), ['breaking 2', 'notice 3']],
  ['the package is renamed', file(SERVICE + m('p.A a = 1;')), file(SERVICE + m('q.A a = 1;'), 'q'), ['breaking 2']],
  ['a message goes', file(m('message N {}')), file(''), ['notice 2']],
  ['an extension goes', proto2('extend Z { optional bool a = 9; }'), proto2(''), ['notice 2']],
  ['an extension is renumbered', proto2('extend Z { optional bool a = 9; }'), proto2('extend Z { optional bool a = 8; }'), ['breaking 3']],
  ["an extension's number is reused", proto2('extend Z { optional bool a = 9; }'), proto2('extend Z { optional float b = 9; }'), ['breaking 3']],
]

test.each(EDITS)('%s', async (_, base, head, expected) => {
  const found = await outcome({ 'a.proto': base }, { 'a.proto': head })
  expect(found.map((finding) => finding.replace('a.proto:', ''))).toEqual(expected)
})

describe('across files', () => {
  const [OLD, NEW, WHOLE] = [fields('bool a = 1;'), fields('A a = 1;'), file(SERVICE)]

  // biome-ignore format: one case a line
  test.each<[string, Files, Files, string[], Record<string, string>?]>([
    ['definitions move', { 'a.proto': WHOLE }, { 'b.proto': file(`import "c.proto"; service S { ${GET} }`), 'c.proto': file(TYPES) }, []],
    ['they move and change', { 'a.proto': OLD }, { 'a.proto': file(''), 'b.proto': NEW }, ['breaking b.proto:4']],
    ['a file with a service goes', { 'a.proto': WHOLE }, {}, ['breaking a.proto:1', 'notice a.proto:1']],
    ['a file moves to a new package', { 'v1/a.proto': OLD }, { 'v2/a.proto': OLD.replace('package p', 'package q') }, ['breaking v2/a.proto:2']],
    ['a new package joins the old', { 'a.proto': WHOLE }, { 'a.proto': WHOLE, 'b.proto': file(SERVICE, 'q') }, ['notice b.proto:3']],
    ['unrelated files pass for a rename', { 'a.proto': file(m()) }, { 'b.proto': file(TYPES, 'q') }, ['notice b.proto:2', 'notice b.proto:3'], { 'b.proto': 'a.proto' }],
    ['copies change alike', { 'a.proto': OLD, 'b/a.proto': OLD }, { 'a.proto': NEW, 'b/a.proto': NEW }, ['breaking a.proto:4']],
    ['namesakes are kept apart', { 'a.proto': OLD, 'b.proto': NEW }, { 'a.proto': `${OLD}\n`, 'b.proto': `${NEW}\n` }, []],
    ['one copy is deleted', { 'a.proto': WHOLE, 'b.proto': WHOLE }, { 'b.proto': `${WHOLE}\n` }, []],
    ['one copy is deleted, and the other is untouched', { 'a.proto': WHOLE, 'x/b.proto': WHOLE }, { 'x/b.proto': WHOLE }, []],
    ['what stays is in another package', { 'a.proto': file('service S {}'), 'b.proto': file('service S {}', 'q') }, { 'b.proto': file('service S {}', 'q') }, ['breaking a.proto:1']],
    ['it may have moved into a skipped file', { 'a.proto': WHOLE }, { 'b.proto': `${WHOLE}{` }, ['skipped b.proto']],
    ['it is no longer a schema', { 'a.proto': WHOLE }, { 'a.proto': 'oops' }, ['skipped a.proto']],
    ['it never was', { 'a.proto': 'PROTO Arm [' }, { 'a.proto': 'PROTO Leg [' }, []],
  ])('%s', async (_, base, head, expected, renames = {}) => {
    expect(await outcome(base, head, renames)).toEqual(expected)
  })

  test('an id survives a move, and a further change makes a new one', async () => {
    const heads: Files[] = [{ 'a.proto': NEW }, { 'b.proto': `\n${NEW}` }, { 'a.proto': fields('B a = 1;') }]
    const ids = await Promise.all(heads.map(async (head) => (await reportOn({ 'a.proto': OLD }, head)).findings[0]?.id))
    expect([ids[1] === ids[0], ids[2] === ids[0]]).toEqual([true, false])
  })

  test("a file's breaking changes past the first 50 share a finding", async () => {
    const many = Array.from({ length: 80 }, (_, index) => `bool f${index} = ${index + 1};`)
    const { findings } = await reportOn({ 'a.proto': fields(...many) }, { 'a.proto': fields() })
    expect([findings.length, findings.at(-1)?.message]).toEqual([51, expect.stringMatching(/30 more breaking/)])
  })
})

describe('imported types', () => {
  const LIBRARY = {
    'api/all.proto': file('import public "example.org/repo/api/lib/types.proto"; import public "all.proto";'),
    'api/lib/types.proto': file(
      'import public "all.proto"; enum Small { X = 0; } message T {} message Outer { enum Big { X = 0; Y = 1; } }',
    ),
    'api/inner.proto': file('message T {}', 'p.v1'),
  }
  const user = (member: string, imported = 'all') => ({
    ...LIBRARY,
    'api/v1/a.proto': file(`import "${imported}.proto"; ${m(member)}`, 'p.v1', 'syntax = "proto2"'),
  })

  test.each<[string, Files, Files, string[]]>([
    ['one is respelled', user('T a = 1;'), user('.p.T a = 1;'), []],
    ['a like spelling is another type', user('p.T a = 1;'), user('T a = 1;', 'inner'), ['breaking']],
    ['a wider enum replaces one', user('Small a = 1;'), user('Outer.Big a = 1;'), ['notice']],
    ['a narrower enum replaces one', user('Outer.Big a = 1;'), user('Small a = 1;'), ['breaking']],
    ['a default is spelled out', user('Outer.Big a = 1;'), user('Outer.Big a = 1 [default = X];'), []],
    ['a default changes', user('Outer.Big a = 1;'), user('Outer.Big a = 1 [default = Y];'), ['breaking']],
    ['one from elsewhere is respelled', user('q.T a = 1;', 'absent'), user('.q.T a = 1;', 'absent'), []],
    ['one from elsewhere is replaced', user('q.T a = 1;', 'absent'), user('q.U a = 1;', 'absent'), ['breaking']],
  ])('%s', async (_, base, head, expected) => {
    expect(await outcome(base, head)).toEqual(expected.map((severity) => `${severity} api/v1/a.proto:4`))
  })

  test('are not read when no finding depends on them', async () => {
    const change = changeOf(user('T a = 1; T b = 2;'), user('T a = 1; bool b = 2; Small c = 3;'))
    await checkCompatibility(change)
    expect(change.rounds).toEqual([['head:api/v1/a.proto', 'base:api/v1/a.proto']])
  })
})

test('the wording', async () => {
  const reports = await Promise.all(EDITS.map(([, base, head]) => reportOn({ 'a.proto': base }, { 'a.proto': head })))
  const findings = reports.flatMap((report) => report.findings).reverse()
  const unquoted = (text: string) => text.replace(/`[^`]*`( and `[^`]*`)?/g, '')
  const oneOfEach = new Map(findings.map(({ message, advice }) => [unquoted(message), `${message}\n${advice}`]))
  expect([...oneOfEach.values()].sort().join('\n\n')).toMatchSnapshot()
})
