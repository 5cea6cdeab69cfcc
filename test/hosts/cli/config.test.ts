import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { plimsoll } from '../../support/cli.js'

const directory = mkdtempSync(join(tmpdir(), 'plimsoll-config-'))
afterAll(() => rmSync(directory, { recursive: true }))

function check(content: string | Buffer) {
  writeFileSync(join(directory, 'plimsoll.yml'), content)
  return plimsoll(['config', 'check', join(directory, 'plimsoll.yml')])
}

test('it checks the config of the current directory by default', async () => {
  expect(await plimsoll(['config', 'check'])).toMatchObject({ code: 0, stdout: '.github/plimsoll.yml is valid.\n' })
})

test('an invalid config exits 1, with each problem on a line of its own', async () => {
  const { code, stdout } = await check('robot: [a]\nlabels:\n  "\\e[2Jsize": true\n')
  expect([code, stdout.split('\n').length, stdout.includes('\x1b')]).toEqual([1, 3, false])
  expect(stdout).toContain('plimsoll.yml:1: robot is not a known key. Did you mean "robots"?')
})

test('UTF-16 and oversized files are refused by name', async () => {
  expect((await check(Buffer.from('\uFEFFrobots: [a]', 'utf16le'))).stdout).toContain('not UTF-8 text')
  expect((await check('#'.repeat(3_000_000))).stdout).toContain('256 KB')
})

test.each([
  [['config', 'check', 'no-such.yml'], 'no-such.yml'],
  [['confg'], 'Did you mean config?'],
  [['serve'], 'APP_ID, PRIVATE_KEY (or PRIVATE_KEY_PATH) and WEBHOOK_SECRET'],
])('%j exits 2 and names the cause', async (args, cause) => {
  expect(await plimsoll(args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(cause) })
})
