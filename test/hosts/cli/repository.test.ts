import { expect, test } from 'vitest'
import { openRepository } from '../../../src/hosts/shared/repository.js'
import { useCannedApi } from '../../support/canned-api.js'
import { plimsoll } from '../../support/cli.js'

const api = useCannedApi()
const { env } = api

test('an API address that answers with a web page is named', async () => {
  api.answer = () => [404, '<!doctype html>']
  expect(await plimsoll(['doctor', 'acme/ship'], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/HTML page.*GITHUB_API_URL/),
  })
})

test.each([
  ['2026-01-01T00:00:00Z', 'the label bug is archived: unarchive it on GitHub'],
  [null, 'created'],
])('a label that exists, archived at %s: %s', async (archived_at, outcome) => {
  api.answer = (call) =>
    call.startsWith('POST')
      ? [422, { message: 'Validation Failed', errors: [{ code: 'already_exists' }] }]
      : [200, [{ name: 'Bug', archived_at }]]
  const creating = openRepository('acme/ship', env).writer.createLabel({
    name: 'bug',
    color: 'ffffff',
    description: '',
  })
  expect(await creating.then(() => 'created').catch(({ message }) => message)).toBe(outcome)
})
