import { expect, test } from 'vitest'
import { findingsFor, matching } from '../../support/findings.js'

const action = (fields: string, using = 'node20') => `runs:\n  using: ${using}\n${fields}\n`
const workflow = (fields: string, more = '') => `on:\n${more}  workflow_call:\n    ${fields}\n`
const [TAKES, BARE] = [action('inputs: { a: {} }'), action('')]
const FLOW = '.github/workflows/build.yml'
const [SECRET, NO_SECRET] = [workflow('secrets: { key: }'), workflow('')]

test.each([
  [
    'action.yml',
    action('inputs:\n  a: {}\n  b: {}\n  c: {}'),
    action('inputs:\n  a: {}\n  c: {}'),
    /^breaking action.yml:5 .* input `b`/,
  ],
  ['action.yml', action('inputs: { Token: {} }'), action('inputs: { token: {} }')],
  [
    'action.yml',
    action('inputs: { api_key: {} }'),
    action('inputs: { api-key: { required: true } }'),
    /seems to be `api-key`/,
  ],
  ['action.yml', TAKES, action("inputs: { a: { required: 'true' } }"), /^breaking .* requires the input `a`/],
  ['action.yml', BARE, action("inputs: { a: { required: true, default: '' } }")],
  [
    'action.yml',
    action('inputs: { a: { default: 1 } }'),
    action('inputs: { a: { default: 2 } }'),
    /^notice .* default/,
  ],
  ['save/action.yaml', action('outputs: { a: {} }'), BARE, /^breaking .* `save` removes the output `a`/],
  ['action.yml', BARE, action('', 'node24'), /^notice action.yml:2 .*`node24`/],
  ['action.yml', BARE, action('', 'composite')],
  ['action.yml', BARE, null, /^breaking .* can no longer be called/],
  ['action.yml', 'inputs: { a: {} }', 'inputs: {}'],
  ['.github/actions/a/action.yml', TAKES, action('', 'node24'), /^notice .* input `a`/],
  [FLOW, SECRET, NO_SECRET, /^breaking .* secret `key`/],
  [FLOW, NO_SECRET, workflow('secrets: { key: { required: true } }'), /^breaking .* requires the secret/],
  [FLOW, workflow('inputs: { a: { type: string } }'), workflow('inputs: { a: { type: number } }'), /^breaking .* type/],
  [FLOW, 'on: [workflow_call]', 'on: push', /^breaking .* can no longer be called/],
  [FLOW, workflow('secrets: { key: }', '  push:\n'), NO_SECRET, /^notice/],
  [FLOW, 'on: { workflow_dispatch: { inputs: { a: {} } } }', 'on: push'],
])('%s: %j becomes %j', async (path, before, after, expected?) => {
  expect(await findingsFor({ [path]: before }, { [path]: after })).toEqual(
    matching('action', expected ? [expected] : []),
  )
})

test('an Action may change its extension', async () => {
  expect(await findingsFor({ 'action.yml': TAKES }, { 'action.yml': null, 'action.yaml': TAKES })).toEqual(
    matching('action', []),
  )
})

test.each([
  [{}, /^notice/],
  [{ public: [FLOW] }, /^breaking/],
])('a workflow that its own repository calls, with %j', async (settings, expected) => {
  const base = { [FLOW]: SECRET, '.github/workflows/ci.yml': `jobs: { a: { uses: ./${FLOW} } }` }
  expect(await findingsFor(base, { [FLOW]: NO_SECRET }, settings)).toEqual(matching('action', [expected]))
})
