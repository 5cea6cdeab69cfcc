import { expect, test } from 'vitest'
import { reportOn } from '../../../support/change.js'
import { findingsFor, matching } from '../../../support/findings.js'

const $schema = 'http://json-schema.org/draft-07/schema#'
const text = (schema: object) => JSON.stringify({ $schema, ...schema }, null, 1)
const file = (a: unknown, more = {}) => ({ 'config.json': text({ properties: { a }, ...more }) })
const [STRING, NUMBER] = [{ type: 'string' }, { type: 'number' }]
const CLOSED = { additionalProperties: false }

test.each([
  [NUMBER, { type: 'integer' }, /^breaking config.json:5 .* narrows the type of `a`/],
  [{ type: 'integer' }, NUMBER],
  [{ const: 'x' }, STRING],
  [{ enum: ['x', 1] }, { enum: ['x'] }, /^breaking .*dropping `1`/],
  [{ enum: ['x', null] }, { enum: ['x'] }, /^breaking .* no longer allows null/],
  [{ type: ['string', 'null'] }, { anyOf: [STRING, { type: 'null' }] }],
  [{}, { properties: { b: STRING } }],
  [STRING, false, /^breaking .* no longer accepts `a`/],
  [false, STRING],
  [{ properties: { b: {} } }, { properties: {} }, /^notice .* removes `a.b`/],
  [{ properties: { b: {} }, ...CLOSED }, { properties: {}, ...CLOSED }, /^breaking .* no longer accepts `a.b`/],
  [
    { properties: { b: {} }, patternProperties: { '^x-': {} }, ...CLOSED },
    { properties: {}, patternProperties: { '^x-': {} }, ...CLOSED },
    /^breaking .*`a.b`/,
  ],
  [
    { properties: { b: {} }, patternProperties: { '^b': {} }, ...CLOSED },
    { properties: {}, patternProperties: { '^b': {} }, ...CLOSED },
    /^notice .*`a.b`/,
  ],
  [{ patternProperties: { '.': STRING } }, { patternProperties: { '.': NUMBER } }, /^breaking .* type of `a.\*`/],
  [{ type: 'object' }, { type: 'object', additionalProperties: STRING }, /^breaking .* type of `a.\*`/],
  [{ type: 'array' }, { type: 'array', required: ['b'], ...CLOSED }],
  [{ properties: { b: STRING } }, { properties: { b: { ...STRING, readOnly: true } } }],
  [{ items: [STRING, NUMBER] }, { items: [STRING, { ...NUMBER, minimum: 1 }] }, /^breaking .* bounds of `a\[1\]`/],
  [{ items: [STRING] }, { prefixItems: [STRING] }],
  [{ anyOf: [STRING, { const: 'x' }, NUMBER] }, { anyOf: [NUMBER, STRING] }],
  [{ anyOf: [STRING, NUMBER] }, STRING, /^breaking .* removes an alternative/],
  [{ pattern: '^[a-z]+$' }, { pattern: '^[a-z]{2,}$' }, /^breaking .* narrows the pattern/],
  [{ pattern: '^[a-z]+$' }, { pattern: '^[a-z0-9]+$' }, /^notice/],
  [{ pattern: '^[a-z]+$' }, { pattern: '^(?!a)' }, /^notice/],
  [{ pattern: '^[a-z]+$' }, {}],
  [STRING, { ...STRING, format: 'email' }, /^breaking .* format/],
  [{ format: 'uri' }, { format: 'uri-reference' }],
  [STRING, { ...STRING, format: 'colour' }],
])('%j becomes %j', async (before, after, expected?) => {
  expect(await findingsFor(file(before), file(after))).toEqual(matching('json-schema', expected ? [expected] : []))
})

const API =
  'openapi: 3.1.0\npaths:\n  /a:\n    post:\n      requestBody: { content: { application/json: { schema: { $ref: config.json } } } }\n'

test.each([
  ['a part moves to another file', file(STRING), { ...file({ $ref: 'a.json' }), 'a.json': text(STRING) }, []],
  [
    'a part changes as it moves',
    file(STRING),
    { ...file({ $ref: 'a.json' }), 'a.json': text(NUMBER) },
    [/^breaking a.json/],
  ],
  [
    'a definition for others changes',
    file({}, { $defs: { B: STRING } }),
    file({}, { $defs: { B: NUMBER } }),
    [/type of `B`/],
  ],
  [
    'it is known by its name',
    { 'a.schema.yaml': 'properties: {}' },
    { 'a.schema.yaml': 'properties: {}\nrequired: [a]' },
    [/:2 .* requires `a`/],
  ],
  [
    'a file only follows a schema',
    { 'a.json': '{ "$schema": "a", "type": "x" }' },
    { 'a.json': '{ "$schema": "a", "type": "y" }' },
    [],
  ],
])('%s', async (_, base, head, expected) => {
  expect(await findingsFor(base, head)).toEqual(matching('json-schema', expected))
})

test('a schema that an OpenAPI document uses is reported once', async () => {
  expect(await findingsFor({ ...file(STRING), 'openapi.yaml': API }, file(NUMBER))).toEqual(
    matching('openapi', [/^breaking/]),
  )
})

test('an id does not depend on the old value', async () => {
  const [[first], [second]] = await Promise.all(
    [{}, { minimum: 1 }].map((was) => findingsFor(file(was), file({ minimum: 5 }))),
  )
  expect(first.id).toBe(second.id)
})

test('a schema that does not parse is skipped', async () => {
  expect((await reportOn(file(STRING), { 'config.json': text({}).slice(0, -1) })).skipped).toMatchObject([
    { path: 'config.json' },
  ])
})
