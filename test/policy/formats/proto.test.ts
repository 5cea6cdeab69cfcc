import fc from 'fast-check'
import { expect, test } from 'vitest'
import { FormatError } from '../../../src/policy/formats/format-error.js'
import { looksLikeProto, parseProto } from '../../../src/policy/formats/proto.js'

const SAMPLE = `syntax = "proto2" ;
package a.b ;
import public "x/y.proto" ;
option ( custom ) .deep = { text : "};" list : [ { a : 1 } , < b : 2 > ] } ;
message M {
  required .a.b.M.E e = 0x10 [ default = B , ( x ) = - 1 ] ;
  map < string , other.T > pairs = 010 ;
  oneof choice { group G = 3 { optional string message = 1 [ default = "a" 'b' ] ; } }
  enum E { option allow_alias = true ; A = 0 ; B = -1 [ deprecated = true ] ; reserved 5 to max ; }
  reserved 20 , 30 to 40 ; reserved "old" ; extensions 100 to max ;
  extend M { repeated int32 more = 100 ; }
}
service S { rpc Go ( stream M ) returns ( M ) { option deprecated = true ; } ; }
`

const parse = (text: string) => parseProto(text, 'a.proto')
const withoutLines = (text: string) => JSON.stringify(parse(text), (key, value) => (/line$/i.test(key) ? 0 : value))

test('reads each kind of definition, with its line', () => {
  expect(parse(SAMPLE)).toMatchObject({
    package: 'a.b',
    packageLine: 2,
    imports: [{ path: 'x/y.proto', isPublic: true }],
    definitions: [
      {
        name: 'M',
        line: 5,
        members: [
          { name: 'e', line: 6, number: 16, label: 'required', type: { text: '.a.b.M.E', scope: 'M' }, default: 'B' },
          { name: 'pairs', line: 7, number: 8, label: 'repeated', mapKey: 'string', type: { text: 'other.T' } },
          { name: 'g', line: 8, oneof: 'choice', isDelimited: true, type: { text: 'G' } },
        ],
        reserved: { ranges: [expect.arrayContaining([20]), [30, 40]], names: ['old'] },
      },
      { name: 'M.G', members: [{ name: 'message', default: '"ab"' }] },
      {
        name: 'M.E',
        line: 9,
        members: [{ number: 0 }, { number: -1, isDeprecated: true }],
        reserved: { ranges: [[5, 2 ** 31 - 1]] },
      },
      { kind: 'extension', name: 'M.more', line: 11, extendee: { text: 'M' }, field: { number: 100 } },
      {
        name: 'S',
        rpcs: [{ line: 13, isDeprecated: true, request: { isStream: true }, response: { isStream: false } }],
      },
    ],
  })
})

test('spacing and comments between tokens change nothing', () => {
  const tokens = SAMPLE.trim().split(/\s+/)
  const gap = fc.constantFrom(
    ' ',
    '\t',
    '\r\n',
    '/* } " */',
    "// it's {\n",
    '/** a\n */',
    '/**/',
    '// a\r',
    '/// doc\r\n',
    '/*/ */',
  )
  fc.assert(
    fc.property(fc.array(gap, { minLength: tokens.length, maxLength: tokens.length }), (gaps) => {
      expect(withoutLines(tokens.map((token, index) => token + gaps[index]).join(''))).toBe(withoutLines(SAMPLE))
    }),
    { numRuns: 30 },
  )
})

test('a damaged file is read or refused, and never crashes the parser', () => {
  const place = fc.nat(SAMPLE.length)
  fc.assert(
    fc.property(place, fc.nat(20), fc.string({ maxLength: 3 }), (start, length, insert) => {
      try {
        return Array.isArray(parse(SAMPLE.slice(0, start) + insert + SAMPLE.slice(start + length)).definitions)
      } catch (error) {
        return error instanceof FormatError && error.line >= 1
      }
    }),
  )
})

test.each([
  ['an open block', 'message A {\n int32 a = 1;', /ends in the middle/, 2],
  ['a missing semicolon', 'message A {\n int32 a = 1\n int32 b = 2;\n}', /expected a field/, 2],
  ['a merge conflict', 'message A {\n<<<<<<< HEAD\n int32 a = 1;\n}', /expected a field/, 2],
  ['a stray brace', 'message A {}\n}\nmessage B {}', /expected a definition/, 2],
  ['an open string', '\nimport "a;', /" is never closed/, 2],
  ['an open comment', '\n/* a', /is never closed/, 2],
  ['too many tokens', ';'.repeat(500_001), /limit of 500000 tokens/, 1],
  ['a huge number', 'enum A {\n B = 99999999999; }', /not a valid number/, 2],
  ['deep nesting', 'message A {'.repeat(50_000), /limit of 32 levels/, 1],
  ['a long name', `package ${'a.'.repeat(40)}a;`, /32 parts/, 1],
  ['too many statements', 'a;'.repeat(50_001), /limit of 50000 statements/, 1],
])('%s is refused', (_, text, message, line) => {
  expect(() => parse(text)).toThrow(expect.objectContaining({ line, message: expect.stringMatching(message) }))
})

test("another tool's .proto is told apart", () => {
  const texts = ['#VRML_SIM R2023b utf8\nPROTO Arm [ ] { }', 'message A\n{', "edition='2023';"]
  expect(texts.map(looksLikeProto)).toEqual([false, true, true])
})
