import { generateKeyPairSync } from 'node:crypto'
import { expect, test } from 'vitest'
import { readServerSettings } from '../../../src/hosts/server/settings.js'

const pem = generateKeyPairSync('rsa', { modulusLength: 1024 })
  .privateKey.export({ type: 'pkcs1', format: 'pem' })
  .toString()
const env = { APP_ID: '7', PRIVATE_KEY: pem, WEBHOOK_SECRET: 'hush' }

test('a key reads the same however it is put in a variable', () => {
  const forms = [pem, pem.replaceAll('\n', '\\n'), pem.replaceAll('\n', '\r\n'), btoa(pem)]
  expect(new Set(forms.map((PRIVATE_KEY) => readServerSettings({ ...env, PRIVATE_KEY }).privateKey)).size).toBe(1)
})

test.each([
  [{ GHE_HOST: 'git.example' }, 'https://git.example/api/v3'],
  [{ GHE_HOST: '127.0.0.1:9', GHE_PROTOCOL: 'http' }, 'http://127.0.0.1:9/api/v3'],
  [{ GITHUB_API_URL: 'http://127.0.0.1:9/', GHE_HOST: 'git.example' }, 'http://127.0.0.1:9'],
])('%j is the API at %s', (given, url) => {
  expect(readServerSettings({ ...env, ...given }).apiUrl).toBe(url)
})

test.each([
  ['WEBHOOK_SECRET', ' '],
  ['APP_ID', 'seven'],
  ['PRIVATE_KEY', 'not a key'],
  ['PORT', '70000'],
  ['LOG_LEVEL', 'loud'],
  ['GHE_HOST', 'https://git.example'],
  ['DATABASE_URL', 'mysql://db'],
  ['PLIMSOLL_WRITES_PER_MINUTE', '-1'],
])('%s=%j stops the start, by name', (name, value) => {
  expect(() => readServerSettings({ ...env, [name]: value })).toThrow(name)
})

test('a key given in place of its path is not printed', () => {
  const read = () => readServerSettings({ ...env, PRIVATE_KEY: undefined, PRIVATE_KEY_PATH: pem })
  expect(read).toThrow('PRIVATE_KEY_PATH')
  expect(read).not.toThrow('BEGIN')
})
