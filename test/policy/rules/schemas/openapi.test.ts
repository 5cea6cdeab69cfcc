import fc from 'fast-check'
import { dump, load } from 'js-yaml'
import { describe, expect, test } from 'vitest'
import { checkCompatibility } from '../../../../src/policy/index.js'
import { changeOf, reportOn } from '../../../support/change.js'
import { apiFile, outcomeOf } from '../../../support/schemas.js'

const PATH = 'api/openapi.yaml'
const judge = (base: string, head: string) => outcomeOf({ [PATH]: base }, { [PATH]: head })
const [TEXT, INTEGER] = [{ type: 'string' }, { type: 'integer' }]
const object = (properties: object, ...required: string[]) => ({ type: 'object', properties, required })
const [A, AB] = [object({ a: TEXT }), object({ a: TEXT, b: TEXT })]
const json = (schema: object) => ({ content: { 'application/json': { schema } } })
const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` })
const post = (operation: object, rest?: object) => apiFile({ '/pets': { post: operation } }, rest)
const taking = (schema: object, schemas = {}) => post({ requestBody: json(schema) }, { components: { schemas } })
const giving = (schema: object, schemas = {}) => post({ responses: { 200: json(schema) } }, { components: { schemas } })
const sending = (schema: object) => apiFile({}, { webhooks: { born: { post: { requestBody: json(schema) } } } })
const listing = (...paths: string[]) => apiFile(Object.fromEntries(paths.map((path) => [path, { get: {} }])))
const worst = (outcome: string[]) => outcome.map((line) => line.split(':')[0])[0] ?? 'clean'

test.each<[string, object, object, string, string]>([
  ['a property goes', AB, A, 'notice', 'breaking'],
  ['a property comes', A, AB, 'notice', 'notice'],
  ['a required property comes', A, { ...AB, required: ['b'] }, 'breaking', 'notice'],
  ['one with a default comes', A, object({ a: TEXT, b: { default: 1 } }, 'b'), 'breaking', 'notice'],
  ['a property turns optional', { ...A, required: ['a'] }, A, 'notice', 'breaking'],
  ['the type changes', TEXT, INTEGER, 'breaking', 'breaking'],
  ['an integer becomes a number', INTEGER, { type: 'number' }, 'notice', 'breaking'],
  ['a number becomes an integer', { type: 'number' }, INTEGER, 'breaking', 'notice'],
  ['null is allowed', TEXT, { type: ['string', 'null'] }, 'notice', 'breaking'],
  ['null is refused', { ...TEXT, nullable: true }, TEXT, 'breaking', 'notice'],
  ['null is spelled anew', { ...TEXT, nullable: true }, { anyOf: [TEXT, { type: 'null' }] }, 'clean', 'clean'],
  ['an enum narrows to a const', { enum: ['a', 'b'] }, { const: 'a' }, 'breaking', 'notice'],
  ['an enum widens', { enum: ['a'] }, { enum: ['a', 'b'] }, 'notice', 'notice'],
  ['a lone value becomes a const', { ...TEXT, enum: ['a'] }, { const: 'a' }, 'clean', 'clean'],
  ['a bound tightens', { maxLength: 9 }, { maxLength: 8 }, 'breaking', 'notice'],
  ['a bound is spelled anew', { minimum: 1, exclusiveMinimum: true }, { exclusiveMinimum: 1 }, 'clean', 'clean'],
  ['a pattern appears', TEXT, { ...TEXT, pattern: '^a' }, 'breaking', 'notice'],
  ['other properties are refused', A, { ...A, additionalProperties: false }, 'breaking', 'notice'],
  ['a oneOf branch goes', { oneOf: [TEXT, A, INTEGER] }, { oneOf: [A, TEXT] }, 'breaking', 'notice'],
  ['an anyOf branch goes', { anyOf: [TEXT, A] }, A, 'breaking', 'notice'],
  ['a oneOf branch comes', A, { oneOf: [TEXT, A] }, 'notice', 'breaking'],
  ['an anyOf branch comes', A, { anyOf: [TEXT, A] }, 'notice', 'notice'],
  ['a branch gains a property', { oneOf: [A, TEXT] }, { oneOf: [TEXT, AB] }, 'notice', 'notice'],
  ['branches change places', { oneOf: [A, AB] }, { oneOf: [AB, A] }, 'clean', 'clean'],
  ['a list of types becomes a choice', { type: ['integer', 'string'] }, { oneOf: [TEXT, INTEGER] }, 'clean', 'clean'],
  [
    'an enum becomes a choice',
    { ...TEXT, enum: ['a', 'b'] },
    { oneOf: [{ const: 'a' }, { const: 'b' }] },
    'clean',
    'clean',
  ],
  ['anything becomes a choice', {}, { oneOf: [TEXT, A] }, 'breaking', 'notice'],
  [
    'one of two fields must be set',
    AB,
    { ...AB, oneOf: [{ required: ['a'] }, { required: ['b'] }] },
    'notice',
    'notice',
  ],
  ['a condition appears', A, { ...A, dependentRequired: { a: ['b'] } }, 'notice', 'notice'],
  ['a condition is described', { not: TEXT }, { not: { ...TEXT, description: 'a' } }, 'clean', 'clean'],
  ['a property moves into an allOf', AB, { allOf: [A, object({ b: TEXT })] }, 'clean', 'clean'],
  ['a read-only property is required', A, object({ a: TEXT, b: { readOnly: true } }, 'b'), 'clean', 'notice'],
  ['a write-only property goes', object({ a: TEXT, b: { writeOnly: true } }), A, 'notice', 'clean'],
  ['a property is deprecated', A, object({ a: { ...TEXT, deprecated: true } }), 'notice', 'notice'],
  ['descriptions and examples change', A, { ...A, description: 'A', example: { $ref: 'none' } }, 'clean', 'clean'],
])('%s', async (_, base, head, inRequest, inResponse) => {
  const outcomes = [await judge(taking(base), taking(head)), await judge(giving(base), giving(head))]
  expect(outcomes.map(worst)).toEqual([inRequest, inResponse])
})

describe('operations', () => {
  const query = (rest = {}) => post({ parameters: [{ in: 'query', name: 'q', schema: TEXT, ...rest }] })
  const byId = (name: string) =>
    apiFile({ [`/pets/{${name}}`]: { parameters: [{ in: 'path', name, required: true }], get: {} } })
  const answers = (responses: object) => post({ responses })
  const header = (required: boolean) => answers({ 200: { headers: { ETag: { required } } } })
  const media = (type: string) => post({ requestBody: { content: { [type]: {} } } })
  const [BARE, EMPTY] = [post({}), answers({ 200: {} })]

  test.each<[string, string, ...string[]]>([
    [listing('/a', '/b'), listing('/a'), 'breaking: no longer offers GET /b'],
    [apiFile({}, { webhooks: { born: { post: {} } } }), apiFile({}), 'breaking: no longer offers POST born'],
    [sending(AB), sending(A), 'breaking: removes POST born body.b'],
    [sending(A), sending({ ...A, required: ['a'] }), 'notice: now requires POST born body.a'],
    [giving(A), EMPTY, 'breaking: no longer offers POST /pets 200 body (application/json)'],
    [EMPTY, answers({ 201: {} }), 'breaking: no longer offers POST /pets 200', 'notice: adds POST /pets 201'],
    [header(true), EMPTY, 'breaking: removes POST /pets 200 header ETag'],
    [header(true), header(false), 'breaking: no longer requires POST /pets 200 header ETag'],
    [BARE, query({ required: true }), 'breaking: now requires POST /pets query q'],
    [query(), query({ schema: INTEGER }), 'breaking: changes the type of POST /pets query q (string → integer)'],
    [BARE, post({ requestBody: { ...json(A), required: true } }), 'breaking: now requires POST /pets body'],
    [taking(A), BARE, 'breaking: no longer offers POST /pets body'],
    [listing('/a'), listing('/a', '/b', '/c'), 'notice: adds GET /b and GET /c'],
    [BARE, query(), 'notice: adds POST /pets query q'],
    [query({ required: true }), BARE, 'notice: removes POST /pets query q'],
    [header(false), EMPTY, 'notice: drops POST /pets 200 header ETag'],
    [answers({ 200: {}, 404: {} }), EMPTY, 'notice: drops POST /pets 404'],
    [BARE, post({ deprecated: true }), 'notice: deprecates POST /pets'],
    [BARE, post({}, { security: [{ key: [] }] }), 'notice: changes the security of POST /pets'],
    [BARE, post({ operationId: 'add' }), 'notice: changes the operationId of POST /pets (none → add)'],
    [BARE, post({ tags: ['a'], description: 'b' }, { servers: [{ url: '/v2' }] })],
    [media('a/b'), media('a/b; v=1')],
    [
      media('a/b;v=1'),
      media('a/b;v=2'),
      'breaking: no longer offers POST /pets body (a/b;v=1)',
      'notice: adds POST /pets body (a/b;v=2)',
    ],
    [
      query({ in: 'path' }),
      query({ in: 'path', schema: INTEGER }),
      'breaking: changes the type of POST /pets path q (string → integer)',
    ],
    [byId('id'), byId('petId')],
    [query({ in: 'header', name: 'x-id', required: true }), query({ in: 'header', name: 'X-ID', required: true })],
    [media('text/plain; charset=utf-8'), media('text/*')],
    [listing('/v1/a'), apiFile({ '/a': { get: {} } }, { servers: [{ url: 'https://example.org/v1/' }] })],
  ])('row %#', async (base, head, ...expected) => {
    expect(await judge(base, head)).toEqual(expected)
  })
})

describe('Swagger 2', () => {
  const swagger = (parameters: object[], schema: object = A) =>
    post(
      { parameters, responses: { 200: { schema: { $ref: '#/definitions/Pet' } } } },
      { swagger: '2.0', definitions: { Pet: schema } },
    )
  const [BODY, LIMIT] = [
    { in: 'body', name: 'pet', schema: A },
    { in: 'query', name: 'limit', ...INTEGER },
  ]
  const FORM = { in: 'formData', name: 'a', ...TEXT }
  const rewritten = (requestBody: object) =>
    post({ parameters: [{ in: 'query', name: 'limit', schema: INTEGER }], requestBody, responses: { 200: json(A) } })

  test.each<[string, string, ...string[]]>([
    [swagger([], AB), swagger([]), 'breaking: removes Pet.b in the response of POST /pets'],
    [
      swagger([LIMIT]),
      swagger([{ ...LIMIT, maximum: 5 }]),
      'breaking: tightens the bounds of POST /pets query limit (none → maximum 5)',
    ],
    [
      swagger([FORM]),
      swagger([FORM, { ...FORM, name: 'b', required: true }]),
      'breaking: now requires POST /pets body',
      'breaking: now requires POST /pets body.b',
    ],
    [swagger([BODY]), swagger([{ ...BODY, name: 'renamed' }])],
    [swagger([BODY, LIMIT]), rewritten(json(A))],
    [swagger([FORM, LIMIT]), rewritten({ content: { 'multipart/form-data': { schema: A } } })],
  ])('row %#', async (base, head, ...expected) => {
    expect(await judge(base, head)).toEqual(expected)
  })
})

describe('references and files', () => {
  const REMOVES_B = 'breaking: removes pet.b in the response of POST /pets'
  const ROOT = giving({ $ref: './schemas/pet.yaml' })
  const UNFOLLOWED = 'notice: has a reference that cannot be followed:'
  const PET = 'api/schemas/pet.yaml'
  const one = (text: string) => ({ [PATH]: text })
  const tree = (name: string, leaf: object) => giving(ref(name), { [name]: object({ next: ref(name), ...leaf }) })
  const family = (cat: object) =>
    giving(ref('Pet'), {
      Pet: { ...A, oneOf: [ref('Cat'), ref('Dog')] },
      Cat: { allOf: [ref('Pet'), cat] },
      Dog: { allOf: [ref('Pet')] },
    })
  const asJson = (text: string) => JSON.stringify(load(text), null, '\t')
  const [BOTH, FIRST] = [listing('/a', '/b'), listing('/a')]

  test.each<[string, Parameters<typeof outcomeOf>[0], Parameters<typeof outcomeOf>[0], ...string[]]>([
    ['a cycle', one(tree('pet', { b: TEXT })), one(tree('pet', {})), REMOVES_B],
    ['a renamed schema', one(tree('pet', {})), one(tree('animal', {}))],
    ['a branch that inherits from its union', one(family(AB)), one(family(A)), REMOVES_B.replace('pet.', 'Cat.')],
    ['a schema moves to a file', one(giving(A)), { [PATH]: ROOT, [PET]: dump(A) }],
    ['only the fragment changes', { [PATH]: ROOT, [PET]: dump(AB) }, { [PATH]: ROOT, [PET]: dump(A) }, REMOVES_B],
    ['a fragment that no document uses', { [PATH]: FIRST, [PET]: dump(AB) }, { [PATH]: FIRST, [PET]: 'type: [' }],
    ['the fragment breaks', { [PATH]: ROOT, [PET]: dump(A) }, { [PATH]: ROOT, [PET]: 'a: [' }, `skipped: ${PET}`],
    ['a reference leads nowhere', one(giving(A)), one(giving(ref('None'))), `${UNFOLLOWED} #/components/schemas/None`],
    [
      'a reference never led anywhere',
      one(giving(ref('pet'), { pet: object({ a: ref('None'), b: TEXT }) })),
      one(giving(ref('pet'), { pet: object({ a: ref('None') }) })),
      REMOVES_B,
    ],
    [
      'a reference loses its target',
      one(giving(ref('pet'), { pet: A })),
      one(giving(ref('pet'))),
      'breaking: removes the target of the reference #/components/schemas/pet',
    ],
    ['a dangling reference is mended', one(giving(ref('pet'))), one(giving(ref('pet'), { pet: A }))],
    [
      'only the fragment changes, under a document of any name',
      { 'api/petstore.yaml': ROOT, [PET]: dump(AB) },
      { 'api/petstore.yaml': ROOT, [PET]: dump(A) },
      REMOVES_B,
    ],
    [
      'a copy goes, and the other is untouched',
      { [PATH]: BOTH, 'x/y.json': asJson(BOTH) },
      { 'x/y.json': asJson(BOTH) },
    ],
    [
      'the untouched copy lacks an operation',
      { [PATH]: BOTH, 'x.yaml': FIRST },
      { 'x.yaml': FIRST },
      'breaking: loses its document, and with it 1 operation: GET /b',
    ],
    [
      'the untouched document is of another API',
      { [PATH]: FIRST, 'x.yaml': FIRST.replace('Pets', 'Toys') },
      { 'x.yaml': FIRST.replace('Pets', 'Toys') },
      'breaking: loses its document, and with it 1 operation: GET /a',
    ],
    [
      'a reference is a URL',
      one(giving(A)),
      one(giving({ $ref: 'https://example.org/a' })),
      `${UNFOLLOWED} https://example.org/a`,
    ],
    [
      "a path's reference leads nowhere",
      one(FIRST),
      one(apiFile({ '/a': { $ref: '../../a.yaml' } })),
      `${UNFOLLOWED} ../../a.yaml`,
    ],
    ['the document no longer parses', one(FIRST), one('paths: ['), `skipped: ${PATH}`],
    ['the document becomes JSON', one(BOTH), { 'api.json': asJson(BOTH) }],
    ['the document is split', one(BOTH), { [PATH]: FIRST, 'b.yaml': listing('/b') }],
    [
      'a part moves into a broken file',
      one(BOTH),
      { [PATH]: FIRST, 'b.yaml': `${listing('/b')}a: [` },
      'skipped: b.yaml',
    ],
    [
      'copies lose an operation',
      { [PATH]: BOTH, 'a.json': asJson(BOTH) },
      { [PATH]: FIRST, 'a.json': asJson(FIRST) },
      'breaking: no longer offers GET /b',
    ],
    ['the document goes', one(BOTH), {}, 'breaking: loses its document, and with it 2 operations: GET /a and GET /b'],
    ['a package depends on swagger', {}, { 'a.json': '{ "dependencies": { "swagger": "2.0.1" } }' }],
  ])('%s', async (_, base, head, ...expected) => {
    expect(await outcomeOf(base, head)).toEqual(expected)
  })

  test('a finding sits in the fragment, and files are read in a few rounds', async () => {
    const names = Array.from({ length: 30 }, (_, index) => `p${index}`)
    const root = giving(object(Object.fromEntries(names.map((name) => [name, { $ref: `${name}.yaml#/Pet` }]))))
    const files = {
      [PATH]: root,
      ...Object.fromEntries(names.map((name) => [`api/${name}.yaml`, dump({ Pet: TEXT })])),
    }
    const change = changeOf(files, { ...files, 'api/p7.yaml': dump({ Pet: INTEGER }) })
    const { findings } = await checkCompatibility(change)
    expect([findings.map(({ path, line }) => `${path}:${line}`), change.rounds.length]).toEqual([['api/p7.yaml:2'], 3])
  })

  const ring = (size: number, link: (next: object) => object) =>
    giving(
      ref('S0'),
      Object.fromEntries(Array.from({ length: size }, (_, i) => [`S${i}`, link(ref(`S${(i + 1) % size}`))])),
    )

  test.each<[string, (next: object) => object, number]>([
    ['cycles that never line up', (next) => object({ next }), 997],
    ['choices that double at each step', (next) => ({ oneOf: [{ ...next }, { ...next }] }), 40],
  ])('%s are refused', async (_, link, size) => {
    expect(await judge(ring(size, link), ring(size + 1, link))).toEqual([`skipped: ${PATH}`])
  })
})

test('any schema is compatible with itself, and what narrows a request widens it when undone', async () => {
  const { schema } = fc.letrec<{ schema: object }>((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(TEXT, INTEGER, ref('Pet'), { enum: ['a', 'b'] }, { ...TEXT, nullable: true }),
      fc.record({ items: tie('schema'), maxItems: fc.nat(3) }),
      fc.record({ properties: fc.dictionary(fc.constantFrom('a', 'b', 'type'), tie('schema')) }),
      fc.dictionary(fc.constantFrom('oneOf', 'allOf'), fc.array(tie('schema'), { maxLength: 3 }), { maxKeys: 1 }),
    ),
  }))
  const file = (body: object, Pet: object) => taking(body, { Pet: object({ Pet }) })
  await fc.assert(
    fc.asyncProperty(schema, schema, async (body, pet) => {
      expect(await judge(file(body, pet), JSON.stringify(load(file(body, pet))))).toEqual([])
      const [loose, strict] = [file(object({ body }), pet), file(object({ body }, 'body'), pet)]
      expect([await judge(loose, strict), await judge(strict, loose)].map(worst)).toEqual(['breaking', 'notice'])
    }),
    { numRuns: 50 },
  )
})

test('the wording', async () => {
  const file = (Pet: object, ...more: string[]) =>
    apiFile(
      {
        '/pets': { post: { requestBody: json(ref('Pet')), responses: { 200: json(ref('Pet')) } } },
        ...Object.fromEntries(more.map((path) => [path, { get: {} }])),
      },
      { components: { schemas: { Pet } } },
    )
  const { findings } = await reportOn({ [PATH]: file(AB, '/old') }, { [PATH]: file({ ...A, required: ['a'] }, '/new') })
  expect(findings.map(({ message, advice }) => `${message}\n${advice}`).join('\n\n')).toMatchSnapshot()
})
