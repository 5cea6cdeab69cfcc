import { expect, test } from 'vitest'
import { reportOn } from '../../support/change.js'
import { findingsFor, matching } from '../../support/findings.js'

test.each([
  [
    'type A {\n a: Int\n b(c: Int): Int\n d: Int\n}',
    'type A {\n a: Int\n d: Int\n}',
    /^breaking s.graphql:3 .* field `A.b`/,
  ],
  ['type A { a: Int } type B { b: Int } union U = A | B', 'type A { a: Int } union U = A', /^breaking .* type `B`/],
  [
    'type A { name: Int @deprecated }',
    'type A { fullName: Int }',
    /deprecated field `A.name`.* seems to be `fullName`/,
  ],
  ['type A { a: [Int] }', 'type A { a: [Int!]! }'],
  ['type A { a: Int! }', 'type A {\n a: Int }', /^breaking s.graphql:2 .* from `Int!` to `Int`/],
  ['type A { a(b: [Int!]!): Int }', 'type A { a(b: [Int]): Int }'],
  ['type A { a(b: Int): Int }', 'type A { a(b: Int!): Int }', /^breaking .* requires the argument `A.a\(b:\)`/],
  ['type A { a: Int }', 'type A { a(b: Int! = 1, c: Int): Int, d(e: Int!): Int }'],
  ['input A { a: Int! = 1 }', 'input A { a: Int! }', /^breaking .* requires the input field `A.a`/],
  ['input A { a: Int = 1 }', 'input A { a: Int = 2 }', /^notice .* default/],
  ['input A { a: B = { x: 1, y: 2 } }', 'input A { a: B = { y: 2, x: 1 } }'],
  ['type A { a: Int, b: Int }', 'input A { a: Int! }', /^breaking .* `A` from `type` to `input`/],
  ['enum A { X Y }', 'enum A { X Z }', /^breaking .* enum value `A.Y`/],
  ['type A implements I { a: Int }', 'type A { a: Int }', /^breaking .* interface `I` from `A`/],
  ['directive @a on FIELD | QUERY', 'directive @a on FIELD', /^breaking .* location `QUERY` from `@a`/],
  ['directive @a repeatable on FIELD', 'directive @a on FIELD', /^breaking .* `repeatable`/],
  ['scalar ID\nscalar Date', 'scalar Date'],
  ['type A { a: Int, b: Int }', 'extend type A { b: Int }\ntype A { a: Int }'],
  ['query A {\n type\n b }', 'query A { ...${b} }'],
])('%j becomes %j', async (before, after, expected?) => {
  expect(await findingsFor({ 's.graphql': before }, { 's.graphql': after })).toEqual(
    matching('graphql', expected ? [expected] : []),
  )
})

const SPLIT = {
  'a.gql': 'type Query { a: Int }\ninput I { a: Int }',
  'b.gql': 'extend type Query { b: B }\ntype B { b: Int }',
}

test.each([
  ['a file is renamed', { 'b.gql': null, 'c.gql': SPLIT['b.gql'] }, []],
  [
    'a field changes as it moves',
    { 'b.gql': 'type B { b: Int }', 'c.gql': 'extend type Query { b: Int }' },
    [/^breaking c.gql:1 .*`Query.b`/],
  ],
  ['a file goes', { 'b.gql': null }, [/field `Query.b`/, /type `B`/]],
  ['an extension requires a field', { 'c.gql': 'extend input I { b: Int! }' }, [/^breaking c.gql:1 .*`I.b`/]],
  ['a new input is split', { 'c.gql': 'extend input J { b: Int! }', 'd.gql': 'input J { a: Int! }' }, []],
  ['all files go', { 'a.gql': null, 'b.gql': null }, [/^notice/]],
])('%s', async (_, edits, expected) => {
  expect(await findingsFor(SPLIT, edits)).toEqual(matching('graphql', expected))
})

test('a deleted copy removes nothing', async () => {
  expect(await findingsFor({ ...SPLIT, 'copy.gql': SPLIT['a.gql'] }, { 'copy.gql': null })).toEqual([])
})

test('what may have moved into a file that does not parse is not removed', async () => {
  const { findings, skipped } = await reportOn(SPLIT, { 'a.gql': SPLIT['a.gql'], 'c.gql': `${SPLIT['b.gql']}\n}` })
  expect([findings, skipped]).toEqual([[], [{ path: 'c.gql', reason: expect.stringContaining('at line 3') }]])
})
